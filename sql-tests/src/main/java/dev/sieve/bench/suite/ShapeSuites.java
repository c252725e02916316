package dev.sieve.bench.suite;

import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Measure;
import dev.sieve.bench.sql.Suite;
import dev.sieve.bench.sql.Workload;
import dev.sieve.data.Dataset;
import dev.sieve.data.GeneratedTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Joins of many tables, written in a shuffled order. */
final class ShapeSuites {
  private static final int DIMENSIONS = 16;
  private static final int ARMS = 4;
  private static final int MOST_TABLES = 60;

  private ShapeSuites() {}

  /**
   * The fact table is {@code t0}. Dimension {@code i} is {@code ti}, and its parent has {@code ki}.
   */
  static Suite snowflakes(int rows) {
    Map<String, GeneratedTable> tables = new LinkedHashMap<>();
    for (int i = 0; i <= DIMENSIONS; i++) {
      tables.put("t" + i, snowflakeTable(i, rows));
    }
    List<Workload> workloads = new ArrayList<>();
    for (int size = 5; size <= DIMENSIONS + 1; size += 3) {
      List<String> conditions = new ArrayList<>();
      for (int i = 1; i < size; i++) {
        conditions.add("t%d.k%d = t%d.id".formatted(parent(i), i, i));
        if (i % 3 == 1) {
          conditions.add("t%d.v < 50".formatted(i));
        }
      }
      workloads.add(new Workload(size + " tables", shuffled(size, conditions)));
    }
    return Suite.of("Snowflakes", new Dataset("snowflake-" + rows, tables), 20, workloads);
  }

  /** Four dimensions hang on the fact, two on each of those, and one on four of these. */
  private static int parent(int dimension) {
    return dimension <= ARMS
        ? 0
        : dimension <= 3 * ARMS ? (dimension - 1) % ARMS + 1 : dimension - 2 * ARMS;
  }

  private static int size(int table, int factRows) {
    return table == 0
        ? factRows
        : Math.max(25, size(parent(table), factRows) / (10 * (1 + (table - 1) % ARMS)));
  }

  private static GeneratedTable snowflakeTable(int table, int factRows) {
    int[] children = IntStream.rangeClosed(1, DIMENSIONS).filter(i -> parent(i) == table).toArray();
    return GeneratedTable.seeded(
        columns(IntStream.of(children)),
        size(table, factRows),
        (id, random) ->
            row(id, random, IntStream.of(children).map(i -> random.nextInt(size(i, factRows)))));
  }

  /** Every key column nearly always repeats the row's id, so that no shape multiplies rows. */
  static Suite planning() {
    Map<String, GeneratedTable> tables = new LinkedHashMap<>();
    for (int i = 0; i < MOST_TABLES; i++) {
      int size = 200 + 100 * (i * 7 % 19);
      tables.put(
          "t" + i,
          GeneratedTable.seeded(
              columns(IntStream.rangeClosed(0, DIMENSIONS)),
              size,
              (id, random) ->
                  row(
                      id,
                      random,
                      IntStream.rangeClosed(0, DIMENSIONS)
                          .map(k -> random.nextInt(500) == 0 ? random.nextInt(size) : id))));
    }
    Workload two = shape("chain", 2, i -> i - 1);
    List<Workload> workloads = new ArrayList<>();
    for (int size : new int[] {8, DIMENSIONS + 1}) {
      workloads.add(shape("star", size, i -> 0));
      workloads.add(shape("snowflake", size, ShapeSuites::parent));
      workloads.add(shape("chain", size, i -> i - 1));
      List<String> cycle = edges(size, i -> i - 1);
      cycle.add("t%d.k0 = t0.id".formatted(size - 1));
      workloads.add(new Workload("A cycle of " + size, shuffled(size, cycle)));
      List<String> clique = new ArrayList<>();
      for (int i = 0; i < size; i++) {
        for (int j = 0; j < i; j++) {
          clique.add("t%d.k%d = t%d.k%d".formatted(i, j, j, i));
        }
      }
      workloads.add(new Workload("A clique of " + size, shuffled(size, clique)));
    }
    workloads.add(shape("tree", MOST_TABLES, i -> (i - 1) / 3));
    workloads.replaceAll(workload -> workload.against(two));
    return Suite.of("Join shapes", new Dataset("shapes", tables), 20, workloads)
        .on(Contender.DUCKDB, Contender.ROWS, Contender.ARROW)
        .comparing()
        .measuring(Measure.PREPARE, "In two-table joins");
  }

  private static Workload shape(String name, int size, IntUnaryOperator parent) {
    return new Workload("A " + name + " of " + size, shuffled(size, edges(size, parent)));
  }

  private static List<String> edges(int size, IntUnaryOperator parent) {
    List<String> edges = new ArrayList<>();
    for (int i = 1; i < size; i++) {
      edges.add("t%d.k%d = t%d.id".formatted(parent.applyAsInt(i), i % (DIMENSIONS + 1), i));
    }
    return edges;
  }

  private static String columns(IntStream keys) {
    return "id INTEGER, v BIGINT"
        + keys.mapToObj(k -> ", k" + k + " INTEGER").collect(Collectors.joining());
  }

  private static Object[] row(int id, SplittableRandom random, IntStream keys) {
    return Stream.concat(Stream.<Object>of(id, random.nextLong(100)), keys.boxed()).toArray();
  }

  private static String shuffled(int size, List<String> conditions) {
    List<String> from =
        IntStream.range(0, size)
            .mapToObj(i -> "t" + i)
            .collect(Collectors.toCollection(ArrayList::new));
    List<String> where = new ArrayList<>(conditions);
    Random random = new Random(size);
    Collections.shuffle(from, random);
    Collections.shuffle(where, random);
    return "select count(*), sum(t0.v), sum(t%d.v) from %s where %s"
        .formatted(size - 1, String.join(", ", from), String.join(" and ", where));
  }
}
