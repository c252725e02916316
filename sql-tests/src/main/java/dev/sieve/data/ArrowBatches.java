package dev.sieve.data;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Fills Arrow vectors from the rows of a table. It owns the dictionaries. */
final class ArrowBatches implements AutoCloseable {
  private final BufferAllocator allocator;

  private final List<Field> fields = new ArrayList<>();
  private final List<ArrowField.Setter> setters = new ArrayList<>();
  private final DictionaryProvider.MapDictionaryProvider dictionaries =
      new DictionaryProvider.MapDictionaryProvider();

  ArrowBatches(GeneratedTable table, boolean encode, BufferAllocator allocator) {
    this.allocator = allocator;

    for (RelDataTypeField column :
        table.rowType().apply(new JavaTypeFactoryImpl()).getFieldList()) {
      RelDataType type = column.getType();
      ArrowField arrow = ArrowField.of(type);
      if (arrow == null) {
        throw new IllegalArgumentException("Arrow cannot hold the column " + column);
      }
      // An encoded column is always nullable in SQL, so encoding any other would change its type.
      if (encode && type.isNullable() && type.getSqlTypeName() != SqlTypeName.NULL) {
        addEncoded(column, arrow, table.rows());
      } else {
        fields.add(
            new Field(
                column.getName(), new FieldType(type.isNullable(), arrow.type(), null), null));
        setters.add(arrow.setter());
      }
    }
  }

  DictionaryProvider dictionaries() {
    return dictionaries;
  }

  VectorSchemaRoot newRoot() {
    return VectorSchemaRoot.create(new Schema(fields), allocator);
  }

  /** Replaces the root's rows by some of the table's. */
  void fill(VectorSchemaRoot root, List<@Nullable Object[]> rows) {
    int count = rows.size();
    for (int c = 0; c < fields.size(); c++) {
      FieldVector vector = root.getVector(c);
      vector.setInitialCapacity(Math.max(count, 1));
      vector.allocateNew();
      for (int i = 0; i < count; i++) {
        Object value = rows.get(i)[c];
        if (value != null) {
          setters.get(c).set(vector, i, value);
        }
      }
    }
    root.setRowCount(count);
  }

  @Override
  public void close() {
    dictionaries.close();
  }

  private void addEncoded(
      RelDataTypeField column, ArrowField arrow, Iterable<@Nullable Object[]> rows) {
    DictionaryEncoding encoding = new DictionaryEncoding(column.getIndex(), false, null);
    FieldVector entries = Field.nullable("entries", arrow.type()).createVector(allocator);
    dictionaries.put(new Dictionary(entries, encoding));
    entries.setInitialCapacity(1);
    entries.allocateNew();
    Map<Object, Integer> indices = new HashMap<>();
    for (@Nullable Object[] row : rows) {
      Object value = row[column.getIndex()];
      if (value != null && indices.putIfAbsent(value, indices.size()) == null) {
        arrow.setter().set(entries, indices.size() - 1, value);
      }
    }
    entries.setValueCount(indices.size());
    fields.add(
        new Field(column.getName(), new FieldType(true, encoding.getIndexType(), encoding), null));
    setters.add((v, i, x) -> ((IntVector) v).setSafe(i, requireNonNull(indices.get(x))));
  }
}
