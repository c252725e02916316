package dev.sieve.bench.sql;

/** A query of the benchmark. */
record Workload(String name, String sql) {
  /** The benchmark's query over the rows of {@code p} that satisfy a predicate. */
  static Workload where(String name, String predicate) {
    return new Workload(name, "select count(*), sum(v) from p where " + predicate);
  }
}
