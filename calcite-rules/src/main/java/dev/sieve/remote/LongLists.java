package dev.sieve.remote;

import com.google.common.collect.ImmutableSet;
import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Orders;
import dev.sieve.logical.list.KeyedItems;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.remote.product.StatementLimits;
import dev.sieve.remote.run.RemoteDatabase;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Plans a remote tree whose lists may not fit in one statement. It still goes whole if they do. If
 * not, a list that all rows must be in goes in several statements, and Sieve runs what is above it,
 * and any other long list, provided that it compares as the database does.
 *
 * <pre>
 * Aggregate(SUM(x))              SieveRemoteChoice(SELECT SUM(x) FROM t WHERE k IN (?))
 *   Filter(k = ANY (?))    =&gt;      Aggregate(SUM(x))
 *     Scan(t)                        SieveRemoteScan(SELECT x FROM t WHERE k IN (?)), in parts
 * </pre>
 */
final class LongLists {
  /** More than the characters around an item: a separator, quotes, a type's name, a row's key. */
  private static final int ITEM_OVERHEAD = 40;

  /** A longer statement would not fit in memory, so no plan provides for one. */
  private static final int AMPLE_CHARACTERS = 1 << 28;

  private final RemoteDatabase database;
  private final SieveConfig config;

  /** How many lists share the room in a statement. */
  private int lists;

  LongLists(RemoteDatabase database, SieveConfig config) {
    this.database = database;
    this.config = config;
  }

  /**
   * The node for a tree.
   *
   * @param preferred what to send in its place if that can go in one statement
   */
  RelNode scan(RelNode tree, RelNode preferred) {
    List<RexCall> all = listsIn(tree);
    lists = all.size();
    RelNode parts = all.stream().anyMatch(this::mayNotFit) ? inParts(tree) : null;
    if (parts instanceof SieveRemoteScan && preferred == tree) {
      return parts;
    }
    SieveRemoteScan whole = new SieveRemoteScan(preferred, database, null, config);
    return parts == null
        ? whole
        : new SieveRemoteChoice(whole.getTraitSet().replace(Convention.NONE), whole, parts);
  }

  /** Returns null if no plan in parts is sure to give the database's answer. */
  private @Nullable RelNode inParts(RelNode rel) {
    List<RexCall> longLists = listsIn(rel).stream().filter(this::mayNotFit).toList();
    if (longLists.isEmpty()) {
      return Nodes.any(rel, TableScan.class::isInstance)
          ? new SieveRemoteScan(rel, database, null, config)
          : rel;
    }
    RelNode keyed = longLists.size() == 1 ? withKey(rel, longLists.get(0)) : null;
    if (keyed != null) {
      return new SieveRemoteScan(
          rel, database, new SieveRemoteScan.Splittable(longLists.get(0), keyed), config);
    }
    RelNode node = rel instanceof Filter filter ? longListsLast(filter) : rel;
    if (!Portability.isPortable(node)) {
      return null;
    }
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : node.getInputs()) {
      RelNode planned = inParts(input);
      if (planned == null) {
        return null;
      }
      inputs.add(planned);
    }
    return node.copy(node.getTraitSet(), inputs);
  }

  /** Splits a filter into what the database can still be sent, with one long list, and the rest. */
  private RelNode longListsLast(Filter filter) {
    List<RexNode> conjuncts = RelOptUtil.conjunctions(filter.getCondition());
    RexNode split =
        conjuncts.stream()
            .filter(conjunct -> isSplittable(conjunct) && mayNotFit((RexCall) conjunct))
            .min(Comparator.comparing(Portability::isPortable))
            .orElse(null);
    List<RexNode> sent = new ArrayList<>();
    List<RexNode> kept = new ArrayList<>();
    for (RexNode conjunct : conjuncts) {
      boolean guarded = !kept.isEmpty() && Fallibility.of(conjunct) == Fallibility.KNOWN;
      boolean fits =
          conjunct.equals(split) || listsIn(conjunct).stream().noneMatch(this::mayNotFit);
      (fits && !guarded ? sent : kept).add(conjunct);
    }
    return sent.isEmpty() || kept.isEmpty() || kept.stream().anyMatch(Scalars::hasSubQuery)
        ? filter
        : Nodes.filter(
            Nodes.filter(filter.getInput(), sent, ImmutableSet.copyOf(filter.getVariablesSet())),
            kept);
  }

  /**
   * The tree with the key of a list as its last columns, or null unless each of its rows comes from
   * one row that the list has let through.
   */
  private static @Nullable RelNode withKey(RelNode rel, RexCall list) {
    if (rel instanceof Filter filter
        && isSplittable(list)
        && RelOptUtil.conjunctions(filter.getCondition()).contains(list)) {
      return LogicalProject.create(
          rel,
          List.of(),
          Scalars.concat(Nodes.fields(rel), list.operands),
          (List<String>) null,
          Set.of());
    }
    boolean rowByRow =
        rel instanceof Filter || (rel instanceof Project project && !project.containsOver());
    RelNode input = rowByRow && !Orders.isOrdered(rel) ? withKey(rel.getInput(0), list) : null;
    if (input == null || !(rel instanceof Project project)) {
      return input == null ? null : rel.copy(rel.getTraitSet(), List.of(input));
    }
    List<RexNode> columns =
        Scalars.concat(project.getProjects(), Nodes.lastFields(input, list.operands.size()));
    return LogicalProject.create(
        input, List.of(), columns, (List<String>) null, rel.getVariablesSet());
  }

  private static boolean isSplittable(RexNode conjunct) {
    ListOperator list = ListOperator.of(conjunct);
    return list != null && !list.list().negated() && Scalars.isMovable(conjunct);
  }

  private boolean mayNotFit(RexCall call) {
    KeyedItems list = ((ListOperator) call.getOperator()).keyedBy(call);
    StatementLimits limits = database.dialect().limits();
    boolean bound =
        call.operands.stream()
            .anyMatch(
                key ->
                    !SqlTypeUtil.isNumeric(key.getType())
                        && !SqlTypeUtil.isDatetime(key.getType()));
    if (list.hasArray()) {
      return limits.characters() < AMPLE_CHARACTERS
          || (bound && limits.parameters() < Integer.MAX_VALUE);
    }
    List<?> values = list.items().values();
    long characters =
        values.stream()
            .mapToLong(value -> ITEM_OVERHEAD + (value instanceof String text ? text.length() : 0L))
            .sum();
    return characters * lists > limits.characters()
        || (bound && 2L * values.size() * lists > limits.parameters());
  }

  private static List<RexCall> listsIn(RelNode tree) {
    List<RexCall> found = new ArrayList<>();
    Nodes.expressions(tree).forEach(expression -> found.addAll(listsIn(expression)));
    tree.getInputs().forEach(input -> found.addAll(listsIn(input)));
    return found;
  }

  private static List<RexCall> listsIn(RexNode expression) {
    List<RexCall> found = new ArrayList<>();
    if (expression instanceof RexCall call) {
      call.operands.forEach(operand -> found.addAll(listsIn(operand)));
      found.addAll(call instanceof RexSubQuery query ? listsIn(query.rel) : List.of());
      found.addAll(ListOperator.of(call) != null ? List.of(call) : List.of());
    }
    return found;
  }
}
