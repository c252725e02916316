package dev.sieve.logical.stats;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BoundType;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.Sarg;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The values that a condition allows a column of numbers or dates, on the scale of its statistics.
 */
record ValueRanges(int column, RangeSet<Double> values) {
  private static final double DAYS_PER_MONTH = 365.25 / 12;

  /** Null unless the condition compares one column with constants. */
  static @Nullable ValueRanges of(RexNode condition) {
    if (!(condition instanceof RexCall call) || call.operands.size() != 2) {
      return null;
    }
    RexInputRef first = column(call.operands.get(0));
    RexInputRef column = first != null ? first : column(call.operands.get(1));
    if (column == null) {
      return null;
    }
    RexNode constant = call.operands.get(first != null ? 1 : 0);
    RangeSet<Double> values =
        call.isA(SqlKind.SEARCH)
            ? search((RexLiteral) constant, column.getType())
            : compare(
                first != null ? call.getKind() : call.getKind().reverse(),
                number(constant, column.getType()));
    return values == null ? null : new ValueRanges(column.getIndex(), values);
  }

  /** The share of a column's rows that have one of the values, if they are spread evenly. */
  static double share(RangeSet<Double> values, ColumnEstimate column) {
    Range<Double> whole = requireNonNull(column.range());
    double span = whole.upperEndpoint() - whole.lowerEndpoint();
    double one = 1 / column.distinct();
    double share = 0;
    for (Range<Double> part : values.subRangeSet(whole).asRanges()) {
      double length = part.upperEndpoint() - part.lowerEndpoint();
      int openEnds =
          (part.lowerBoundType() == BoundType.OPEN ? 1 : 0)
              + (part.upperBoundType() == BoundType.OPEN ? 1 : 0);
      double inner = span > 0 && Double.isFinite(span) ? length / span * (1 - one) : 0;
      share += inner + one * (1 - openEnds);
    }
    // A sample can miss the ends of the range, so even a value outside it may be there.
    return Math.max(one / 2, Math.min(1, share)) * (1 - column.nullShare());
  }

  private static @Nullable RexInputRef column(RexNode node) {
    if (node instanceof RexCall cast && cast.isA(SqlKind.CAST)) {
      return Objects.equals(cast.getType().getFamily(), cast.operands.get(0).getType().getFamily())
          ? column(cast.operands.get(0))
          : null;
    }
    return node instanceof RexInputRef ref ? ref : null;
  }

  private static @Nullable RangeSet<Double> compare(SqlKind kind, @Nullable Double value) {
    if (value == null) {
      return null;
    }
    return switch (kind) {
      case EQUALS -> ImmutableRangeSet.of(Range.singleton(value));
      case LESS_THAN -> ImmutableRangeSet.of(Range.lessThan(value));
      case LESS_THAN_OR_EQUAL -> ImmutableRangeSet.of(Range.atMost(value));
      case GREATER_THAN -> ImmutableRangeSet.of(Range.greaterThan(value));
      case GREATER_THAN_OR_EQUAL -> ImmutableRangeSet.of(Range.atLeast(value));
      default -> null;
    };
  }

  private static @Nullable RangeSet<Double> search(RexLiteral literal, RelDataType type) {
    Sarg<?> sarg = requireNonNull(literal.getValueAs(Sarg.class));
    RangeSet<Double> values = TreeRangeSet.create(List.of());
    for (Range<?> range : sarg.rangeSet.asRanges()) {
      Double low =
          range.hasLowerBound() ? number(range.lowerEndpoint()) : Double.valueOf(-Double.MAX_VALUE);
      Double high =
          range.hasUpperBound() ? number(range.upperEndpoint()) : Double.valueOf(Double.MAX_VALUE);
      if (low == null || high == null || low > high || SqlTypeUtil.isInterval(type)) {
        return null;
      }
      boolean point = low.equals(high);
      values.add(
          Range.range(
              low, point || !range.hasLowerBound() ? BoundType.CLOSED : range.lowerBoundType(),
              high, point || !range.hasUpperBound() ? BoundType.CLOSED : range.upperBoundType()));
    }
    return values;
  }

  /** Roughly the value of a constant that is compared with a column of this type. */
  private static @Nullable Double number(RexNode node, RelDataType type) {
    if (node instanceof RexLiteral literal) {
      return literal.isNull() ? null : number(literal, type);
    }
    if (!(node instanceof RexCall call) || call.operands.isEmpty()) {
      return null;
    }
    Double first = number(call.operands.get(0), type);
    Double last = call.operands.size() == 1 ? first : number(Util.last(call.operands), type);
    if (first == null || last == null) {
      return null;
    }
    return switch (call.getKind()) {
      case CAST -> first;
      case PLUS -> first + last;
      case MINUS -> first - last;
      default -> null;
    };
  }

  private static @Nullable Double number(RexLiteral literal, RelDataType type) {
    SqlTypeName name = literal.getTypeName();
    if (SqlTypeName.INTERVAL_TYPES.contains(name)) {
      double amount = requireNonNull(literal.getValueAs(BigDecimal.class)).doubleValue();
      double millis =
          name.isYearMonth() ? amount * DAYS_PER_MONTH * DateTimeUtils.MILLIS_PER_DAY : amount;
      return SqlTypeUtil.isDate(type) ? millis / DateTimeUtils.MILLIS_PER_DAY : millis;
    }
    return switch (name) {
      case DATE -> number(literal.getValueAs(DateString.class));
      case TIME -> number(literal.getValueAs(TimeString.class));
      case TIMESTAMP -> number(literal.getValueAs(TimestampString.class));
      default -> number(literal.getValue());
    };
  }

  private static @Nullable Double number(@Nullable Object value) {
    if (value instanceof DateString date) {
      return (double) date.getDaysSinceEpoch();
    } else if (value instanceof TimeString time) {
      return (double) time.getMillisOfDay();
    } else if (value instanceof TimestampString timestamp) {
      return (double) timestamp.getMillisSinceEpoch();
    }
    return value instanceof Number number ? number.doubleValue() : null;
  }
}
