package dev.sieve.physical.aggregates;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.aggregate.exact.Formula;
import dev.sieve.runtime.aggregate.exact.NumberType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.jspecify.annotations.Nullable;

/** Describes Calcite's arithmetic aggregates and their types to the runtime. */
public final class Formulas {
  private Formulas() {}

  /** The formula of one of Calcite's functions, or null for any other and for a user's. */
  public static @Nullable Formula of(SqlOperator function) {
    if (!(function instanceof SqlAggFunction)
        || (function instanceof SqlUserDefinedAggFunction
            && !(function instanceof ExactFunction))) {
      return null;
    }
    return switch (function.getKind()) {
      case SUM, SUM0 -> Formula.SUM;
      case AVG -> Formula.AVG;
      case VAR_POP -> Formula.VAR_POP;
      case VAR_SAMP -> Formula.VAR_SAMP;
      case STDDEV_POP -> Formula.STDDEV_POP;
      case STDDEV_SAMP -> Formula.STDDEV_SAMP;
      case COVAR_POP -> Formula.COVAR_POP;
      case COVAR_SAMP -> Formula.COVAR_SAMP;
      case REGR_SXX -> Formula.REGR_SXX;
      case REGR_SYY -> Formula.REGR_SYY;
      default -> null;
    };
  }

  /** Whether Calcite runs the function only after it has reduced it to sums and counts. */
  public static boolean isReducible(SqlOperator function) {
    Formula formula = of(function);
    return formula != null && formula != Formula.SUM && !(function instanceof ExactFunction);
  }

  /** Returns null if the type is no number's, as ANY is not. */
  public static NumberType.@Nullable Kind kind(RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case TINYINT -> NumberType.Kind.TINYINT;
      case SMALLINT -> NumberType.Kind.SMALLINT;
      case INTEGER -> NumberType.Kind.INTEGER;
      case BIGINT -> NumberType.Kind.BIGINT;
      case UTINYINT -> NumberType.Kind.TINYINT_UNSIGNED;
      case USMALLINT -> NumberType.Kind.SMALLINT_UNSIGNED;
      case UINTEGER -> NumberType.Kind.INTEGER_UNSIGNED;
      case UBIGINT -> NumberType.Kind.BIGINT_UNSIGNED;
      case DECIMAL ->
          RelDataTypeFactoryImpl.isJavaType(type)
              ? NumberType.Kind.UNBOUNDED_DECIMAL
              : NumberType.Kind.DECIMAL;
      case REAL -> NumberType.Kind.REAL;
      case FLOAT, DOUBLE -> NumberType.Kind.DOUBLE;
      default -> null;
    };
  }

  /** A type that has a {@link #kind}. */
  public static NumberType numberType(RelDataType type, RelDataTypeSystem system) {
    NumberType.Kind kind = requireNonNull(kind(type));
    boolean decimal = kind == NumberType.Kind.DECIMAL;
    return new NumberType(
        kind,
        decimal ? type.getPrecision() : 0,
        decimal ? type.getScale() : 0,
        system.getMaxPrecision(SqlTypeName.DECIMAL),
        system.roundingMode());
  }

  /** Whether a function gives zero for no values. A SUM does if its type has no NULL. */
  public static boolean isZeroIfEmpty(SqlKind kind, RelDataType type) {
    return kind == SqlKind.SUM0 || (kind == SqlKind.SUM && !type.isNullable());
  }
}
