package dev.sieve.embedding;

import dev.sieve.data.HeapTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaFactory;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.sql.type.SqlTypeName;

/** Two small tables with NULLs and duplicates, for a model file or for a host's own schema. */
public final class Company implements SchemaFactory {
  static final Map<String, HeapTable> TABLES =
      Map.of(
          "EMP",
          table(
              "ID",
              new Object[] {1, 10, "Ada"},
              new Object[] {2, 10, "Bo"},
              new Object[] {3, 20, "Cy"},
              new Object[] {4, null, "Di"},
              new Object[] {5, 40, "Ed"},
              new Object[] {6, 20, null}),
          "DEPT",
          table(
              "FLOOR_NO",
              new Object[] {1, 10, "Sales"},
              new Object[] {2, 20, "Legal"},
              new Object[] {2, 30, "Stores"},
              new Object[] {3, null, "Pool"}));

  @Override
  public Schema create(SchemaPlus parent, String name, Map<String, Object> operand) {
    return new AbstractSchema() {
      @Override
      protected Map<String, Table> getTableMap() {
        return Map.copyOf(TABLES);
      }
    };
  }

  /**
   * Writes a model whose default schema is this one.
   *
   * @param more further members of that schema's JSON object, each after a comma
   */
  static Path model(Path folder, String more) throws IOException {
    return Files.writeString(
        folder.resolve("model.json"),
        """
        {"version": "1.0", "defaultSchema": "CO", "schemas": [
          {"name": "CO", "type": "custom", "factory": "%s" %s}]}
        """
            .formatted(Company.class.getName(), more));
  }

  private static HeapTable table(String first, Object[]... rows) {
    return HeapTable.of(
        types ->
            types
                .builder()
                .add(first, SqlTypeName.INTEGER)
                .add("DEPTNO", SqlTypeName.INTEGER)
                .nullable(true)
                .add("NAME", SqlTypeName.VARCHAR)
                .nullable(true)
                .build(),
        List.of(rows));
  }
}
