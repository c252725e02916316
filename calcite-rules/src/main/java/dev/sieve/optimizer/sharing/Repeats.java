package dev.sieve.optimizer.sharing;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Sources;
import dev.sieve.logical.Spool;
import dev.sieve.logical.SpoolRewrites;
import dev.sieve.logical.context.Plans;
import dev.sieve.scalar.Volatility;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.TransientTable;

/**
 * A plan in which each part that repeats, and could run once, is a {@link RepeatedTable}. Parts are
 * compared by what they do, since the plan no longer says which WITH table or view they came from.
 *
 * @param tables each comes after all tables that its body has
 */
record Repeats(RelNode plan, List<RepeatedTable> tables) {
  static Repeats in(RelNode plan) {
    Finder finder = new Finder(Plans.anyNode(plan, Repeats::stopsEarly));
    RelNode marked = finder.mark(finder.intern(plan));
    return new Repeats(finder.tables.isEmpty() ? plan : marked, finder.tables);
  }

  private static boolean stopsEarly(RelNode rel) {
    return rel instanceof Sort sort
        && sort.fetch != null
        && sort.collation.getFieldCollations().isEmpty();
  }

  private static final class Finder {
    private final boolean mayStopEarly;
    private final Map<List<Object>, RelNode> interned = new HashMap<>();
    private final SpoolRewrites spools = new SpoolRewrites();

    /**
     * For the id of each part, the places that it has in the plan, and the different nodes above
     * it.
     */
    private final Multiset<Integer> places = HashMultiset.create();

    private final Multiset<Integer> parents = HashMultiset.create();

    private final IdentityHashMap<RelNode, RelNode> marked = new IdentityHashMap<>();
    private final List<RepeatedTable> tables = new ArrayList<>();

    Finder(boolean mayStopEarly) {
      this.mayStopEarly = mayStopEarly;
    }

    /** Makes equal parts one object, and counts the places of each. */
    RelNode intern(RelNode original) {
      RelNode rel =
          original instanceof Spool spool
              ? spools.rewrite(spool, this::intern)
              : Plans.mapInputs(original, this::intern);
      RelNode first = isRepeatable(rel) ? interned.putIfAbsent(key(rel), rel) : null;
      if (first == null) {
        rel.getInputs().forEach(input -> parents.add(input.getId()));
      }
      RelNode one = first == null ? rel : first;
      places.add(one.getId());
      return one;
    }

    RelNode mark(RelNode rel) {
      RelNode result = marked.get(rel);
      if (result == null) {
        result = Plans.mapInputs(rel, this::mark);
        if (isCandidate(rel)) {
          RepeatedTable table = new RepeatedTable(result);
          tables.add(table);
          result = table;
        }
        marked.put(rel, result);
      }
      return result;
    }

    /**
     * A node that reads all of its input is one wherever it repeats. So is the top of a repeated
     * query over joins, unless a LIMIT may stop it early.
     */
    private boolean isCandidate(RelNode rel) {
      boolean repeats =
          isBlocking(rel)
              ? places.count(rel.getId()) > 1
              : parents.count(rel.getId()) > 1 && !mayStopEarly && isQueryOverJoin(rel);
      return repeats
          && Plans.anyNode(rel, TableScan.class::isInstance)
          && !Plans.anyNode(rel, node -> !isRepeatable(node))
          && Sources.joiningAdapter(rel) == null;
    }
  }

  /** Whether the node reads all of its input before it gives a row. */
  private static boolean isBlocking(RelNode rel) {
    return rel instanceof Aggregate
        || (rel instanceof Project project && project.containsOver())
        || (rel instanceof SetOp operation && !(operation instanceof Union && operation.all))
        || (rel instanceof Sort sort && sort.fetch != null && !stopsEarly(sort));
  }

  /** A bare join is not: it is the start of a FROM clause, whose conditions are still above it. */
  private static boolean isQueryOverJoin(RelNode rel) {
    return (rel instanceof Project || rel instanceof Filter)
        && (JoinParts.of(rel.getInput(0)) != null || isQueryOverJoin(rel.getInput(0)));
  }

  /** Whether the node gives the same rows for the same input, wherever it stands. */
  private static boolean isRepeatable(RelNode rel) {
    if (rel instanceof TableScan scan) {
      return scan.getTable().unwrap(TransientTable.class) == null;
    }
    boolean known =
        rel instanceof Spool
            || rel instanceof Project
            || rel instanceof Filter
            || rel instanceof Sort
            || rel instanceof SetOp
            || rel instanceof Values
            || JoinParts.of(rel) != null
            || (rel instanceof Aggregate aggregate
                && aggregate.getAggCallList().stream()
                    .allMatch(call -> call.getAggregation().isDeterministic()));
    return known
        && rel.getVariablesSet().isEmpty()
        && Nodes.expressions(rel).stream()
            .allMatch(
                e ->
                    Volatility.isDeterministic(e)
                        && !Scalars.hasSubQuery(e)
                        && !RexUtil.containsCorrelation(e));
  }

  /**
   * The digest alone would not do: two calls of a table macro give different tables of one name.
   */
  private static List<Object> key(RelNode rel) {
    Table table = rel instanceof TableScan scan ? scan.getTable().unwrap(Table.class) : null;
    return List.of(rel.getInputs(), Optional.ofNullable(table), rel.getRelDigest());
  }
}
