package dev.sieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.ArrowTables;
import dev.sieve.data.DuckDbTables;
import dev.sieve.data.HeapTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pipes statements to the shell, in a JVM that stands in the user's folder. */
class ShellCommandTest {
  @TempDir Path folder;

  private record Exit(int code, String output) {}

  @Test
  void opensTpch() throws Exception {
    String input =
        """
        explain plan for select n_name from nation join region on n_regionkey = r_regionkey;
        select n_name from nation where n_nationkey = 7\
        """;
    Exit exit = shell(input, "--scale=0.001");
    assertEquals(0, exit.code(), exit.output());
    assertTrue(exit.output().contains("| GERMANY |"), exit.output());
    assertTrue(exit.output().contains("[[tpch, region]]"), exit.output());
    assertFalse(exit.output().contains("-".repeat(100)), exit.output());
  }

  @Test
  void opensAFolderOfArrowFiles() throws Exception {
    HeapTable table =
        HeapTable.of(
            types -> types.builder().add("id", SqlTypeName.INTEGER).build(),
            List.of(new Object[] {41}, new Object[] {1}));
    ArrowTables.DEFAULT.writeAll(Map.of("events", table), folder.resolve("my; data"));
    Exit exit = shell("\uFEFFselect sum(id) as n\r\nfrom EVENTS;\r\n", "my; data");
    assertEquals(0, exit.code(), exit.output());
    assertTrue(exit.output().contains("| 42 |"), exit.output());
  }

  @Test
  void takesAnAnalystsSqlOnParquetAndNamesWhatItSkips() throws Exception {
    Path data = Files.createDirectory(folder.resolve("data"));
    try (Connection duck = DuckDbTables.open(Map.of())) {
      DuckDbTables.writeParquet(
          duck,
          "SELECT 'Kind' AS kind, 2000000000 AS n, i % 2 AS part FROM range(3) t(i)",
          data.resolve("events"),
          "PARTITION_BY (part)");
    }
    Files.writeString(data.resolve("more.csv"), "id\n1");
    String sql =
        "select kind, lower(kind) as k, sum(n) from events where kind ilike 'k%' and part != 7"
            + " group by 1, k";
    Exit exit = shell(sql, "data");
    assertEquals(0, exit.code(), exit.output());
    for (String part : List.of("| 6000000000 |", "not Parquet: more.csv", "file adapter")) {
      assertTrue(exit.output().contains(part), exit.output());
    }
  }

  @Test
  void namesADamagedFile() throws Exception {
    Path file = Files.createDirectory(folder.resolve("data")).resolve("events.parquet");
    try (Connection duck = DuckDbTables.open(Map.of())) {
      DuckDbTables.writeParquet(duck, "SELECT i FROM range(1000) t(i)", file, "COMPRESSION gzip");
    }
    byte[] bytes = Files.readAllBytes(file);
    bytes[100] ^= 1;
    Files.write(file, bytes);
    Exit exit = shell("select sum(i) from events;", "data");
    assertEquals(1, exit.code(), exit.output());
    assertTrue(exit.output().contains("events.parquet: it is truncated or damaged"), exit.output());
  }

  @Test
  void opensAModelAndGoesOnAfterAnError() throws Exception {
    Files.writeString(
        folder.resolve("model.json"),
        """
        {version: '1.0', defaultSchema: 'S', schemas: [{name: 'S',
          tables: [{name: 'T', type: 'view', sql: 'SELECT 42 AS n'}]}]}
        """);
    Exit exit = shell("select * from nope;\nselect * from t;", "--model=model.json");
    assertEquals(1, exit.code(), exit.output());
    assertTrue(exit.output().contains("'NOPE' not found"), exit.output());
    assertTrue(exit.output().contains("| 42 |"), exit.output());
    assertFalse(exit.output().contains("\tat "), exit.output());
  }

  private Exit shell(String input, String argument) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + folder,
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                SieveCommand.class.getName(),
                "shell",
                argument)
            .directory(folder.toFile())
            .redirectInput(Files.writeString(folder.resolve("input.sql"), input).toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Exit(process.waitFor(), output);
  }
}
