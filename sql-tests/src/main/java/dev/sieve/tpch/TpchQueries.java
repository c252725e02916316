package dev.sieve.tpch;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;

/**
 * The 22 queries, read from the generator's jar and respelt in the standard SQL that both Calcite
 * and DuckDB take. Calcite needs {@code caseSensitive=false} to find the tables.
 */
public final class TpchQueries {
  public static final int COUNT = 22;

  private TpchQueries() {}

  /** Returns a query, numbered from 1, as one statement with no semicolon. */
  public static String sql(int number) {
    checkArgument(number >= 1 && number <= COUNT, "TPC-H has queries 1 to 22, not %s", number);
    return read(number)
        .replaceAll("(?m)^--.*$", "")
        .replaceAll("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
        .replaceAll("decimal '([\\d.]+)'", "$1")
        .replaceAll("date\\(('[\\d-]+')\\)", "DATE $1")
        .replaceAll("\\bvalue\\b", "stock_value")
        .replace("substr(", "substring(")
        .replace(";", "")
        .strip();
  }

  private static String read(int number) {
    URL file = Resources.getResource(TpchTable.class, "queries/q" + number + ".sql");
    try {
      return Resources.toString(file, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
