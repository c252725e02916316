package dev.sieve.optimizer.unnest.decorrelate;

import com.google.common.collect.ImmutableList;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Windows;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Many relations in one. The last {@code keyCount} fields say which of them a row belongs to, and
 * the methods apply an operator to each of them apart.
 */
record Partitioned(RelNode rel, int keyCount) {
  List<RexNode> columns() {
    return Nodes.fields(rel, 0, Nodes.width(rel) - keyCount);
  }

  List<RexNode> keys() {
    return Nodes.lastFields(rel, keyCount);
  }

  /** Projects, with each window confined to one partition. */
  Partitioned project(List<RexNode> expressions) {
    RexShuttle confine =
        new RexShuttle() {
          @Override
          public RexWindow visitWindow(RexWindow window) {
            return Nodes.rex(rel)
                .makeWindow(
                    List.copyOf(new LinkedHashSet<>(Scalars.concat(keys(), window.partitionKeys))),
                    window.orderKeys,
                    window.getLowerBound(),
                    window.getUpperBound(),
                    window.isRows(),
                    window.getExclude());
          }
        };
    List<RexNode> columns = Scalars.concat(confine.apply(expressions), keys());
    return new Partitioned(Nodes.project(rel, columns), keyCount);
  }

  /** Aggregates. An empty partition yields no row, whatever the grouping. */
  Partitioned aggregate(Aggregate aggregate) {
    ImmutableBitSet keys = ImmutableBitSet.range(Nodes.width(rel) - keyCount, Nodes.width(rel));
    boolean hadEmpty = aggregate.hasEmptyGroup();
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      calls.add(
          call.adaptTo(
              rel, call.getArgList(), call.filterArg, hadEmpty, hadEmpty && keyCount == 0));
    }
    RelNode grouped =
        LogicalAggregate.create(
            rel,
            aggregate.getHints(),
            aggregate.getGroupSet().union(keys),
            ImmutableBitSet.ORDERING.sortedCopy(
                aggregate.getGroupSets().stream().map(keys::union).toList()),
            calls);
    int groups = aggregate.getGroupCount();
    List<RexNode> columns = Nodes.fields(grouped, 0, groups);
    columns.addAll(Nodes.lastFields(grouped, calls.size()));
    columns.addAll(Nodes.fields(grouped, groups, groups + keyCount));
    return new Partitioned(Nodes.project(grouped, columns), keyCount);
  }

  /** Applies OFFSET and FETCH, by numbering the rows of each partition. */
  Partitioned limit(Sort sort) {
    if (keyCount == 0) {
      return new Partitioned(LogicalSort.create(rel, sort.collation, sort.offset, sort.fetch), 0);
    }
    RexBuilder rex = Nodes.rex(rel);
    RelNode numbered = Nodes.append(rel, List.of(rowNumber(sort)));
    RexNode position = Nodes.field(numbered, Nodes.width(rel));
    List<RexNode> bounds = new ArrayList<>();
    if (sort.offset != null) {
      bounds.add(rex.makeCall(SqlStdOperatorTable.GREATER_THAN, position, sort.offset));
      position = rex.makeCall(SqlStdOperatorTable.MINUS, position, sort.offset);
    }
    if (sort.fetch != null) {
      bounds.add(rex.makeCall(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, position, sort.fetch));
    }
    return new Partitioned(
        Nodes.project(Nodes.filter(numbered, bounds), Nodes.fields(rel)), keyCount);
  }

  private RexNode rowNumber(Sort sort) {
    ImmutableList.Builder<RexFieldCollation> order = ImmutableList.builder();
    for (RelFieldCollation key : sort.collation.getFieldCollations()) {
      Set<SqlKind> flags = EnumSet.noneOf(SqlKind.class);
      if (key.direction.isDescending()) {
        flags.add(SqlKind.DESCENDING);
      }
      boolean nullsFirst = key.nullDirection == RelFieldCollation.NullDirection.FIRST;
      flags.add(nullsFirst ? SqlKind.NULLS_FIRST : SqlKind.NULLS_LAST);
      order.add(new RexFieldCollation(Nodes.field(rel, key.getFieldIndex()), flags));
    }
    return Windows.rowNumber(Nodes.rex(rel), keys(), order.build());
  }
}
