package dev.sieve.cache;

import static dev.sieve.embedding.Jdbc.assertContains;
import static dev.sieve.embedding.Jdbc.rows;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.Sieve;
import dev.sieve.profile.NodeProfile;
import dev.sieve.profile.SieveMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import javax.management.JMX;
import javax.management.ObjectName;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What those who run a host see of planning, the cache and the queries under way. */
class OperatorViewTest {
  private static final int[] MANY = IntStream.range(0, 100_000).map(i -> i * 7919).toArray();

  private final Client client = new Client("").with("T", PlanCacheTest.numbers(1, 2, 3));

  OperatorViewTest() throws SQLException {}

  @AfterEach
  void close() throws SQLException {
    client.close();
  }

  @Test
  void planningTimeIsReportedOnce() throws SQLException {
    try (PreparedStatement statement = client.connection.prepareStatement("select * from t")) {
      statement.executeQuery().close();
      assertFalse(client.last().planningTime().isZero());
      statement.executeQuery().close();
      assertEquals(Duration.ZERO, client.last().planningTime());
    }
  }

  @Test
  void aListenerHearsOfStatementsThatFailToPlan() {
    for (String sql : List.of("select nothing from t", "selct 1")) {
      assertThrows(SQLException.class, () -> client.connection.prepareStatement(sql));
      assertEquals(sql, client.last().sql());
      assertNotNull(client.last().failure());
      assertEquals(NodeProfile.NONE, client.last().plan());
    }
  }

  @Test
  void theBeanShowsTheCacheTheBudgetAndTheQueries() throws Exception {
    SieveMXBean bean =
        JMX.newMXBeanProxy(
            ManagementFactory.getPlatformMBeanServer(),
            new ObjectName(SieveMXBean.NAME),
            SieveMXBean.class);
    long hits = bean.getPlanCacheHits();
    long misses = bean.getPlanCacheMisses();
    client.plans("select max(x) from t", "3");
    client.hits("select max(x) from t", "3");
    assertEquals(hits + 1, bean.getPlanCacheHits());
    assertEquals(misses + 1, bean.getPlanCacheMisses());
    assertTrue(bean.getCachedPlans() > 0 && bean.getPlanCacheBytes() > 0);

    String sql = "select a.x from many a join many b on a.x = b.x";
    long spilled = bean.getBytesSpilled();
    try (Client small =
            new Client("sieve.memoryLimit=1m").with("MANY", PlanCacheTest.numbers(MANY));
        Statement statement = small.connection.createStatement()) {
      statement.executeQuery(sql);
      assertContains(bean.getRunningQueries().toString(), " bytes: " + sql);
      assertTrue(bean.getMemoryUsed() > 0 && bean.getMemoryUsed() < bean.getMemoryLimit());
      assertTrue(bean.getBytesSpilled() > spilled);
    }
    assertFalse(bean.getRunningQueries().toString().contains(sql));
  }

  @Test
  void explainAnalyzeFitsATerminalAndNamesColumns() throws SQLException {
    String text =
        rows(
                client.connection,
                "explain analyze select a.x as first_of_them, sum(b.x * 2) as total,"
                    + " max('$0' || cast(b.x as varchar) || '"
                    + "long".repeat(50)
                    + "') as text from t a join t b on a.x = b.x + 1 group by a.x order by total limit 2")
            .get(0);
    assertEquals(List.of(), text.lines().filter(line -> line.length() > 80).toList());
    assertContains(text, "'$0'", "planning = ");
    assertFalse(text.replace("'$0'", "").matches("(?s).*\\$t?\\d.*"), text);
  }

  @Test
  void theMetadataNamesSievesVersion() throws Exception {
    try (Connection calcite = DriverManager.getConnection("jdbc:calcite:");
        Connection wrapped = Sieve.wrap(calcite)) {
      for (Connection connection : List.of(client.connection, wrapped)) {
        DatabaseMetaData metadata = connection.getMetaData();
        assertEquals("Sieve JDBC Driver", metadata.getDriverName());
        assertContains(
            Files.readString(Path.of("..", "pom.xml")),
            "sieve-parent</artifactId>\n  <version>" + metadata.getDriverVersion() + "<");
        assertEquals("Calcite", metadata.getDatabaseProductName());
      }
    }
  }
}
