package dev.sieve.bench.sql;

import org.jspecify.annotations.Nullable;

/**
 * A query of a suite.
 *
 * @param baseline the workload that this one's time is set against, if any
 * @param size what the two times are divided by first, such as the rows read
 */
public record Workload(
    String name, String sql, @Nullable Workload baseline, double size, String duckDbSql) {
  /** DuckDB has the match condition of an ASOF join in its ON. */
  public Workload(String name, String sql, @Nullable Workload baseline, double size) {
    this(name, sql, baseline, size, sql.replaceAll("match_condition (.*?) on ", "on $1 and "));
  }

  /** The same query, which DuckDB spells otherwise. */
  public Workload onDuckDb(String spelling) {
    return new Workload(name, sql, baseline, size, spelling);
  }

  public Workload(String name, String sql) {
    this(name, sql, null, 1);
  }

  public Workload against(@Nullable Workload other) {
    return new Workload(name, sql, other, size, duckDbSql);
  }
}
