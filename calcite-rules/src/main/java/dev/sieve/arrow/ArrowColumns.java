package dev.sieve.arrow;

import com.google.common.base.Strings;
import dev.sieve.runtime.scan.arrow.ArrowInput;
import dev.sieve.runtime.scan.arrow.ArrowScan;
import dev.sieve.runtime.scan.arrow.ColumnSample;
import dev.sieve.runtime.scan.arrow.ScanColumn;
import dev.sieve.runtime.vector.Column;
import dev.sieve.stats.ColumnStatistics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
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
  private final List<@Nullable ColumnType> types = new ArrayList<>();

  ArrowColumns(ArrowInput input) {
    this.input = input;
    this.schema = input.schema();
    this.names = names(schema.getFields());
    schema.getFields().forEach(field -> types.add(ColumnType.of(field)));
  }

  int size() {
    return names.size();
  }

  /** The row type, in which a column that cannot be read is ANY. */
  RelDataType rowType(RelDataTypeFactory factory) {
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
        read.add(new ScanColumn(index, schema.getFields().get(index), type.format(), position));
      }
    }
    return new ArrowScan(input, schema, List.copyOf(read), List.copyOf(others));
  }

  /** What a sample says about a column, or null if it cannot be sampled. */
  @Nullable ColumnStatistics statistics(int index) {
    ColumnType type = types.get(index);
    ColumnSample sample =
        type == null
            ? null
            : input.sample(
                schema, new ScanColumn(index, schema.getFields().get(index), type.format(), 0));
    return sample == null
        ? null
        : new ColumnStatistics(sample.distinct(), sample.nullShare(), sample.range());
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
