package dev.sieve.runtime.scan.parquet;

import com.google.common.base.Strings;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.scan.parquet.page.Leaf;
import dev.sieve.runtime.scan.parquet.page.PageReader;
import dev.sieve.runtime.scan.table.ValueBounds;
import dev.sieve.runtime.scan.types.Conversion;
import dev.sieve.runtime.scan.types.DataType.Kind;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Reads the statistics of one column as sets of values, as far as the format vouches for them. */
record StoredBounds(FileMetaData file, Leaf leaf, Conversion conversion) {
  private static final ValueSet NAN = ValueSet.of(List.of(Double.NaN));

  /** Before version 4, Arrow's C++ writer compared the bytes of decimals wrongly. */
  private static final Pattern OLD_CPP =
      Pattern.compile("parquet-cpp(-arrow version [0-3]\\.| version).*");

  /** The values of a row group or a page. */
  ValueSet of(@Nullable Statistics stored, long rows) {
    if (stored == null) {
      return ValueSet.ALL;
    }
    boolean nulls = !stored.isSetNull_count() || stored.null_count != 0;
    boolean noNaN = stored.isSetNan_count() && stored.nan_count == 0;
    ValueSet values = ValueSet.NOT_NULL;
    if (stored.min_value != null && stored.max_value != null && hasTypeOrder()) {
      values = between(stored.min_value, stored.max_value, stored.is_max_value_exact, noNaN);
    } else if (stored.min != null && stored.max != null && hasSignedOrder()) {
      values = between(stored.min, stored.max, true, false);
    } else if (stored.null_count == rows && leaf.maxDefinition() > 0) {
      values = ValueSet.NONE;
    }
    return values.orNull(nulls && leaf.maxDefinition() > 0);
  }

  /** The values of a page in the page index. */
  ValueSet of(ColumnIndex index, int page, long rows) {
    long nulls = index.null_counts == null ? -1 : index.null_counts.get(page);
    if (index.null_pages.get(page)) {
      // Some writers mark a page so when they have no statistics for it.
      return nulls == rows ? ValueSet.NULL : ValueSet.ALL;
    }
    boolean noNaN = index.nan_counts != null && index.nan_counts.get(page) == 0;
    return (hasTypeOrder()
            ? between(index.min_values.get(page), index.max_values.get(page), false, noNaN)
            : ValueSet.NOT_NULL)
        .orNull(nulls != 0 && leaf.maxDefinition() > 0);
  }

  /** Without a column order, the newer fields mean nothing. */
  private boolean hasTypeOrder() {
    List<ColumnOrder> orders = file.column_orders;
    ColumnOrder order =
        orders == null || leaf.index() >= orders.size() ? null : orders.get(leaf.index());
    return leaf.ordered()
        && order != null
        && order.isSet()
        && !(leaf.type().kind() == Kind.DECIMAL
            && hasBytes()
            && OLD_CPP.matcher(Strings.nullToEmpty(file.created_by)).matches());
  }

  /** The older fields were compared as signed numbers or as signed bytes, whatever the type. */
  private boolean hasSignedOrder() {
    return leaf.ordered() && !hasBytes() && leaf.type().kind() != Kind.UNSIGNED;
  }

  private boolean hasBytes() {
    return leaf.physical() == Type.BYTE_ARRAY || leaf.physical() == Type.FIXED_LEN_BYTE_ARRAY;
  }

  private ValueSet between(ByteBuffer least, ByteBuffer greatest, boolean whole, boolean noNaN) {
    Kind kind = leaf.type().kind();
    if (kind == Kind.TEXT) {
      return ValueBounds.ofText(bytes(least), bytes(greatest), whole);
    } else if (kind == Kind.BINARY) {
      return ValueBounds.ofBinary(bytes(least), bytes(greatest), whole);
    }
    Object from = value(least);
    Object to = value(greatest);
    if (from == null || to == null) {
      return ValueSet.NOT_NULL;
    }
    // Bounds leave NaN out.
    ValueSet values = ValueSet.between(from, to);
    return kind == Kind.FLOAT && !noNaN ? ValueSet.anyOf(List.of(values, NAN)) : values;
  }

  /** Null for a bound that says nothing, as a NaN does, which spoilt the writer's comparisons. */
  private @Nullable Object value(ByteBuffer bound) {
    try {
      Object stored = PageReader.plainValue(leaf, bytes(bound), conversion.origin());
      return stored == null
              || (leaf.type().kind() == Kind.FLOAT && Double.isNaN(((Number) stored).doubleValue()))
          ? null
          : conversion.value(stored);
    } catch (SieveException outOfRange) {
      return null;
    }
  }

  private static byte[] bytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(buffer.position(), bytes);
    return bytes;
  }
}
