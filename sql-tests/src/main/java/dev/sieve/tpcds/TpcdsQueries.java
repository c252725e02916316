package dev.sieve.tpcds;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The 99 queries, as Apache Spark's tests spell them, respelt in the standard SQL that both Calcite
 * and DuckDB take. Calcite needs {@link #PROPERTIES}.
 */
public final class TpcdsQueries {
  public static final int COUNT = 99;

  /** Names match in any case, and a UNION of literals does not pad the shorter ones. */
  public static final ImmutableMap<String, String> PROPERTIES =
      ImmutableMap.of("caseSensitive", "false", "conformance", "ORACLE_12");

  private static final ImmutableSet<Integer> IN_TWO_PARTS = ImmutableSet.of(14, 23, 24, 39);

  private TpcdsQueries() {}

  /** Returns the statements of a query by name: {@code Q1}, or {@code Q14a} and {@code Q14b}. */
  public static Map<String, String> statements(int number) {
    checkArgument(number >= 1 && number <= COUNT, "TPC-DS has queries 1 to 99, not %s", number);
    Map<String, String> statements = new LinkedHashMap<>();
    for (String part : IN_TWO_PARTS.contains(number) ? List.of("a", "b") : List.of("")) {
      statements.put("Q" + number + part, respell(read("tpcds/q" + number + part + ".sql")));
    }
    return statements;
  }

  private static String respell(String sql) {
    return sql.replaceAll("(?m)^--.*$", "")
        .replace('`', '"')
        .replaceAll("(?i)\\binterval (\\d+) days?", "INTERVAL '$1' DAY")
        .replaceAll("(?i)\\b(returns|year|at)\\b", "$1_")
        .replaceAll("concat\\(([\\w']+), ('[, ]+'), ([\\w']+)\\)", "$1 || $2 || $3")
        .replaceAll("concat\\(([\\w']+), (\\w+)\\)", "$1 || $2")
        .replaceAll("\\bc_last_review_date\\b", "c_last_review_date_sk")
        .replace("substr(", "substring(")
        // At small scales Q12, Q20, Q90 and Q98 divide by zero: an error in SQL, and NaN in DuckDB.
        .replaceAll(
            "/ (sum\\(sum\\(\\w+\\)\\)\\s+OVER\\s+\\(PARTITION BY i_class\\))", "/ nullif($1, 0)")
        .replace("cast(pmc AS", "cast(nullif(pmc, 0) AS")
        .strip();
  }

  private static String read(String resource) {
    try {
      return Resources.toString(Resources.getResource(resource), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
