package dev.sieve.sql.converter;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Computes a repeated grouping set once, and repeats its rows.
 *
 * <p>The fault: Calcite makes a union of aggregates, each of which reads the input again. And if
 * only some of them have the empty set, it gives their functions the wrong types and fails.
 *
 * <pre>
 * Aggregate((k), (k), ())                Join(GROUPING(k) = grouping)
 *   input                      becomes     Aggregate((k), ())
 *                                            input
 *                                          Values(grouping, GROUP_ID) = (0, 0), (0, 1), (1, 0)
 * </pre>
 */
public final class RepeatedSets {
  private RepeatedSets() {}

  public static boolean areIn(ImmutableBitSet keys, List<ImmutableBitSet> sets) {
    return keys.cardinality() < Long.SIZE && Set.copyOf(sets).size() < sets.size();
  }

  public static RelNode aggregate(
      RelNode input, ImmutableBitSet keys, List<ImmutableBitSet> sets, List<AggregateCall> calls) {
    RexBuilder rex = Nodes.rex(input);
    List<AggregateCall> computed = new ArrayList<>();
    boolean total = sets.contains(ImmutableBitSet.of());
    // An aggregate insists on the types that it infers itself.
    calls.stream()
        .filter(call -> !isGroupId(call))
        .forEach(
            call ->
                computed.add(
                    call.adaptTo(input, call.getArgList(), call.filterArg, !total, total)));
    // One set needs no GROUPING, which Calcite would fold to a literal of another type. The count
    // only keeps a grand total of nothing from having no column.
    boolean oneSet = Set.copyOf(sets).size() == 1;
    computed.add(
        oneSet
            ? Nodes.call(SqlStdOperatorTable.COUNT, input, total ? 0 : keys.cardinality())
            : Nodes.call(
                SqlStdOperatorTable.GROUPING,
                input,
                keys.cardinality(),
                keys.asList().toArray(Integer[]::new)));
    Aggregate groups =
        LogicalAggregate.create(
            input,
            List.of(),
            keys,
            ImmutableBitSet.ORDERING.sortedCopy(Set.copyOf(sets)),
            computed);
    RelNode copies = copies(input.getCluster(), keys, sets);
    int width = Nodes.width(groups);
    List<RexNode> pair = JoinParts.pairFields(groups, copies);
    RexNode sameSet =
        oneSet
            ? rex.makeLiteral(true)
            : rex.makeCall(SqlStdOperatorTable.EQUALS, pair.get(width - 1), pair.get(width));
    RelNode joined =
        LogicalJoin.create(groups, copies, List.of(), sameSet, Set.of(), JoinRelType.INNER);
    List<RexNode> columns = Nodes.fields(joined, 0, keys.cardinality());
    int next = columns.size();
    for (AggregateCall call : calls) {
      columns.add(
          isGroupId(call) ? pair.get(width + 1) : Scalars.fit(rex, pair.get(next++), call.type));
    }
    return Nodes.project(joined, columns);
  }

  /** Returns a row for each set: its value of GROUPING, and the number of its copy. */
  private static RelNode copies(
      RelOptCluster cluster, ImmutableBitSet keys, List<ImmutableBitSet> sets) {
    RexBuilder rex = cluster.getRexBuilder();
    ImmutableList.Builder<ImmutableList<RexLiteral>> rows = ImmutableList.builder();
    Multiset<ImmutableBitSet> seen = HashMultiset.create();
    for (ImmutableBitSet set : sets) {
      long grouping = 0;
      for (int key : keys) {
        grouping = 2 * grouping + (set.get(key) ? 0 : 1);
      }
      rows.add(
          ImmutableList.of(
              rex.makeBigintLiteral(BigDecimal.valueOf(grouping)),
              rex.makeBigintLiteral(BigDecimal.valueOf(seen.add(set, 1)))));
    }
    RelDataType rowType =
        cluster
            .getTypeFactory()
            .builder()
            .add("GROUPING", SqlTypeName.BIGINT)
            .add("GROUP_ID", SqlTypeName.BIGINT)
            .build();
    return LogicalValues.create(cluster, rowType, rows.build());
  }

  private static boolean isGroupId(AggregateCall call) {
    return call.getAggregation().kind == SqlKind.GROUP_ID;
  }
}
