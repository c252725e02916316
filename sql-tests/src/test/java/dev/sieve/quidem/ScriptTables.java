package dev.sieve.quidem;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.parquet.DuckParquet;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.ViewTable;

/** The tables of {@code tables.sql}, as views over VALUES, on the heap, or in Arrow or Parquet. */
final class ScriptTables {
  private static final Pattern DECLARATION =
      Pattern.compile("(?ms)^(\\w+)(\\(.*?\\)) AS (\\(VALUES.*?\\));$");

  private static final Map<String, String> QUERIES = new LinkedHashMap<>();
  private static final Map<String, HeapTable> HEAP = new LinkedHashMap<>();

  private static final Map<String, Table> PARQUET = new LinkedHashMap<>();

  static {
    try (Connection stock = DriverManager.getConnection("jdbc:calcite:")) {
      Matcher table =
          DECLARATION.matcher(
              Resources.toString(Resources.getResource("quidem/tables.sql"), UTF_8));
      while (table.find()) {
        String name = table.group(1).toUpperCase(Locale.ROOT);
        String query = "SELECT * FROM " + table.group(3) + " AS t" + table.group(2);
        checkState(QUERIES.put(name, query) == null, "%s is declared twice", name);
        HEAP.put(name, evaluate(stock, query));
      }
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private ScriptTables() {}

  static void addValues(SchemaPlus schema) {
    QUERIES.forEach(
        (name, query) ->
            schema.add(
                name,
                new ViewTable(Object[].class, HEAP.get(name)::getRowType, query, List.of(), null)));
  }

  static void addHeap(SchemaPlus schema) {
    HEAP.forEach(schema::add);
  }

  static void addArrow(SchemaPlus schema, ArrowTables layout) {
    HEAP.forEach((name, table) -> schema.add(name, layout.inMemory(table)));
  }

  static synchronized void addParquet(SchemaPlus schema) {
    if (PARQUET.isEmpty()) {
      Path folder = DuckParquet.temporaryFolder();
      HEAP.forEach(
          (name, table) -> PARQUET.put(name, DuckParquet.copyOf(table, folder.resolve(name))));
    }
    PARQUET.forEach(schema::add);
  }

  private static HeapTable evaluate(Connection stock, String query) throws SQLException {
    CalcitePrepare.Context context = stock.unwrap(CalciteConnection.class).createPrepareContext();
    CalcitePrepare.CalciteSignature<Object[]> signature =
        new CalcitePrepareImpl()
            .prepareSql(context, CalcitePrepare.Query.of(query), Object[].class, -1);
    // Unlike a result set, this gives the values in Calcite's internal form.
    List<Object[]> rows = signature.enumerable(context.getDataContext()).toList();
    return HeapTable.of(RelDataTypeImpl.proto(signature.rowType), rows);
  }
}
