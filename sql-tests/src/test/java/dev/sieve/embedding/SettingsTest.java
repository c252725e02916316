package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.SieveConfig;
import dev.sieve.jdbc.SieveConnection;
import dev.sieve.profile.NodeFigures;
import dev.sieve.runtime.Settings;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final Map<String, Numbers> TABLES =
      Map.of("A", new Numbers(1000).keyed(i -> i * 101), "B", new Numbers(50_000));
  private static final String LIST = "select v from b where k in (1, 5, 9, 200)";
  private static final String JOIN = "select a.v, b.v from a join b on a.k = b.k";

  @Test
  void theUrlBeatsPropertiesWhichBeatSystemProperties() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("sieve.batchSize", "20");
    properties.setProperty("sieve.threads", "2");
    System.setProperty("sieve.threads", "1");
    System.setProperty("sieve.prefilter.window", "777");
    try {
      Settings settings = config("SIEVE.BATCHSIZE=30", properties).settings();
      assertEquals(30, settings.batchSize());
      assertEquals(2, settings.threads());
      assertEquals(777, settings.prefilter().window());
    } finally {
      System.clearProperty("sieve.threads");
      System.clearProperty("sieve.prefilter.window");
    }
  }

  @Test
  void propertiesMayHoldObjectsAndDefaults() throws SQLException {
    Properties defaults = new Properties();
    defaults.setProperty("sieve.lists", " False ");
    Properties properties = new Properties(defaults);
    properties.put("sieve.enabled", false);
    properties.put("sieve.threads", 3);
    SieveConfig config = config("", properties);
    assertFalse(config.enabled());
    assertFalse(config.lists());
    assertEquals(3, config.settings().threads());
  }

  @ParameterizedTest
  @CsvSource({
    "64m, 67108864",
    "64M, 67108864",
    "64 MiB, 67108864",
    "64mb, 67108864",
    "512k, 524288",
    "1.5g, 1610612736",
    "1000, 1000",
    "auto, 9223372036854775807"
  })
  void memoryLimitTakesUnits(String text, long bytes) throws SQLException {
    assertEquals(
        bytes, config("sieve.memoryLimit=" + text, new Properties()).settings().memoryLimit());
  }

  @ParameterizedTest
  @CsvSource({
    "sieve.enabled, yes, true or false",
    "sieve.lists, '', true or false",
    "sieve.threads, 0, from 1 to 256",
    "sieve.threads, 1000000, from 1 to 256",
    "sieve.threads, two, whole number",
    "sieve.batchSize, 8193, from 1 to 8192",
    "sieve.memoryLimit, lots, 64m",
    "sieve.memoryLimit, -1, 64m",
    "sieve.memoryLimit, 0, positive",
    "sieve.memoryLimit, 99999999999t, 64m",
    "sieve.strategy, fastest, byte_index",
    "sieve.prefilter.minPrunedRatio, NaN, from 0 to 1",
    "sieve.prefilter.minPrunedRatio, 1.5, from 0 to 1",
    "sieve.prefilter.maxSpan, -5, from 1 to",
    "sieve.memorylimt, 64m, sieve.memoryLimit",
    "Sieve.Enable, true, sieve.enabled"
  })
  void aBadNameOrValueIsRefused(String name, String value, String allowed) {
    SQLException e =
        assertThrows(SQLException.class, () -> config(name + "=" + value, new Properties()));
    assertContains(e.getMessage(), name, allowed);
  }

  @Test
  void aMisspeltSystemPropertyIsRefused() {
    System.setProperty("sieve.thread", "2");
    try {
      SQLException e = assertThrows(SQLException.class, () -> config("", new Properties()));
      assertContains(e.getMessage(), "system property sieve.thread.", "sieve.threads");
    } finally {
      System.clearProperty("sieve.thread");
    }
  }

  @Test
  void twoSpellingsThatDisagreeAreRefused() {
    SQLException e =
        assertThrows(
            SQLException.class,
            () -> config("sieve.joins=true;SIEVE.JOINS=false", new Properties()));
    assertContains(e.getMessage(), "sieve.joins is given twice");
  }

  @Test
  void aConfigIsImmutable() {
    Properties properties = new Properties();
    SieveConfig config = SieveConfig.of(properties);
    properties.setProperty("sieve.joins", "false");
    assertFalse(config.with("sieve.joins", false).joins());
    assertTrue(config.joins());
    assertEquals(config.with("sieve.memoryLimit", "1k"), config.with("sieve.memoryLimit", 1024));
    assertNotEquals(config, config.with("sieve.strategy", "one_probe"));
  }

  @Test
  void theDriverListsTheSettingsBesideCalcites() throws SQLException {
    String url = "jdbc:sieve:sieve.threads=2";
    List<String> listed =
        Arrays.stream(DriverManager.getDriver(url).getPropertyInfo(url, new Properties()))
            .map(property -> property.name + "=" + property.value)
            .toList();
    assertTrue(listed.containsAll(List.of("sieve.threads=2", "sieve.joins=true", "MODEL=null")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        LIST,
        JOIN,
        "select v from a where k not in (select k from b)",
        "select k in (1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,0.5) from a",
        "select v from a where exists (select 1 from b where b.k = a.k) or v = 3 limit 5"
      })
  void disabledGivesStocksExactPlan(String sql) throws SQLException {
    try (Connection stock = Jdbc.stock(TABLES);
        Connection off = Jdbc.sieve("sieve.enabled=false", TABLES);
        Connection on = Jdbc.sieve("", TABLES)) {
      assertEquals(Jdbc.plan(stock, sql), Jdbc.plan(off, sql));
      assertContains(Jdbc.plan(on, sql), "Sieve");
    }
  }

  @Test
  void listsAndJoinsEachHaveASwitch() throws SQLException {
    try (Connection stock = Jdbc.stock(TABLES);
        Connection noLists = Jdbc.sieve("sieve.lists=false", TABLES);
        Connection noJoins = Jdbc.sieve("sieve.joins=false", TABLES)) {
      assertEquals(Jdbc.plan(stock, LIST), Jdbc.plan(noLists, LIST));
      assertContains(Jdbc.plan(noLists, JOIN), "SieveHashJoin");
      assertEquals(Jdbc.plan(stock, JOIN), Jdbc.plan(noJoins, JOIN));
      assertContains(Jdbc.plan(noJoins, LIST), "SieveFilter");
    }
  }

  @ParameterizedTest
  @CsvSource({"'', 1", "sieve.prefilter=false, 0", "sieve.prefilter.maxSpan=1000, 0"})
  void thePrefilterHasASwitch(String properties, long built) throws SQLException {
    try (Connection connection = Jdbc.sieve(properties, TABLES)) {
      NodeFigures join = Jdbc.figures(Jdbc.profile(connection, JOIN), "SieveHashJoin");
      assertEquals(built, requireNonNull(join.join()).prefiltersBuilt());
      assertEquals(496, join.rowsOut());
    }
  }

  private static SieveConfig config(String url, Properties properties) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sieve:" + url, properties)) {
      return connection.unwrap(SieveConnection.class).config();
    }
  }
}
