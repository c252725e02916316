package dev.sieve.differential;

import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/** The kinds of table and connection that the same random tables are tried on. */
enum Storage {
  HEAP("", heap -> heap),
  HEAP_WITHOUT_STATISTICS("", HeapTable::withoutStatistics),
  KEYED_AND_SORTED("", Storage::keyedAndSorted),
  JAVA_TYPES("", Storage::withJavaTypes),
  ARROW("", Storage::arrow),
  ARROW_ON_TWO_THREADS("sieve.threads=2", Storage::arrow),
  TOP_DOWN_DECORRELATION("topDownGeneralDecorrelationEnabled=true", heap -> heap),
  NO_DECORRELATION("forceDecorrelate=false", HeapTable::withoutStatistics);

  private final String properties;

  @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
  private final Function<HeapTable, Table> store;

  Storage(String properties, Function<HeapTable, Table> store) {
    this.properties = properties;
    this.store = store;
  }

  Connection open(List<SmallTable> tables) throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:sieve:" + properties);
    SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
    store(tables).forEach(root::add);
    return connection;
  }

  Map<String, Table> store(List<SmallTable> tables) {
    return tables.stream()
        .collect(Collectors.toMap(SmallTable::name, table -> store.apply(table.toHeap())));
  }

  private static Table keyedAndSorted(HeapTable heap) {
    return heap.withStatistic(
        Statistics.of(
            heap.rows().size(), List.of(ImmutableBitSet.of(0)), List.of(RelCollations.of(0))));
  }

  /**
   * Types the INTEGER columns as a reflective schema does. Calcite cannot convert a set operation
   * over Java types that differ.
   */
  private static Table withJavaTypes(HeapTable heap) {
    return HeapTable.of(
        types -> {
          RelDataTypeFactory.Builder row = types.builder();
          for (RelDataTypeField field : heap.getRowType(types).getFieldList()) {
            Class<?> type = (Class<?>) ((JavaTypeFactory) types).getJavaClass(field.getType());
            boolean integer = field.getType().getSqlTypeName() == SqlTypeName.INTEGER;
            row.add(field.getName(), integer ? types.createJavaType(type) : field.getType());
          }
          return row.build();
        },
        heap.rows());
  }

  private static Table arrow(HeapTable heap) {
    return ArrowTables.DEFAULT.withBatchRows(2).inMemory(heap);
  }
}
