package dev.sieve.scalar.corrected;

import static java.util.Objects.requireNonNull;

import dev.sieve.scalar.InternalFunction;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The calls on ROW values that Calcite has no code for. It looks for {@code r['f']} among the
 * fields of a Java object, and declares the result of a CASE with a class that does not exist.
 */
record RowCorrections(RexBuilder rex) {
  /** Returns null if the call is right as it is. */
  @Nullable RexNode of(RexCall call) {
    if (call.isA(SqlKind.CASE) && call.getType().isStruct()) {
      return overObjects(call);
    }
    RexNode row = call.operands.get(0);
    if (call.isA(SqlKind.ITEM)
        && row.getType().isStruct()
        && call.operands.get(1) instanceof RexLiteral name
        && SqlTypeUtil.isCharacter(name.getType())) {
      RexNode field =
          rex.makeFieldAccess(row, requireNonNull(name.getValueAs(String.class)), false);
      return field.getType().equals(call.getType()) ? field : retype(field, call.getType());
    }
    return null;
  }

  private RexNode overObjects(RexCall choice) {
    RelDataTypeFactory types = rex.getTypeFactory();
    RelDataType any = types.createTypeWithNullability(types.createSqlType(SqlTypeName.ANY), true);
    List<RexNode> operands = new ArrayList<>(choice.operands);
    for (int i = 0; i < operands.size(); i++) {
      if (!RexUtil.isCasePredicate(choice, i)) {
        operands.set(i, retype(operands.get(i), any));
      }
    }
    return retype(choice.clone(any, operands), choice.getType());
  }

  private RexNode retype(RexNode value, RelDataType type) {
    return rex.makeCall(type, InternalFunction.OPAQUE, List.of(value));
  }
}
