package dev.sieve.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.ObjectArrays;
import dev.sieve.data.DataCache;
import dev.sieve.tpch.TpchTables;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the command in this JVM, and its engines in theirs. */
public class CompareCommandTest {
  private static final String MODEL =
      """
      {version: '1.0', defaultSchema: 'S', schemas: [{name: 'S',
        tables: [{name: 'T', type: 'view', sql: 'SELECT * FROM (VALUES 1, 2, 3) AS t(id)'}],
        functions: [{className: '%s', methodName: '*'}]}]}
      """;

  @TempDir Path folder;

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  /** A user's functions, which behave as the queries of these tests need. */
  public static final class Functions {
    private Functions() {}

    public static long pid(int id) {
      System.out.println("An adapter may print");
      return ProcessHandle.current().pid() + id;
    }

    public static int hang(int id) {
      while (true) {
        LockSupport.park(id);
      }
    }
  }

  @Test
  void comparesAUsersWorkload() throws IOException {
    String sql =
        """
        SELECT a.id FROM t AS a JOIN t AS b ON a.id = b.id + 1 ORDER BY a.id DESC;
        SELECT `id` FROM t WHERE id IN (SELECT id FROM t) LIMIT 1
        """;
    assertEquals(0, compare(sql, "--plans", "-P", "lex=MYSQL", "-P", "sieve.threads=2"), all());
    assertPrinted("q.sql:1 +2 .*\\dx +[1-9] +agrees");
    assertPrinted("q.sql:1 on stock:\\R +Enumerable");
    assertPrinted("SieveHashJoin");
    assertPrinted("2 agree, 0 differ, 0 unchecked, 0 failed");
  }

  @Test
  void failsWhenAnswersDiffer() throws IOException {
    assertEquals(1, compare("SELECT \"pid\"(id) FROM t"), all());
    assertPrinted("q.sql:1 .* DIFFERS");
    assertPrinted("Sieve has an extra \\(\\d+\\); stock has an extra \\(\\d+\\)");
  }

  @Test
  void goesOnAfterAnErrorAndATimeOut() throws IOException {
    String sql = "SELECT nope FROM t;\nSELECT \"hang\"(id) FROM t;\nSELECT id FROM t";
    List<ProcessHandle> before = ProcessHandle.current().children().toList();
    assertEquals(1, compare(sql, "--timeout", "3"), all());
    assertPrinted("q.sql:1: Sieve: .*Column 'NOPE' not found");
    assertPrinted("q.sql:2 .* timeout .* timeout .* FAILED");
    assertPrinted("q.sql:2: stock: still running after 3 s");
    assertPrinted("q.sql:3 .* agrees");
    assertTrue(ProcessHandle.current().children().allMatch(before::contains));
  }

  @Test
  void refusesAChangeBeforeAnythingRuns() throws IOException {
    assertEquals(2, compare("SELECT id FROM t;\nDELETE FROM t"));
    assertEquals(
        "sieve: %s:2: only queries are run, and this statement is DELETE"
            .formatted(folder.resolve("q.sql")),
        all().strip());
  }

  @Test
  void namesAClassThatTheModelLacks() throws IOException {
    Path model = Files.writeString(folder.resolve("m.json"), MODEL.formatted("com.example.Gone"));
    Path queries = Files.writeString(folder.resolve("q.sql"), "VALUES 1");
    assertEquals(2, sieve("compare", "--model", model.toString(), queries.toString()));
    assertTrue(all().contains("'com.example.Gone' not found") && !all().contains("\tat "), all());
  }

  @Test
  void runsAUsersQueriesOnAFolder() throws IOException {
    Path data = DataCache.in(folder, line -> {}).parquetFolder(TpchTables.dataset(0.001));
    Path queries =
        Files.writeString(
            folder.resolve("q.sql"),
            "select n_regionkey, count(*) from nation where 1 != 2 group by 1");
    assertEquals(0, sieve("compare", "--runs=1", data.toString(), queries.toString()), all());
    assertPrinted("q.sql:1 +5 .* agrees");
    assertEquals(2, sieve("compare", "--parquet", data.toString(), queries.toString()));
    assertTrue(all().contains("--parquet is for the TPC data"), all());
  }

  @Test
  void runsTpchOnArrowFiles() {
    assertEquals(
        0,
        sieve(
            "compare",
            "--cache=" + folder,
            "--timeout=60",
            "--arrow",
            "--scale=0.001",
            "-q=3",
            "--runs=1",
            "--plans"));
    assertPrinted("SieveArrowScan");
    assertPrinted("Q3 +[1-9].* agrees");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "compare --scale 0                | --scale must be 0.001 or more",
        "compare --scale NaN              | --scale must be 0.001 or more",
        "compare --scale 100000           | does not fit in the heap",
        "compare --tpcds -q 100 | queries 1 to 99",
        "compare --tpcds --model pom.xml | cannot go with --model",
        "bench nothing | sieve bench --help",
        "bench lists -q nothing | no query matches",
        "bench lists -q ( | Unclosed group",
        "bench lists --scale 0 | --scale must be",
        "bench lists -s -1 | --seconds must be",
        "compare -q 23                     | queries 1 to 22",
        "compare --timeout 0              | --timeout must be",
        "compare --runs 0                 | --runs must be",
        "compare missing.sql              | missing.sql: no such file",
        "compare --model missing.json q   | missing.json: no such model file",
        "compare --model pom.xml          | needs a file of queries",
        "compare --model pom.xml --arrow  | cannot go with --model",
        "compare --bogus                  | sieve compare --help",
        "shell missing                    | missing: no such folder",
        "shell --model pom.xml            | bad JSON or YAML at line 1",
        "shell .                          | has no Parquet or Arrow files",
        "shell --scale 0.001 -P sieve.thread=2 | sieve.thread",
      })
  void explainsMisuse(String args, String message) {
    assertEquals(2, sieve(args.split(" ")));
    assertTrue(all().contains(message) && !all().contains("\tat "), all());
  }

  @ParameterizedTest
  @ValueSource(strings = {"--help", "compare --help", "shell -h", "bench -h"})
  void hasHelp(String args) {
    assertEquals(0, sieve(args.split(" ")));
    assertPrinted("(?s)^Usage: sieve.*SIEVE_CLASSPATH");
  }

  private int compare(String sql, String... options) throws IOException {
    Path model = folder.resolve("model.json");
    Files.writeString(model, MODEL.formatted(Functions.class.getName()));
    Path queries = Files.writeString(folder.resolve("q.sql"), sql);
    String[] args = {"compare", "--runs=2", "--model", model.toString(), queries.toString()};
    return sieve(ObjectArrays.concat(args, options, String.class));
  }

  private int sieve(String... args) {
    return SieveCommand.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(args);
  }

  private void assertPrinted(String pattern) {
    assertTrue(Pattern.compile(pattern).matcher(out.toString()).find(), all());
  }

  private String all() {
    return err.toString() + out;
  }
}
