package dev.sieve.optimizer.lists;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.list.ConstantItems;
import dev.sieve.logical.list.ListBuilder;
import dev.sieve.logical.list.ListParameter;
import dev.sieve.runtime.set.Strategy;
import dev.sieve.scalar.CastEffect;
import dev.sieve.scalar.Comparison;
import dev.sieve.scalar.Fallibility;
import dev.sieve.scalar.Volatility;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Merges the terms of {@code x = 1 OR x = ? OR ...}, or of its negation {@code x <> 1 AND ...},
 * into one list per key. A term may also compare several columns, as an item of a list of rows
 * does.
 */
final class ChainLists {
  private final RexBuilder rex;
  private final PlanningContext context;
  private final Set<RexNode> withoutSet = new HashSet<>();
  private final @Nullable Strategy forced;

  /** A term: the fields of a key, and the constant that each is compared with. */
  private record Term(List<RexNode> key, List<RexNode> item) {}

  ChainLists(RelOptCluster cluster, @Nullable Strategy forced) {
    this.rex = cluster.getRexBuilder();
    this.context = PlanningContext.of(cluster);
    this.forced = forced;
  }

  /**
   * The terms, with each list in the place of its first one. Returns null if they have no list.
   *
   * @param negated whether they are the terms of an AND rather than an OR
   */
  @Nullable List<RexNode> merge(List<RexNode> nodes, boolean negated) {
    withoutSet.clear();
    List<@Nullable Term> terms = new ArrayList<>();
    ListMultimap<List<RexNode>, Term> byKey = ArrayListMultimap.create();
    for (RexNode node : nodes) {
      Term term = parse(node, negated);
      terms.add(term);
      if (term != null) {
        byKey.put(term.key(), term);
      }
    }
    byKey.asMap().values().removeIf(same -> !isList(same));
    if (byKey.isEmpty()) {
      return null;
    }
    List<RexNode> merged = new ArrayList<>();
    Set<List<RexNode>> done = new HashSet<>();
    for (int i = 0; i < nodes.size(); i++) {
      Term term = terms.get(i);
      if (term == null || !byKey.containsKey(term.key())) {
        merged.add(nodes.get(i));
      } else if (done.add(term.key())) {
        ListBuilder list = new ListBuilder(rex, term.key(), Comparison.Origin.PLAN);
        byKey.get(term.key()).forEach(same -> checkState(list.add(same.item())));
        list.build().forEach(items -> merged.add(items.toCall(rex, negated, forced)));
      }
    }
    return merged;
  }

  private static boolean isList(Collection<Term> terms) {
    return terms.size() > 1
        || terms.iterator().next().item().stream().anyMatch(ListParameter.class::isInstance);
  }

  private @Nullable Term parse(RexNode node, boolean negated) {
    boolean row = node.isA(negated ? SqlKind.OR : SqlKind.AND);
    Term term = new Term(new ArrayList<>(), new ArrayList<>());
    for (RexNode field : row ? ((RexCall) node).getOperands() : List.of(node)) {
      if (!field.isA(negated ? SqlKind.NOT_EQUALS : SqlKind.EQUALS)) {
        return null;
      }
      List<RexNode> sides = ((RexCall) field).getOperands();
      int itemSide = ConstantItems.isConstant(sides.get(1)) ? 1 : 0;
      RexNode key = CastEffect.bareValue(sides.get(1 - itemSide));
      RexNode item = sides.get(itemSide);
      // All the fields of a row are evaluated, so none may need another as its guard.
      boolean evaluable = row ? Fallibility.isHarmless(key) : Volatility.isDeterministic(key);
      if (!evaluable || !ConstantItems.isConstant(item)) {
        return null;
      } else if (!hasSet(key, item)) {
        if (!withoutSet.add(key)) {
          context.decline("IN list on " + key, ListRules.noSetFor(key.getType(), item.getType()));
        }
        return null;
      }
      term.key().add(key);
      term.item().add(item);
    }
    return term;
  }

  private boolean hasSet(RexNode key, RexNode item) {
    return Comparison.of(
            rex.getTypeFactory(), key.getType(), item.getType(), Comparison.Origin.PLAN)
        != null;
  }
}
