package dev.sieve.arrow;

import com.google.common.base.Strings;
import com.google.common.collect.MapMaker;
import dev.sieve.logical.stats.ColumnStatistics;
import dev.sieve.runtime.scan.arrow.ArrowInput;
import dev.sieve.runtime.scan.arrow.ArrowScan;
import dev.sieve.runtime.scan.arrow.ColumnSample;
import dev.sieve.runtime.scan.arrow.ScanColumn;
import dev.sieve.runtime.scan.arrow.column.ColumnFormat;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The columns of a table: their SQL names and types, and the scans that read them. */
final class ArrowColumns {
  private final ArrowInput input;
  private final Schema schema;
  private final List<String> names;

  /** A statement asks for the row type once for each name in it. */
  private final Map<RelDataTypeFactory, RelDataType> rowTypes =
      new MapMaker().weakKeys().weakValues().makeMap();

  private final List<@Nullable ColumnType> types = new ArrayList<>();

  /** The scale of the decimals that fine times are read as, or 0 to read them as times. */
  private final int exactScale;

  ArrowColumns(ArrowInput input) {
    this(input, input.schema(), 0);
  }

  private ArrowColumns(ArrowInput input, Schema schema, int exactScale) {
    this.input = input;
    this.schema = schema;
    this.exactScale = exactScale;
    this.names = names(schema.getFields());
    schema.getFields().forEach(field -> types.add(ColumnType.of(field)));
  }

  int size() {
    return names.size();
  }

  /** The row type, in which a column that cannot be read is ANY. */
  RelDataType rowType(RelDataTypeFactory factory) {
    return rowTypes.computeIfAbsent(factory, this::deriveRowType);
  }

  private RelDataType deriveRowType(RelDataTypeFactory factory) {
    RelDataTypeFactory.Builder row = factory.builder();
    for (int i = 0; i < size(); i++) {
      Field field = schema.getFields().get(i);
      ColumnType type = types.get(i);
      RelDataType sql =
          type == null ? factory.createSqlType(SqlTypeName.ANY) : type.sql().apply(factory);
      // A dictionary may hold a NULL, whatever the field says of its indices.
      boolean nullable =
          field.isNullable()
              || field.getDictionary() != null
              || type == null
              || sql.getSqlTypeName() == SqlTypeName.NULL;
      row.add(names.get(i), factory.createTypeWithNullability(sql, nullable));
    }
    return row.build();
  }

  /** For each time that is read in milliseconds, by its index, the digits that it then loses. */
  Map<Integer, Integer> finerDigits() {
    Map<Integer, Integer> digits = new HashMap<>();
    for (int i = 0; exactScale == 0 && i < size(); i++) {
      ColumnType type = types.get(i);
      if (type != null && type.finerDigits() > 0) {
        digits.put(i, type.finerDigits());
      }
    }
    return digits;
  }

  /** These columns, with fine times read as decimals of milliseconds. */
  ArrowColumns withExactTimes(int scale) {
    return new ArrowColumns(input, schema, scale);
  }

  /** The columns that have no SQL type. */
  List<Integer> unreadable() {
    return IntStream.range(0, size()).filter(i -> types.get(i) == null).boxed().toList();
  }

  /** A scan with a place for each of {@code columns}, and values at the {@code needed} places. */
  ArrowScan scan(List<Integer> columns, ImmutableBitSet needed) {
    List<ScanColumn> read = new ArrayList<>();
    List<Column> others = new ArrayList<>(Collections.nCopies(columns.size(), Column.NULL));
    for (int position : needed) {
      int index = columns.get(position);
      ColumnType type = types.get(index);
      if (type == null) {
        others.set(position, standIn(index));
      } else {
        read.add(scanColumn(index, type, position, exactScale));
      }
    }
    return new ArrowScan(input, schema, List.copyOf(read), List.copyOf(others));
  }

  /** What a sample says about a column, or null if it cannot be sampled. */
  @Nullable ColumnStatistics statistics(int index) {
    ColumnType type = types.get(index);
    ColumnSample sample =
        type == null ? null : input.sample(schema, scanColumn(index, type, 0, type.finerDigits()));
    return sample == null
        ? null
        : new ColumnStatistics(sample.distinct(), sample.nullShare(), sample.range());
  }

  private ScanColumn scanColumn(int index, ColumnType type, int position, int scale) {
    ColumnFormat format =
        scale > 0 && type.finerDigits() > 0 ? type.exactFormat(scale) : type.format();
    return new ScanColumn(index, schema.getFields().get(index), format, position);
  }

  private Column standIn(int index) {
    UnreadableColumn error =
        new UnreadableColumn(
            input.columnError(
                names.get(index),
                "SQL has no type for Arrow's "
                    + schema.getFields().get(index).getType()
                    + ". Leave the column out of the query"));
    return new Column() {
      @Override
      public Object get(int row) {
        return error;
      }
    };
  }

  /** Arrow allows empty and repeated names. A name that is made up never takes a real one. */
  private static List<String> names(List<Field> fields) {
    List<String> given =
        fields.stream().map(field -> Strings.nullToEmpty(field.getName())).toList();
    Set<String> taken = new HashSet<>(given);
    Set<String> seen = new HashSet<>(Set.of(""));
    List<String> names = new ArrayList<>();
    for (String name : given) {
      String wanted = name.isEmpty() ? "f" + names.size() : name;
      names.add(
          seen.add(name)
              ? name
              : SqlValidatorUtil.uniquify(
                  wanted, taken, (base, attempt, size) -> base + "_" + (attempt + 1)));
    }
    return names;
  }
}
