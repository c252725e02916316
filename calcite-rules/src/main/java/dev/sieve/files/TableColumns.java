package dev.sieve.files;

import com.google.common.collect.Lists;
import com.google.common.collect.MapMaker;
import dev.sieve.logical.stats.ColumnStatistics;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.scan.table.ColumnSample;
import dev.sieve.runtime.scan.table.Dataset;
import dev.sieve.runtime.scan.table.DatasetScan;
import dev.sieve.runtime.scan.table.ScanColumn;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.scan.types.Widening;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The columns of a table, as they were when first asked for, and the scans that read them. */
final class TableColumns {
  private final Dataset dataset;
  private final List<DataField> fields;

  /** A statement asks for the row type once for each name in it. */
  private final Map<RelDataTypeFactory, RelDataType> rowTypes =
      new MapMaker().weakKeys().weakValues().makeMap();

  /** The scale of the decimals that fine times are read as, or 0 to read them as times. */
  private final int exactScale;

  TableColumns(Dataset dataset, List<DataField> fields, int exactScale) {
    this.dataset = dataset;
    this.fields = fields;
    this.exactScale = exactScale;
  }

  List<DataField> fields() {
    return fields;
  }

  RelDataType rowType(RelDataTypeFactory factory) {
    return rowTypes.computeIfAbsent(
        factory, types -> new SqlTypes(types).row(Lists.transform(fields, TableColumns::shown)));
  }

  /** For each time that is read in milliseconds, by its index, the digits that it then loses. */
  Map<Integer, Integer> finerDigits() {
    Map<Integer, Integer> digits = new HashMap<>();
    for (int i = 0; exactScale == 0 && i < fields.size(); i++) {
      if (type(i).finerDigits() > 0) {
        digits.put(i, type(i).finerDigits());
      }
    }
    return digits;
  }

  /** These columns, with fine times read as decimals of milliseconds. */
  TableColumns withExactTimes(int scale) {
    return new TableColumns(dataset, fields, scale);
  }

  /** The columns that have no SQL type. */
  List<Integer> unreadable() {
    return IntStream.range(0, fields.size()).filter(this::isUnreadable).boxed().toList();
  }

  /** A scan with a place for each of {@code columns}, and values at the {@code needed} places. */
  DatasetScan scan(List<Integer> columns, ImmutableBitSet needed) {
    List<ScanColumn> read = new ArrayList<>();
    List<Column> others = new ArrayList<>(Collections.nCopies(columns.size(), Column.NULL));
    for (int position : needed) {
      int index = columns.get(position);
      if (isUnreadable(index)) {
        others.set(position, standIn(unreadableMessage(index)));
      } else {
        read.add(new ScanColumn(index, shown(fields.get(index)), exactScale, position));
      }
    }
    return new DatasetScan(dataset, fields, List.copyOf(read), List.copyOf(others));
  }

  /** What a sample says about a column, or null if it cannot be sampled. */
  @Nullable ColumnStatistics statistics(int index) {
    if (isUnreadable(index) || !type(index).children().isEmpty()) {
      return null;
    }
    try {
      ColumnSample sample =
          dataset.sample(new ScanColumn(index, fields.get(index), type(index).finerDigits(), 0));
      return sample == null
          ? null
          : new ColumnStatistics(sample.distinct(), sample.nullShare(), sample.range());
    } catch (SieveException e) {
      // The scan reports the fault, if the query gets as far as reading the column.
      return null;
    }
  }

  private static DataField shown(DataField field) {
    return new DataField(field.name(), Widening.withSignedChildren(field.type()), field.nullable());
  }

  private DataType type(int index) {
    return fields.get(index).type();
  }

  private boolean isUnreadable(int index) {
    return type(index).kind() == DataType.Kind.UNKNOWN;
  }

  private String unreadableMessage(int index) {
    return dataset
        .origin()
        .column(fields.get(index).name())
        .message("SQL has no type for " + type(index) + ". Leave the column out of the query");
  }

  private static Column standIn(String message) {
    UnreadableColumn error = new UnreadableColumn(message);
    return new Column() {
      @Override
      public Object get(int row) {
        return error;
      }

      @Override
      public long maxBytes() {
        return 0;
      }
    };
  }
}
