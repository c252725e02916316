package dev.sieve.bench.sql;

import dev.sieve.data.HeapTable;
import dev.sieve.tpch.TpchQueries;
import dev.sieve.tpch.TpchTables;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Tables, and the queries that are timed on them. */
record Suite(String name, Map<String, HeapTable> tables, List<Workload> workloads) {
  /** TPC-H at a scale. */
  static Suite tpch(double scale) {
    return new Suite(
        "TPC-H",
        TpchTables.generate(scale),
        IntStream.rangeClosed(1, TpchQueries.COUNT)
            .mapToObj(n -> new Workload("Q" + n, TpchQueries.sql(n)))
            .toList());
  }

  /** The same tables, with only the queries whose name passes a test. */
  Suite only(Predicate<String> names) {
    return new Suite(
        name, tables, workloads.stream().filter(workload -> names.test(workload.name())).toList());
  }
}
