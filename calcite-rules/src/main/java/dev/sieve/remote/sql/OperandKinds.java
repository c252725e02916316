package dev.sieve.remote.sql;

import com.google.common.base.CharMatcher;
import dev.sieve.remote.catalog.RemoteColumn;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;

/** Tells the kinds that an operand has in a product's list, as {@link Entry} names them. */
final class OperandKinds {
  private static final CharMatcher SPECIAL_IN_PATTERNS = CharMatcher.anyOf("\\[");

  private OperandKinds() {}

  static Set<String> of(RexNode operand) {
    Set<String> kinds = new HashSet<>(of(operand.getType().getSqlTypeName()));
    Object value =
        Casts.withoutIdle(operand) instanceof RexLiteral literal ? literal.getValue() : null;
    if (value instanceof Enum<?> keyword) {
      return Set.of(keyword.name().toLowerCase(Locale.ROOT));
    } else if (value instanceof NlsString text) {
      kinds = new HashSet<>(Set.of("text"));
      addIf(kinds, "blank", text.getValue().equals(" "));
      addIf(kinds, "word", SPECIAL_IN_PATTERNS.matchesNoneOf(text.getValue()));
    } else if (value instanceof Number number && SqlTypeUtil.isNumeric(operand.getType())) {
      addIf(kinds, "nonzero", number.doubleValue() != 0);
      addIf(kinds, "positive", kinds.contains("int") && number.doubleValue() > 0);
      addIf(kinds, "natural", kinds.contains("int") && number.doubleValue() >= 0);
    }
    return kinds;
  }

  static Set<String> of(SqlTypeName type) {
    return switch (type) {
      case TINYINT, SMALLINT, INTEGER, BIGINT -> Set.of("int");
      case FLOAT, DOUBLE -> Set.of("double");
      case VARCHAR -> Set.of("text");
      case BINARY, VARBINARY -> Set.of("binary");
      case DECIMAL, REAL, CHAR, BOOLEAN, DATE, TIME, TIMESTAMP, UUID ->
          Set.of(type.name().toLowerCase(Locale.ROOT));
      case INTERVAL_DAY -> Set.of("days", "span");
      default ->
          SqlTypeName.DAY_INTERVAL_TYPES.contains(type)
              ? Set.of("span")
              : SqlTypeName.YEAR_INTERVAL_TYPES.contains(type) ? Set.of("months") : Set.of();
    };
  }

  /** The kinds of a cast's target. */
  static Set<String> ofTarget(RelDataType type) {
    int precision = type.getPrecision();
    return switch (type.getSqlTypeName()) {
      case VARCHAR -> Set.of(precision == RelDataType.PRECISION_NOT_SPECIFIED ? "text" : "varchar");
      case TIMESTAMP ->
          precision >= RemoteColumn.MILLIS
              ? Set.of("timestamp")
              : precision <= 0 ? Set.of("seconds") : Set.of();
      default -> of(type.getSqlTypeName());
    };
  }

  private static void addIf(Set<String> kinds, String kind, boolean holds) {
    if (holds) {
      kinds.add(kind);
    }
  }
}
