package dev.sieve.codegen;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.scan.ScanFilter;
import dev.sieve.scalar.KeyTypes;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.Sarg;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/**
 * Puts a join's keys as a filter that a {@link org.apache.calcite.schema.FilterableTable} knows
 * from a list or a BETWEEN: a {@code SEARCH} of one column.
 *
 * @param rowType that of the table
 * @param projects the table's column for each of the scan's
 * @param maxKeys the most keys to offer as a set. More go as a range
 */
record KeyFilters(RexBuilder rex, RelDataType rowType, List<Integer> projects, int maxKeys) {
  List<RexNode> of(List<ScanFilter> filters, Execution execution) {
    List<RexNode> offered = new ArrayList<>();
    for (ScanFilter filter : filters) {
      DynamicFilter current =
          maxKeys > 0 && filter.columns().size() == 1 ? filter.current(execution) : null;
      DynamicFilter.Summary keys = current == null ? null : current.summary(maxKeys);
      RexNode search =
          keys == null
              ? null
              : search(RexInputRef.of(projects.get(filter.columns().get(0)), rowType), keys);
      if (search != null) {
        offered.add(search);
      }
    }
    return offered;
  }

  /** Returns null if some key has no literal of the column's type. */
  private @Nullable RexNode search(RexNode column, DynamicFilter.Summary keys) {
    RelDataType type =
        rex.getTypeFactory()
            .createTypeWithNullability(
                JavaTypeFactoryImpl.toSql(rex.getTypeFactory(), column.getType()), false);
    List<Object> values = keys.values();
    DynamicFilter.Bounds bounds = keys.range();
    if (values == null && (bounds == null || SqlTypeUtil.isCharacter(type))) {
      return null;
    }
    RangeSet<Comparable<Object>> ranges = TreeRangeSet.create();
    for (Object value :
        values != null || bounds == null
            ? requireNonNull(values)
            : List.of(bounds.min(), bounds.max())) {
      Comparable<Object> point = literalValue(value, type);
      if (point == null) {
        return null;
      }
      ranges.add(Range.singleton(point));
    }
    if (values == null) {
      ranges.add(ranges.span());
    }
    Sarg<?> sarg = sarg(ranges, keys.nulls());
    RexNode search =
        rex.makeCall(SqlStdOperatorTable.SEARCH, column, rex.makeSearchArgumentLiteral(sarg, type));
    // Calcite offers one value as an equality, and many tables take nothing else.
    return sarg.pointCount == 1 && !keys.nulls() ? RexUtil.expandSearch(rex, null, search) : search;
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // The type of the values is known only at run time.
  private static Sarg<?> sarg(RangeSet ranges, boolean nulls) {
    return Sarg.of(nulls ? RexUnknownAs.TRUE : RexUnknownAs.UNKNOWN, ranges);
  }

  @SuppressWarnings("unchecked") // The values of one type compare with each other.
  private static @Nullable Comparable<Object> literalValue(Object key, RelDataType type) {
    Comparable<?> value =
        switch (type.getSqlTypeName()) {
          case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL ->
              exact(new BigDecimal(key.toString()), type);
          case CHAR, VARCHAR -> text(key.toString(), type);
          case BOOLEAN -> (Boolean) key;
          case DATE ->
              isInLiteralRange(((Number) key).longValue())
                  ? DateString.fromDaysSinceEpoch(((Number) key).intValue())
                  : null;

          case TIMESTAMP -> timestamp(((Number) key).longValue(), type);
          default -> null;
        };
    return (Comparable<Object>) value;
  }

  private static @Nullable BigDecimal exact(BigDecimal number, RelDataType type) {
    boolean fits =
        SqlTypeUtil.isDecimal(type)
            ? SqlTypeUtil.canBeRepresentedExactly(number, type)
            : number.compareTo(
                        new BigDecimal(requireNonNull(SqlTypeUtil.integerBound(type, false))))
                    >= 0
                && number.compareTo(
                        new BigDecimal(requireNonNull(SqlTypeUtil.integerBound(type, true))))
                    <= 0;
    return fits ? number.setScale(Math.max(type.getScale(), 0)) : null;
  }

  private static @Nullable NlsString text(String text, RelDataType type) {
    Charset charset = type.getCharset();
    SqlCollation collation = type.getCollation();
    boolean fits =
        type.getSqlTypeName() == SqlTypeName.CHAR
            ? text.length() == type.getPrecision()
            : SqlTypeUtil.comparePrecision(text.length(), type.getPrecision()) <= 0;
    return fits
            && charset != null
            && collation != null
            && KeyTypes.collator(type) == null
            && charset.newEncoder().canEncode(text)
        ? new NlsString(text, charset.name(), collation)
        : null;
  }

  private static @Nullable TimestampString timestamp(long millis, RelDataType type) {
    TimestampString time =
        isInLiteralRange(Math.floorDiv(millis, DateTimeUtils.MILLIS_PER_DAY))
            ? TimestampString.fromMillisSinceEpoch(millis)
            : null;
    return time != null && time.round(Math.max(type.getPrecision(), 0)).equals(time) ? time : null;
  }

  /** Literals have the years 1 to 9999. */
  private static boolean isInLiteralRange(long days) {
    return days >= DateTimeUtils.ymdToUnixDate(1, 1, 1)
        && days <= DateTimeUtils.ymdToUnixDate(9999, 12, 31);
  }
}
