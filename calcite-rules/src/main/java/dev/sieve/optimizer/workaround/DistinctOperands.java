package dev.sieve.optimizer.workaround;

import dev.sieve.logical.DeepShuttle;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Casts the numbers that IS [NOT] DISTINCT FROM compares to one type. Calcite leaves the casts out
 * for columns of Java types, and its operator then finds an Integer distinct from every Long.
 */
public final class DistinctOperands extends DeepShuttle {
  private final RexBuilder rex;

  public DistinctOperands(RexBuilder rex) {
    this.rex = rex;
  }

  @Override
  public RexNode visitCall(RexCall original) {
    RexNode visited = super.visitCall(original);
    // Calcite's rules and ours collapse the expanded form later on.
    RexNode collapsed =
        visited instanceof RexCall or && or.isA(SqlKind.OR) && or.operands.size() == 2
            ? RelOptUtil.collapseExpandedIsNotDistinctFromExpr(or, rex)
            : visited;
    if (!(collapsed instanceof RexCall call)
        || !(call.isA(SqlKind.IS_DISTINCT_FROM) || call.isA(SqlKind.IS_NOT_DISTINCT_FROM))) {
      return visited;
    }
    List<RelDataType> types = RexUtil.types(call.operands);
    boolean mixed =
        types.stream().allMatch(SqlTypeUtil::isNumeric)
            && types.get(0).getSqlTypeName() != types.get(1).getSqlTypeName();
    RelDataType common = mixed ? rex.getTypeFactory().leastRestrictive(types) : null;
    return common == null
        ? visited
        : call.clone(
            call.getType(),
            call.operands.stream().map(o -> rex.ensureType(common, o, true)).toList());
  }
}
