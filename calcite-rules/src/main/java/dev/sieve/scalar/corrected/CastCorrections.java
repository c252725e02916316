package dev.sieve.scalar.corrected;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.scalar.corrected.CollectionFunctions;
import dev.sieve.runtime.scalar.corrected.NumberFunctions;
import dev.sieve.runtime.scalar.corrected.TimeFunctions;
import dev.sieve.scalar.CastEffect;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.apache.calcite.jdbc.JavaRecordType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelRecordType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The casts that Calcite gets wrong. It makes 0 of NaN, prints a small decimal with an exponent,
 * cuts text in the middle of an emoji, drops the milliseconds of a timestamp that changes its zone,
 * takes a timestamp with its own zone for a number, and fails on a NULL in a row or an array.
 */
record CastCorrections(RexBuilder rex, Corrections corrections) {
  /** Returns null if the cast is right as it is. */
  @Nullable RexNode of(RexCall cast) {
    if (cast.operands.size() > 1 && cast.isA(SqlKind.CAST)) {
      return null;
    }
    RexNode operand = cast.operands.get(0);
    RelDataType from = operand.getType();
    RelDataType to = cast.getType();
    if (SqlTypeUtil.isApproximateNumeric(from) && SqlTypeUtil.isExactNumeric(to)) {
      return cast.isA(SqlKind.CAST)
          ? around(cast, StandIn.call(rex, from, NumberFunctions.class, "finite", operand))
          : around(
              cast,
              StandIn.call(rex, nullable(from), NumberFunctions.class, "finiteOrNull", operand));
    } else if (SqlTypeUtil.isDecimal(from) && SqlTypeUtil.isCharacter(to)) {
      RelDataType text = like(from, rex.getTypeFactory().createSqlType(SqlTypeName.VARCHAR));
      return cast.operands.size() > 1
          ? null
          : around(cast, StandIn.call(rex, text, NumberFunctions.class, "plainText", operand));
    } else if (SqlTypeUtil.isCharacter(from) && SqlTypeUtil.isCharacter(to)) {
      return text(cast, from, to);
    } else if (changesZone(from, to) && from.getPrecision() > 0 && to.getPrecision() > 0) {
      return StandIn.call(rex, to, TimeFunctions.class, "withMillis", cast, operand);
    } else if (cast.operands.size() == 1 && needsTimestamp(from, to)) {
      return throughTimestamp(cast, operand);
    }
    if (SqlTypeUtil.isArray(from)
        && SqlTypeUtil.isArray(to)
        && !RelDataTypeFactoryImpl.isJavaType(from)
        && !(operand instanceof RexInputRef)
        && keepsItems(
            requireNonNull(from.getComponentType()), requireNonNull(to.getComponentType()))) {
      return StandIn.call(rex, to, CollectionFunctions.class, "itemsOrNone", operand);
    }
    return RexUtil.isNull(operand) || !from.isStruct() || !to.isStruct() ? null : row(cast);
  }

  /** Calcite keeps a timestamp with its own zone in UTC, and can cast it to a plain one only. */
  private static boolean needsTimestamp(RelDataType from, RelDataType to) {
    return from.getSqlTypeName() == SqlTypeName.TIMESTAMP_TZ
        ? isDateTimeOrText(to)
        : to.getSqlTypeName() == SqlTypeName.TIMESTAMP_TZ && isDateTimeOrText(from);
  }

  private static boolean isDateTimeOrText(RelDataType type) {
    return SqlTypeUtil.isDate(type)
        || type.getSqlTypeName() == SqlTypeName.TIME
        || SqlTypeUtil.isCharacter(type);
  }

  private RexNode throughTimestamp(RexCall cast, RexNode operand) {
    RelDataTypeFactory types = rex.getTypeFactory();
    RelDataType from = operand.getType();
    // Only the cast to this type reads the zone in a text.
    RelDataType plain =
        SqlTypeUtil.isCharacter(from)
            ? types.createSqlType(
                SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE, cast.getType().getPrecision())
            : types.createSqlType(SqlTypeName.TIMESTAMP, Math.max(0, from.getPrecision()));
    RexNode value = rex.makeAbstractCast(like(from, plain), operand, false);
    if (SqlTypeUtil.isCharacter(cast.getType())) {
      RelDataType text = like(from, types.createSqlType(SqlTypeName.VARCHAR));
      value =
          rex.makeCall(
              text,
              SqlStdOperatorTable.CONCAT,
              List.of(rex.makeAbstractCast(text, value, false), rex.makeLiteral(" UTC")));
    }
    return around(cast, value).accept(corrections);
  }

  private @Nullable RexNode text(RexCall cast, RelDataType from, RelDataType to) {
    int longer = SqlTypeUtil.comparePrecision(from.getPrecision(), to.getPrecision());
    boolean pads =
        to.getSqlTypeName() == SqlTypeName.CHAR
            && (longer < 0 || from.getSqlTypeName() == SqlTypeName.VARCHAR);
    if (to.getPrecision() < 0 || !(pads || longer > 0)) {
      return null;
    }
    RexNode length = rex.makeExactLiteral(BigDecimal.valueOf(to.getPrecision()));
    return StandIn.replace(
        rex,
        cast,
        TextFunctions.class,
        pads ? "truncateOrPad" : "truncate",
        List.of(cast.operands.get(0), length));
  }

  private @Nullable RexNode row(RexCall cast) {
    RexNode row = cast.operands.get(0);
    RelDataType to = cast.getType();
    if (!cast.isA(SqlKind.CAST)
        || !(row.getType() instanceof RelRecordType && to instanceof RelRecordType)
        || row.getType() instanceof JavaRecordType
        || to instanceof JavaRecordType) {
      return null;
    }
    List<RexNode> fields = new ArrayList<>();
    boolean converts = false;
    for (RelDataTypeField target : to.getFieldList()) {
      RexNode field =
          row.isA(SqlKind.ROW)
              ? ((RexCall) row).operands.get(target.getIndex())
              : rex.makeFieldAccess(row, target.getIndex());
      converts |= field.getType().getSqlTypeName() != target.getType().getSqlTypeName();
      fields.add(rex.ensureType(target.getType(), field, true).accept(corrections));
    }
    RexNode built = rex.makeCall(to, SqlStdOperatorTable.ROW, fields);
    // Calcite's own cast takes the row for an array, which it cannot know of a computed one.
    if (!converts && (row.isA(SqlKind.ROW) || row instanceof RexInputRef)) {
      return null;
    }
    return row.getType().isNullable()
        ? StandIn.call(rex, to, CollectionFunctions.class, "second", row, built)
        : built;
  }

  private static boolean keepsItems(RelDataType from, RelDataType to) {
    return from.isNullable()
        && from.getSqlTypeName() == to.getSqlTypeName()
        && SqlTypeUtil.isAtomic(from)
        && CastEffect.of(from, to).keepsValues();
  }

  private static boolean changesZone(RelDataType from, RelDataType to) {
    return EnumSet.of(from.getSqlTypeName(), to.getSqlTypeName())
        .equals(EnumSet.of(SqlTypeName.TIMESTAMP, SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE));
  }

  private static RexNode around(RexCall cast, RexNode operand) {
    List<RexNode> operands = new ArrayList<>(cast.operands);
    operands.set(0, operand);
    return cast.clone(cast.getType(), operands);
  }

  private RelDataType nullable(RelDataType type) {
    return rex.getTypeFactory().createTypeWithNullability(type, true);
  }

  private RelDataType like(RelDataType model, RelDataType type) {
    return rex.getTypeFactory().createTypeWithNullability(type, model.isNullable());
  }
}
