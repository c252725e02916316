package dev.sieve.bench;

import dev.sieve.data.Dataset;
import dev.sieve.tpcds.TpcdsQueries;
import dev.sieve.tpcds.TpcdsTables;
import dev.sieve.tpch.TpchQueries;
import dev.sieve.tpch.TpchTables;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The two standard benchmarks. */
public enum Tpc {
  H("TPC-H", TpchQueries.COUNT, TpchTables.MIN_SCALE),
  DS("TPC-DS", TpcdsQueries.COUNT, TpcdsTables.MIN_SCALE);

  private final String title;
  private final int count;
  private final double minScale;

  Tpc(String title, int count, double minScale) {
    this.title = title;
    this.count = count;
    this.minScale = minScale;
  }

  public double minScale() {
    return minScale;
  }

  public Dataset dataset(double scale) {
    return this == H ? TpchTables.dataset(scale) : TpcdsTables.dataset(scale);
  }

  /** The connection properties that Calcite needs for the queries. */
  public Map<String, String> properties() {
    return this == H ? Map.of("caseSensitive", "false") : TpcdsQueries.PROPERTIES;
  }

  /** The statements of some queries by name, or of all if no number is given. */
  public Map<String, String> statements(List<Integer> numbers) {
    Map<String, String> statements = new LinkedHashMap<>();
    for (int n : numbers.isEmpty() ? IntStream.rangeClosed(1, count).boxed().toList() : numbers) {
      statements.putAll(
          this == H ? Map.of("Q" + n, TpchQueries.sql(n)) : TpcdsQueries.statements(n));
    }
    return statements;
  }

  @Override
  public String toString() {
    return title;
  }
}
