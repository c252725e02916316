package dev.sieve.sql.converter;

import dev.sieve.logical.Nodes;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Computes an aggregate's argument only for the rows that its FILTER lets through.
 *
 * <p>The fault: Calcite projects the argument for every row, and so fails on the ones that the
 * FILTER was written to keep out.
 *
 * <pre>
 * SUM($0) FILTER $1                          SUM($0) FILTER $1
 *   Project(12 / k, k &lt;&gt; 0)     becomes      Project(CASE WHEN k &lt;&gt; 0 THEN 12 / k END, k &lt;&gt; 0)
 * </pre>
 */
public final class FilterGuards {
  private FilterGuards() {}

  /** Returns the input of an aggregate with its columns guarded, each in the type that it had. */
  public static RelNode guard(RelNode input, ImmutableBitSet keys, List<AggregateCall> calls) {
    if (!(input instanceof Project project) || calls.stream().noneMatch(AggregateCall::hasFilter)) {
      return input;
    }
    RexBuilder rex = Nodes.rex(input);
    List<RexNode> columns = new ArrayList<>(project.getProjects());
    for (int i = 0; i < columns.size(); i++) {
      RexNode value = columns.get(i);
      List<RexNode> filters = keys.get(i) ? List.of() : filtersOf(i, calls, project);
      if (!filters.isEmpty()
          && !Fallibility.isHarmless(value)
          && SqlTypeUtil.isAtomic(value.getType())
          && filters.stream().allMatch(VariableBinder::isDeterministic)) {
        RelDataType type = value.getType();
        RexNode unused =
            type.isNullable()
                ? rex.makeNullLiteral(type)
                : rex.ensureType(type, rex.makeZeroLiteral(type), false);
        RexNode any = RexUtil.composeDisjunction(rex, filters);
        columns.set(i, rex.makeCall(type, SqlStdOperatorTable.CASE, List.of(any, value, unused)));
      }
    }
    return columns.equals(project.getProjects())
        ? input
        : project.copy(project.getTraitSet(), project.getInput(), columns, project.getRowType());
  }

  /** The filters of the calls that read a column, or none if something reads it for every row. */
  private static List<RexNode> filtersOf(int column, List<AggregateCall> calls, Project project) {
    List<RexNode> filters = new ArrayList<>();
    for (AggregateCall call : calls) {
      boolean reads =
          call.getArgList().contains(column)
              || call.collation.getKeys().contains(column)
              || (call.distinctKeys != null && call.distinctKeys.get(column));
      if (call.filterArg == column || (reads && !call.hasFilter())) {
        return List.of();
      } else if (reads) {
        filters.add(project.getProjects().get(call.filterArg));
      }
    }
    return filters;
  }
}
