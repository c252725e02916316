package dev.sieve.cli;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchCommandTest {
  @TempDir Path folder;

  private final StringWriter out = new StringWriter();

  @Test
  void everySeededSuiteHasRightAnswers() {
    assertEquals(
        0,
        bench("sql", "snowflakes", "growth", "overhead", "--check", "-e", "rows,arrow"),
        out.toString());
    assertContains(
        out.toString(), "Groupings, Sieve, rows: 9 of 9", "Snowflakes, Sieve, Arrow: 5 of 5");
  }

  @Test
  void aTenthOfTheMemoryMakesAJoinSpill() {
    assertEquals(
        0,
        bench("spill", "-q", "^100.000", "-e", "arrow_spilled", "--check", "--explain"),
        out.toString());
    assertContains(out.toString(), "layout = spilled");
  }

  @Test
  void timesThePickedQueriesAndWritesTheTables() throws IOException {
    assertEquals(
        0,
        bench(
            "lists",
            "-q",
            "decimal",
            "-e",
            "duckdb,arrow",
            "-s",
            "0.5",
            "--explain",
            "--output",
            folder.toString()));
    String tables = Files.readString(folder.resolve("performance.md"));
    assertContains(
        tables,
        "| Query | DuckDB | Sieve, Arrow | Arrow against DuckDB |",
        "| 64 DECIMALs",
        "| Lists | Sieve, Arrow |");
    assertFalse(tables.contains("VARCHARs"), tables);
    assertContains(out.toString(), "price in (", "Total: rows = 1");
  }

  private int bench(String... args) {
    String[] first = {"bench", "--scale=0.001", "--cache=" + folder};
    return SieveCommand.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(out))
        .execute(ObjectArrays.concat(first, args, String.class));
  }
}
