package dev.sieve.arrow;

import com.google.common.base.Utf8;
import com.google.common.collect.BoundType;
import com.google.common.collect.Iterators;
import com.google.common.collect.Range;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.scan.arrow.StorageInput;
import dev.sieve.runtime.scan.table.ScanColumn;
import dev.sieve.runtime.scan.table.ScanRun;
import dev.sieve.runtime.scan.types.Conversion;
import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.scan.types.Origin;
import dev.sieve.runtime.vector.DecimalVector;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Tells an {@link ArrowStorage} what a scan wants, in the terms of its own vectors. */
record StorageScans(ArrowStorage storage, Schema schema) implements StorageInput.Splitter {
  private static final BigDecimal MIN_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal MAX_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

  @Override
  public Iterator<StorageInput.Opener> split(
      List<ScanColumn> columns, List<ScanRun.Wanted> wanted, Origin origin) throws IOException {
    List<ColumnCondition> conditions = new ArrayList<>();
    for (ScanRun.Wanted each : wanted) {
      ScanColumn column = columns.get(each.column());
      List<Range<?>> ranges = ranges(each.values(), column, origin);
      if (ranges != null) {
        conditions.add(
            new ColumnCondition(field(column).getName(), ranges, each.values().hasNull()));
      }
    }
    List<String> names = columns.stream().map(column -> field(column).getName()).toList();
    return Iterators.transform(
        storage.splits(names, List.copyOf(conditions)).iterator(), split -> split::open);
  }

  private Field field(ScanColumn column) {
    return schema.getFields().get(column.index());
  }

  private @Nullable List<Range<?>> ranges(ValueSet values, ScanColumn column, Origin origin) {
    DataType type = column.field().type();
    Conversion conversion = column.from(type, origin);
    ArrowType arrow = field(column).getType();
    return switch (arrow.getTypeID()) {
      case Utf8, LargeUtf8, Utf8View -> values.isOf(String.class) ? copy(values) : null;
      case FloatingPoint -> values.isOf(Double.class) ? copy(values) : null;
      case Decimal -> values.isOf(BigDecimal.class) ? copy(values) : null;
      case Int, Time, Timestamp, Duration ->
          conversion.isReversible() && !type.equals(DataType.sized(DataType.Kind.UNSIGNED, 8))
              ? longs(values, conversion::reverse)
              : null;
      case Date ->
          ((ArrowType.Date) arrow).getUnit() == DateUnit.DAY ? longs(values, d -> d) : null;
      default -> null;
    };
  }

  private static List<Range<?>> copy(ValueSet values) {
    return List.copyOf(values.ranges());
  }

  private static @Nullable List<Range<?>> longs(ValueSet values, UnaryOperator<BigDecimal> stored) {
    if (!values.isOf(BigDecimal.class)) {
      return null;
    }
    List<Range<?>> ranges = new ArrayList<>();
    for (Range<Comparable<Object>> range : values.ranges()) {
      BigDecimal from = MIN_LONG;
      BigDecimal to = MAX_LONG;
      if (range.hasLowerBound()) {
        BigDecimal bound = stored.apply(DecimalVector.toDecimal(range.lowerEndpoint()));
        from = from.max(firstInteger(bound, range.lowerBoundType()));
      }
      if (range.hasUpperBound()) {
        BigDecimal bound = stored.apply(DecimalVector.toDecimal(range.upperEndpoint()));
        to = to.min(firstInteger(bound.negate(), range.upperBoundType()).negate());
      }
      if (from.compareTo(to) <= 0) {
        ranges.add(Range.closed(from.longValueExact(), to.longValueExact()));
      }
    }
    return List.copyOf(ranges);
  }

  private static BigDecimal firstInteger(BigDecimal lowerBound, BoundType type) {
    return type == BoundType.CLOSED
        ? lowerBound.setScale(0, RoundingMode.CEILING)
        : lowerBound.setScale(0, RoundingMode.FLOOR).add(BigDecimal.ONE);
  }
}
