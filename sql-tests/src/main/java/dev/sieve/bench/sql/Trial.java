package dev.sieve.bench.sql;

import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Prepared queries on several engines, with their answers checked, ready to be timed. */
final class Trial implements AutoCloseable {
  /** An engine gets this long per query and round, and at least one run. */
  private static final long ROUND_NANOS = 60_000_000;

  /** A query that takes longer is steady enough to be timed only once. */
  private static final double SLOW_MILLIS = 1000;

  private static final long QUIET_COMPILER_MILLIS = 30;

  private static final double TOLERANCE = 1e-9;

  private final Suite suite;
  private final Consumer<String> progress;
  private final List<Connection> connections = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();
  private final Map<Workload, List<List<Object>>> answers = new HashMap<>();
  private final Path directory;

  private record Entry(
      Workload workload, Engine engine, PreparedStatement statement, List<Double> millis) {}

  Trial(Suite suite, Consumer<String> progress) throws IOException {
    this.suite = suite;
    this.progress = progress;
    this.directory = Files.createTempDirectory("sieve-bench");
  }

  /**
   * Prepares the queries on an engine, runs each once, and compares its answer with the first
   * engine's.
   */
  void enter(Engine engine, Predicate<Workload> runs) throws SQLException, IOException {
    progress.accept(suite.name() + ": first run on " + engine.label());
    Connection connection =
        engine.readsArrow()
            ? engine.open(suite.tables(), directory.resolve("arrow"))
            : engine.open(suite.tables());
    connections.add(connection);
    for (Workload workload : suite.workloads().stream().filter(runs).toList()) {
      Entry entry =
          new Entry(
              workload, engine, engine.prepare(connection, workload.sql()), new ArrayList<>());
      check(entry, run(entry));
      entries.add(entry);
    }
  }

  /** Times the engines in turns, so that a slow spell of the machine hits them all alike. */
  Timings time(int rounds) throws SQLException {
    Map<Workload, Map<Engine, Double>> medians = new HashMap<>();
    for (Workload workload : suite.workloads()) {
      progress.accept(suite.name() + ": timing " + workload.name());
      List<Entry> rivals =
          entries.stream().filter(entry -> entry.workload().equals(workload)).toList();
      warmUp(rivals, rounds);
      for (int round = 0; round < rounds; round++) {
        for (Entry entry : rivals) {
          timeRound(entry, true);
        }
      }
      for (Entry entry : rivals) {
        medians
            .computeIfAbsent(workload, key -> new EnumMap<>(Engine.class))
            .put(entry.engine(), Quantiles.median().compute(entry.millis()));
      }
    }
    return new Timings(suite.name(), suite.workloads(), medians);
  }

  @Override
  public void close() throws SQLException, IOException {
    for (Connection connection : connections) {
      connection.close();
    }
    MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  /** Runs rounds that do not count until the JIT compiler, which takes a core, falls quiet. */
  private void warmUp(List<Entry> rivals, int maxRounds) throws SQLException {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    for (int round = 0; round < maxRounds; round++) {
      long before = compiler.getTotalCompilationTime();
      for (Entry entry : rivals) {
        timeRound(entry, false);
      }
      if (compiler.getTotalCompilationTime() - before < QUIET_COMPILER_MILLIS) {
        return;
      }
    }
  }

  private void timeRound(Entry entry, boolean counts) throws SQLException {
    if (!entry.millis().isEmpty() && entry.millis().get(0) > SLOW_MILLIS) {
      return;
    }
    long roundStart = System.nanoTime();
    do {
      long start = System.nanoTime();
      List<List<Object>> answer = run(entry);
      double millis = (System.nanoTime() - start) / 1e6;
      check(entry, answer);
      if (counts || millis > SLOW_MILLIS) {
        entry.millis().add(millis);
      }
    } while (System.nanoTime() - roundStart < ROUND_NANOS);
  }

  private static List<List<Object>> run(Entry entry) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    try (ResultSet results = entry.statement().executeQuery()) {
      int width = results.getMetaData().getColumnCount();
      while (results.next()) {
        List<Object> row = new ArrayList<>(width);
        for (int column = 1; column <= width; column++) {
          Object value = results.getObject(column);
          row.add(value instanceof Number ? value : String.valueOf(value));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  /** Every query of the benchmark returns one row, or orders its rows. */
  private void check(Entry entry, List<List<Object>> answer) throws SQLException {
    List<List<Object>> expected = answers.computeIfAbsent(entry.workload(), key -> answer);
    boolean same =
        expected.size() == answer.size()
            && Streams.zip(
                    expected.stream().flatMap(List::stream),
                    answer.stream().flatMap(List::stream),
                    Trial::agree)
                .allMatch(Boolean::booleanValue);
    if (!same) {
      throw new SQLException(
          entry.engine().label()
              + " gives a different answer to \""
              + entry.workload().name()
              + "\" than "
              + entries.get(0).engine().label());
    }
  }

  /** Integers must be equal. Sums of doubles depend on the order of their terms. */
  private static boolean agree(Object a, Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      double allowed =
          a instanceof Double || b instanceof Double ? TOLERANCE * Math.abs(x.doubleValue()) : 0;
      return Math.abs(x.doubleValue() - y.doubleValue()) <= allowed;
    }
    return a.equals(b);
  }
}
