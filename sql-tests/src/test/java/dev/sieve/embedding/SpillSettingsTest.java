package dev.sieve.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.profile.QueryProfile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.schema.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spilling as a host sees it: the folder, the limit, the figures and the errors. */
class SpillSettingsTest {
  private static final String JOIN =
      "select count(*), sum(a.v - b.v) from t a join t b on a.k = b.k";

  @TempDir Path folder;
  private final Numbers table = new Numbers(40_000).keyed(i -> i * 1_000_003);

  @ParameterizedTest
  @ValueSource(
      strings = {
        JOIN,
        "select count(*), sum(s - s) from (select k, sum(v) as s from t group by k)",
        "select count(*), 0 from (select k, v from t intersect select k, v from t)",
        "with w as (select k, sum(v) as s from t group by k) select count(*), sum(a.s - b.s) from w a join w b on a.k = b.k",
      })
  void rowsThatDoNotFitGoToDiskAndLeaveNoFile(String sql) throws Exception {
    try (Connection sieve = connect(folder, "")) {
      assertEquals("40000|0", Jdbc.value(sieve, sql));
      QueryProfile profile = Jdbc.profile(sieve, sql);
      assertTrue(profile.bytesSpilled() > 0, profile::toString);
      Jdbc.assertContains(profile.toString(), "bytes spilled = ");
    }
    try (Stream<Path> files = Files.list(folder)) {
      assertEquals(List.of(), files.toList());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select count(*), sum(a.v - b.v), max(b.s) from t a join t b on a.k = b.k and a.s <= b.s",
        "select count(a.s), count(b.s), sum(b.v) from t a full join t b on a.k = b.k + 1000003",
        "select count(*) from t a where s not in (select s from t b where b.k = a.k and b.v > 9)",
        "select a.v, b.s from t a left join t b on a.k = b.k where b.s is null or a.v + b.v < 50",
        "select sum(cast(w as integer) - v), max(typeof(w)), count(w) from (select v, lag(cast(v as variant)) over (order by k desc) as w from t)"
      })
  void twoThreadsThatSpillGiveTheAnswerOfOneThatDoesNot(String sql) throws SQLException {
    List<Object[]> rows = new ArrayList<>();
    for (int i = 0; i < 60_000; i++) {
      rows.add(new Object[] {i % 97 == 0 ? null : i * 1_000_003L, i, i % 13 == 0 ? null : "s" + i});
    }
    Map<String, Table> tables =
        Map.of(
            "T",
            ArrowTables.DEFAULT.inMemory(
                HeapTable.of("K BIGINT NULL, V INTEGER, S VARCHAR(9) NULL", rows)));
    try (Connection roomy = Jdbc.sieve("sieve.threads=1", tables);
        Connection tight = Jdbc.sieve("sieve.threads=2;sieve.memoryLimit=1m", tables)) {
      assertEquals(Jdbc.rows(roomy, sql), Jdbc.rows(tight, sql));
      assertTrue(Jdbc.profile(tight, sql).bytesSpilled() > 0);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 53200, sieve.memoryLimit", "20k, 53100, sieve.spillLimit"})
  void theLimitIsAnErrorThatLeavesTheConnectionUsable(String limit, String state, String setting)
      throws SQLException {
    try (Connection sieve = connect(folder, "sieve.spillLimit=" + limit)) {
      SQLException e = assertThrows(SQLException.class, () -> Jdbc.rows(sieve, JOIN));
      assertEquals(state, e.getSQLState());
      Jdbc.assertContains(e.getMessage(), setting);
      assertEquals(0, table.stillOpen());
      assertEquals("2", Jdbc.value(sieve, "select count(*) from t where v in (1, 2, -3)"));
    }
  }

  @Test
  void aFolderThatHasGoneIsNamed() throws Exception {
    Path gone = Files.createDirectory(folder.resolve("Spill Files"));
    try (Connection sieve = connect(gone, "")) {
      Files.delete(gone);
      SQLException e = assertThrows(SQLException.class, () -> Jdbc.rows(sieve, JOIN));
      assertEquals("58030", e.getSQLState());
      Jdbc.assertContains(e.getMessage(), gone.toString(), "sieve.spillDirectory");
      Files.createDirectory(gone);
      assertEquals("40000|0", Jdbc.value(sieve, JOIN));
    }
    Jdbc.assertContains(
        assertThrows(SQLException.class, () -> connect(folder.resolve("none"), "")).getMessage(),
        "none",
        "sieve.spillDirectory");
  }

  private Connection connect(Path directory, String settings) throws SQLException {
    return Jdbc.sieve(
        "sieve.memoryLimit=200k;sieve.spillDirectory=" + directory + ";" + settings,
        Map.of("T", table));
  }
}
