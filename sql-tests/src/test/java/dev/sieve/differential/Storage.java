package dev.sieve.differential;

import com.google.common.base.Suppliers;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import dev.sieve.parquet.DuckParquet;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.h2.jdbcx.JdbcDataSource;

/** The kinds of table and connection that the same random tables are tried on. */
enum Storage {
  HEAP(""),
  HEAP_WITHOUT_STATISTICS("sieve.batchSize=2"),
  KEYED_AND_SORTED(""),
  /** Each column is sorted on its own, so that most keys of joins and groupings are. */
  ALL_SORTED(""),
  JAVA_TYPES(""),
  /** Calcite's planner runs on these, as it does on an adapter's. */
  PROJECTING(""),
  ARROW(""),
  ARROW_ON_TWO_THREADS("sieve.threads=2;sieve.batchSize=2"),
  PARQUET(""),
  TOP_DOWN_DECORRELATION("topDownGeneralDecorrelationEnabled=true"),
  NO_DECORRELATION("forceDecorrelate=false"),
  HOSTILE("sieve.batchSize=3"),
  CALCITES_AGGREGATES("sieve.aggregates=false"),
  CALCITES_JOIN_ORDER("sieve.joinOrder=false"),
  CALCITES_JOINS("sieve.joins=false"),
  CALCITES_LISTS("sieve.lists=false"),
  NO_PREFILTER("sieve.prefilter=false;sieve.planCache=0"),
  HASHED_SETS("sieve.strategy=hash;sieve.prefilter.maxSpan=1;sieve.prefilter.window=1"),
  /** Even these tables spill. The set of a list could not, so lists are left to Calcite. */
  TINY_MEMORY("sieve.batchSize=2;sieve.memoryLimit=1k;sieve.lists=false"),
  /** Two tables are in one H2 database, the third is in another, and the last is on the heap. */
  SPLIT("");

  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static final Supplier<Path> FILES = Suppliers.memoize(DuckParquet::temporaryFolder);

  private final String properties;

  Storage(String properties) {
    this.properties = properties + ";" + System.getProperty("random.settings", "");
  }

  /** Runs a query, and returns its rows with {@code |} between columns. */
  List<String> run(String sql, List<SmallTable> tables) throws SQLException {
    try (Connection sieve = DriverManager.getConnection("jdbc:sieve:fun=calcite;" + properties)) {
      SchemaPlus root = sieve.unwrap(CalciteConnection.class).getRootSchema();
      store(sql, tables).forEach(root::add);
      HostObjects.addTo(root, tables);
      if (this != SPLIT) {
        return Jdbc.rowsInOrder(sieve, sql);
      }
      Connection first = moveToDatabase(root, tables.subList(0, 2));
      Connection second = moveToDatabase(root, tables.subList(2, 3));
      try (first;
          second) {
        return Jdbc.rowsInOrder(sieve, sql);
      }
    }
  }

  /** Returns the tables for one run of a query. */
  Map<String, Table> store(String sql, List<SmallTable> tables) {
    return tables.stream().collect(Collectors.toMap(SmallTable::name, table -> store(sql, table)));
  }

  private Table store(String sql, SmallTable table) {
    HeapTable heap = table.toHeap();
    return switch (this) {
      case HEAP_WITHOUT_STATISTICS, NO_DECORRELATION -> heap.withoutStatistics();
      case KEYED_AND_SORTED -> keyedAndSorted(heap);
      case ALL_SORTED -> heap.withStatistic(Statistics.of(heap.rows().size(), null, orders(sql)));
      case PROJECTING -> new ProjectingTable(sql.length() % 2 == 0 ? heap : keyedAndSorted(heap));
      case JAVA_TYPES -> withJavaTypes(heap);
      case ARROW -> ArrowTables.DEFAULT.withBatchRows(2).inMemory(heap);
      case ARROW_ON_TWO_THREADS ->
          ArrowTables.DEFAULT.withBatchRows(2).withDictionaries().inMemory(heap);
      case PARQUET ->
          DuckParquet.copyOf(heap, FILES.get().resolve("t" + DATABASES.incrementAndGet()));
      case HOSTILE ->
          new HostileTable(heap, table.number() % 2 == 0 ? 0 : 1e9, mentions(sql, table.name()));
      default -> heap;
    };
  }

  private static HeapTable keyedAndSorted(HeapTable heap) {
    return heap.withStatistic(
        Statistics.of(
            heap.rows().size(), List.of(ImmutableBitSet.of(0)), List.of(RelCollations.of(0))));
  }

  /** Calcite plans otherwise for a table with one order than for one with several. */
  private static List<RelCollation> orders(String sql) {
    List<RelCollation> orders =
        IntStream.range(0, SmallTable.COLUMNS.size()).mapToObj(RelCollations::of).toList();
    int choice = sql.length() % (2 * orders.size());
    return choice < orders.size() ? List.of(orders.get(choice)) : orders;
  }

  /** A table in a WITH item is named again each time that the item is. */
  private static long mentions(String sql, String table) {
    Function<String, Long> count =
        name -> Pattern.compile("\\b" + name + " (AS )?q").matcher(sql).results().count();
    return count.apply(table) * Math.max(1, count.apply(Statements.WITH_TABLE));
  }

  /** Returns the connection that keeps the database alive. */
  private static Connection moveToDatabase(SchemaPlus root, List<SmallTable> tables)
      throws SQLException {
    String name = "DB" + DATABASES.incrementAndGet();
    JdbcDataSource source = new JdbcDataSource();
    source.setURL("jdbc:h2:mem:random" + name);
    Connection connection = source.getConnection();
    try (Statement statement = connection.createStatement()) {
      statement.execute(tables.stream().map(SmallTable::toSql).collect(Collectors.joining()));
    }
    SchemaPlus schema = root.add(name, JdbcSchema.create(root, name, source, null, "PUBLIC"));
    tables.forEach(
        table -> root.add(table.name(), Objects.requireNonNull(schema.tables().get(table.name()))));
    return connection;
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
}
