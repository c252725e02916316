package dev.sieve.bench.sql;

import java.util.function.Consumer;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.runtime.Hook;

/** The engines that a benchmark can compare. */
public enum Contender {
  STOCK("Stock", Kind.STOCK, ""),
  /** Stock with its newer decorrelator, and without the merge join rule. */
  TUNED("Tuned stock", Kind.STOCK, "topDownGeneralDecorrelationEnabled=true"),
  DUCKDB("DuckDB", Kind.DUCKDB, ""),
  ROWS("Sieve, rows", Kind.ROWS, ""),
  ARROW("Sieve, Arrow", Kind.ARROW, ""),
  DUCKDB2("DuckDB, 2 threads", Kind.DUCKDB, ""),
  ARROW2("Sieve, Arrow, 2 threads", Kind.ARROW, "sieve.threads=2"),
  DUCKDB_AUTO("DuckDB, default threads", Kind.DUCKDB, ""),
  ARROW_AUTO("Sieve, Arrow, default threads", Kind.ARROW, "sieve.threads=auto"),
  /** The only one of Sieve's that does not plan each statement as if it were new. */
  ARROW_CACHED("Sieve, Arrow, repeated", Kind.ARROW, "sieve.planCache=auto"),
  DUCKDB_PARQUET("DuckDB, Parquet", Kind.DUCKDB, ""),
  PARQUET("Sieve, Parquet", Kind.PARQUET, ""),
  ROWS_UNFILTERED("Sieve, rows, no join filters", Kind.ROWS, "sieve.prefilter=false"),
  ARROW_UNFILTERED("Sieve, Arrow, no join filters", Kind.ARROW, "sieve.prefilter=false"),
  /** Each query gets a tenth of the memory that it takes without a limit. */
  ARROW_SPILLED("Sieve, Arrow, a tenth of the memory", Kind.ARROW, "");

  enum Kind {
    STOCK,
    DUCKDB,
    ROWS,
    ARROW,
    PARQUET
  }

  private final String label;
  private final Kind kind;
  private final String properties;

  Contender(String label, Kind kind, String properties) {
    this.label = label;
    this.kind = kind;
    this.properties = properties;
  }

  public String label() {
    return label;
  }

  public boolean isStock() {
    return kind == Kind.STOCK;
  }

  public boolean isSieve() {
    return kind != Kind.STOCK && kind != Kind.DUCKDB;
  }

  /** The DuckDB that has as many threads, and reads the same files if it can. */
  public Contender duckDbPeer() {
    return switch (this) {
      case ARROW2 -> DUCKDB2;
      case ARROW_AUTO -> DUCKDB_AUTO;
      case PARQUET -> DUCKDB_PARQUET;
      default -> DUCKDB;
    };
  }

  int duckDbThreads() {
    return this == DUCKDB_AUTO
        ? Runtime.getRuntime().availableProcessors()
        : this == DUCKDB2 ? 2 : 1;
  }

  Kind kind() {
    return kind;
  }

  String url() {
    return (isStock() ? "jdbc:calcite:" : "jdbc:sieve:") + properties;
  }

  /** A query in this engine's spelling. */
  String spell(Workload workload) {
    return kind == Kind.DUCKDB ? workload.duckDbSql() : workload.sql();
  }

  /** Applies what no property can say, to the statements that this thread prepares. */
  Hook.Closeable tune() {
    Consumer<RelOptPlanner> noMergeJoin =
        planner -> planner.removeRule(EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE);
    return this == TUNED ? Hook.PLANNER.addThread(noMergeJoin) : Hook.Closeable.EMPTY;
  }
}
