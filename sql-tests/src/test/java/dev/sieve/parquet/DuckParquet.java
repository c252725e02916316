package dev.sieve.parquet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sieve.arrow.TestDatabase;
import dev.sieve.data.DuckDbTables;
import dev.sieve.data.HeapTable;
import dev.sieve.files.DatasetTable;
import dev.sieve.runtime.scan.files.FileSet;
import dev.sieve.runtime.scan.parquet.ParquetFormat;
import dev.sieve.runtime.vector.BytesVector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.schema.Table;

/** Has DuckDB write Parquet files, and read them as the oracle. */
public final class DuckParquet {
  private static final Supplier<Connection> DUCK = Suppliers.memoize(DuckParquet::connect);

  private DuckParquet() {}

  /** Writes a query's rows, with the options of DuckDB's COPY. A file is replaced by renaming. */
  static synchronized Path write(Path path, String query, String options) throws Exception {
    Path partial = Files.createDirectories(path.getParent()).resolve(".partial");
    DuckDbTables.writeParquet(DUCK.get(), query, partial, options);
    return Files.move(partial, path, StandardCopyOption.ATOMIC_MOVE);
  }

  static Path write(Path path, String query) throws Exception {
    return write(path, query, "");
  }

  static synchronized List<String> rows(String sql) throws SQLException {
    return new TestDatabase(DUCK.get()).rows(sql);
  }

  public static TestDatabase open(String url, Path directory) throws SQLException {
    return new TestDatabase(
        DriverManager.getConnection(
            url
                + "lex=JAVA;timeZone=UTC;schemaFactory=dev.sieve.parquet.ParquetSchemaFactory;"
                + "schema.directory="
                + directory));
  }

  /**
   * A table with the rows and the declared types of another, in a new folder. DuckDB makes no row
   * group of under 2,048 rows, so each two rows are a file.
   */
  public static Table copyOf(HeapTable table, Path folder) {
    List<RelDataTypeField> fields = table.getRowType(new JavaTypeFactoryImpl()).getFieldList();
    try {
      int part = 0;
      for (List<Object[]> rows : Lists.partition(table.rows(), 2)) {
        write(
            folder.resolve("%04d.parquet".formatted(part++)),
            rows.stream()
                .map(row -> select(fields, row))
                .collect(Collectors.joining(" UNION ALL ")),
            part % 2 == 0 ? "PARQUET_VERSION v2" : "DICTIONARY_SIZE_LIMIT 10");
      }
      if (part == 0) {
        write(
            folder.resolve("none.parquet"), select(fields, new Object[fields.size()]) + " LIMIT 0");
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    return new DatasetTable("Parquet", FileSet.of(ParquetFormat.INSTANCE, List.of(folder))) {
      @Override
      public RelDataType getRowType(RelDataTypeFactory types) {
        return table.getRowType(types);
      }
    };
  }

  /** A folder that is deleted when the JVM ends. */
  public static Path temporaryFolder() {
    try {
      Path folder = Files.createTempDirectory("parquet");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void delete(Path folder) {
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String select(List<RelDataTypeField> fields, Object[] row) {
    return fields.stream()
        .map(field -> value(field.getType(), row[field.getIndex()]) + " AS c" + field.getIndex())
        .collect(Collectors.joining(", ", "SELECT ", ""));
  }

  private static String value(RelDataType type, Object value) {
    String text = value == null ? "NULL" : "'" + value + "'";
    String hex =
        value == null ? "NULL" : "'" + HexFormat.of().formatHex(BytesVector.encode(value)) + "'";
    return switch (type.getSqlTypeName()) {
      case CHAR, VARCHAR -> "decode(unhex(" + hex + "))";
      case BINARY, VARBINARY -> "unhex(" + hex + ")";
      case DATE -> "DATE '1970-01-01' + " + text + "::INT";
      case TIME -> "epoch_ms(" + text + "::BIGINT)::TIME";
      case TIMESTAMP -> "epoch_ms(" + text + "::BIGINT)::TIMESTAMP_MS";
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> "to_timestamp(" + text + "::DECIMAL(18, 3) / 1000)";
      case DECIMAL -> "%s::DECIMAL(%d, %d)".formatted(text, type.getPrecision(), type.getScale());
      case FLOAT -> text + "::DOUBLE";
      case NULL -> "NULL";
      default -> text + "::" + type.getSqlTypeName();
    };
  }

  private static Connection connect() {
    try {
      return DuckDbTables.open(Map.of());
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
