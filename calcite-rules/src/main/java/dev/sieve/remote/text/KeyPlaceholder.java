package dev.sieve.remote.text;

import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.sieve.remote.product.Capability;
import dev.sieve.runtime.pipeline.DynamicFilter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A condition that lets through every row whose key, as Sieve will read it, is one of a join's
 * keys.
 *
 * <p>Integers, decimals, dates and strings are read as they are stored, and go as a list. A
 * collation can only make that list match more. Strings never go as a range, whose order would be
 * Java's. Reading rounds timestamps and floating-point numbers, so each of those keys goes as a
 * short range.
 *
 * @param slot where the {@link Arguments} have the keys
 */
public record KeyPlaceholder(int slot, SqlTemplate key, RelDataType type) implements Placeholder {
  private static final String ANY_ROW = "1 = 1";

  /** A database tests ranges one by one, so the nearest are merged until this many are left. */
  private static final int MAX_RANGES = 200;

  /** More than the relative error of a REAL, which a driver may report as a DOUBLE. */
  private static final BigDecimal FLOAT_ERROR = new BigDecimal("1e-6");

  private static final long DAY = DateTimeUtils.MILLIS_PER_DAY;

  /** Before 1901 calendars and zones differ between drivers, and after 9998 literals end. */
  private static final Range<Long> ORDINARY_TIMES = Range.closed(-25_202 * DAY, 2_932_531 * DAY);

  /** Whether keys of a type can be sent to a database. */
  public static boolean takes(RelDataType type, RemoteDialect dialect) {
    return switch (type.getSqlTypeName()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, FLOAT, DOUBLE -> true;
      case CHAR, VARCHAR, UUID -> true;
      case DATE, TIMESTAMP ->
          !dialect.has(Capability.UNTYPED_DATES)
              && dialect.calendar() != SqlDialect.CalendarPolicy.DIRECT;
      default -> false;
    };
  }

  @Override
  public void write(SqlText out, Arguments arguments) {
    DynamicFilter.Summary keys = arguments.keys().get(slot);
    Placeholder test = keys == null ? null : test(keys, out.dialect());
    if (keys == null || test == null) {
      out.append(ANY_ROW);
    } else if (keys.nulls()) {
      test.write(out.append("("), arguments);
      key.write(out.append(" OR "), arguments);
      out.append(" IS NULL)");
    } else {
      test.write(out, arguments);
    }
  }

  @Override
  public void outline(SqlText out) {
    key.outline(out);
    out.append(" IN (join keys)");
  }

  /** Returns null if all rows must pass. */
  private @Nullable Placeholder test(DynamicFilter.Summary keys, RemoteDialect dialect) {
    List<Object> values =
        keys.values() == null ? null : keys.values().stream().filter(this::isInRange).toList();
    boolean shifted = dialect.calendar() != SqlDialect.CalendarPolicy.NULL;
    boolean ordered = SqlTypeUtil.isNumeric(type) || SqlTypeUtil.isDatetime(type);
    boolean exact =
        !ordered || (SqlTypeUtil.isDate(type) ? !shifted : SqlTypeUtil.isExactNumeric(type));
    if (values != null && (exact || values.isEmpty())) {
      List<ValueRow> items = Lists.transform(values, ValueRow::of);
      return values.stream().allMatch(this::isOrdinary)
          ? new ListPlaceholder(List.of(key), List.of(type), new ItemSource.Fixed(items))
          : null;
    }
    DynamicFilter.Bounds bounds = keys.range();
    List<Object> points =
        values != null ? values : bounds == null ? List.of() : List.of(bounds.min(), bounds.max());
    if (!ordered || points.isEmpty() || !points.stream().allMatch(this::isOrdinary)) {
      return null;
    }
    RangeSet<BigDecimal> ranges = TreeRangeSet.create();
    for (Object point : points) {
      BigDecimal middle = new BigDecimal(point.toString());
      BigDecimal slack = exact ? BigDecimal.ZERO : slack(middle, shifted);
      ranges.add(Range.closed(middle.subtract(slack), middle.add(slack)));
    }
    List<Range<BigDecimal>> merged = values == null ? List.of(ranges.span()) : merge(ranges);
    return (out, arguments) ->
        ListPlaceholder.anyOf(
            out,
            merged,
            range -> {
              key.write(out, arguments);
              SqlValues.write(out.append(" BETWEEN "), bound(range.lowerEndpoint()), type);
              SqlValues.write(out.append(" AND "), bound(range.upperEndpoint()), type);
            });
  }

  /** Some databases refuse to compare an integer column with a number that it cannot hold. */
  private boolean isInRange(Object key) {
    return !(key instanceof Long whole) || clamp(BigDecimal.valueOf(whole)).longValue() == whole;
  }

  private BigDecimal clamp(BigDecimal value) {
    BigInteger least = SqlTypeUtil.integerBound(type, false);
    BigInteger greatest = SqlTypeUtil.integerBound(type, true);
    return least == null || greatest == null || !SqlTypeUtil.isIntType(type)
        ? value
        : value.max(new BigDecimal(least)).min(new BigDecimal(greatest));
  }

  private Object bound(BigDecimal value) {
    return SqlTypeUtil.isApproximateNumeric(type) ? (Object) value.doubleValue() : clamp(value);
  }

  private boolean isOrdinary(Object value) {

    if (value instanceof Number time && SqlTypeUtil.isDatetime(type)) {
      return ORDINARY_TIMES.contains(time.longValue() * (SqlTypeUtil.isDate(type) ? DAY : 1));
    }
    return !(value instanceof Double || value instanceof Float)
        || Double.isFinite(((Number) value).doubleValue());
  }

  /** How far a stored value can be from the key that it is read as. */
  private BigDecimal slack(BigDecimal value, boolean shifted) {
    if (SqlTypeUtil.isApproximateNumeric(type)) {
      return value.abs().multiply(FLOAT_ERROR);
    } else if (SqlTypeUtil.isDate(type)) {
      return BigDecimal.ONE;
    }
    // A driver reads a time that the JVM's zone skips, or repeats, as another.
    Instant near = Instant.ofEpochMilli(value.longValue());
    ZoneRules zone = ZoneId.systemDefault().getRules();
    ZoneOffsetTransition change = zone.nextTransition(near.minusMillis(2 * DAY));
    boolean moved = change != null && change.getInstant().isBefore(near.plusMillis(2 * DAY));
    return BigDecimal.valueOf(
        1
            + (shifted ? 2 * DAY : 0)
            + (change != null && moved ? change.getDuration().abs().toMillis() : 0));
  }

  /** Closes all gaps but the widest. */
  private static List<Range<BigDecimal>> merge(RangeSet<BigDecimal> ranges) {
    RangeSet<BigDecimal> merged = TreeRangeSet.create(List.of(ranges.span()));
    ranges.complement().subRangeSet(ranges.span()).asRanges().stream()
        .sorted(Comparator.comparing(gap -> gap.lowerEndpoint().subtract(gap.upperEndpoint())))
        .limit(MAX_RANGES - 1)
        .forEach(merged::remove);
    return List.copyOf(merged.asRanges());
  }
}
