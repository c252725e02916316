import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Base64;

/** Prints the answer and the plan of a query over a Parquet file. */
public final class Main {
  private static final String URL =
      "jdbc:sieve:schemaFactory=dev.sieve.parquet.ParquetSchemaFactory;schema.directory=.";
  private static final String QUERY = "SELECT 'sum=' || SUM(id) FROM t WHERE id IN (40, 2, 5000)";

  /** The ids 2, 7 and 40, as pyarrow writes them with Snappy. */
  private static final String FILE =
      """
      UEFSMRUEFRgVHEwVBhUAEgAADCwCAAAABwAAACgAAAAVABUUFRgsFQYVEBUGFQYcAAAACiQCAAAABgECAyQAFQQZLD
      UAGAZzY2hlbWEVAgAVAiUCGAJJRAAWBhkcGRwmABwVAhk1AAYQGRgCSUQVAhYGFm4WdiZAJggpLBUEFQAVAgAVABUQ
      FQIAPCkGGSYABgAAABZuFgYmCBZ2ACggcGFycXVldC1jcHAtYXJyb3cgdmVyc2lvbiAyMy4wLjEZHBwAAACGAAAAUE
      FSMQ==
      """;

  public static void main(String[] args) throws IOException, SQLException {
    Files.write(Path.of("T.parquet"), Base64.getMimeDecoder().decode(FILE));
    try (Connection connection = DriverManager.getConnection(URL);
        Statement statement = connection.createStatement()) {
      for (String sql : new String[] {QUERY, "EXPLAIN PLAN FOR " + QUERY}) {
        ResultSet results = statement.executeQuery(sql);
        results.next();
        System.out.println(results.getString(1));
      }
    }
  }
}
