package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.Driver;
import dev.sieve.Sieve;
import dev.sieve.SieveConfig;
import dev.sieve.jdbc.SieveConnection;
import dev.sieve.profile.QueryProfile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.CalciteMetaImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.server.CalciteServerStatement;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.tools.RelRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlline.SqlLine;

/** What a host keeps when it changes only the prefix of its URL, or wraps its connection. */
class DriverTest {
  private static final String STAFFED =
      "select name from dept where deptno in (select deptno from emp)";
  private static final List<String> STAFFED_ROWS = List.of("Legal", "Sales");

  @TempDir Path folder;

  @Test
  void theDriverRegistersItselfAndLeavesCalcitesUrlsAlone() throws SQLException {
    assertTrue(
        ServiceLoader.load(java.sql.Driver.class).stream().anyMatch(p -> p.type() == Driver.class));
    assertNull(new Driver().connect("jdbc:calcite:", new Properties()));
    try (Connection stock = Jdbc.stock(Company.TABLES)) {
      assertFalse(Jdbc.plan(stock, STAFFED).contains("Sieve"));
    }
  }

  @Test
  void calcitesPropertiesApply() throws SQLException {
    String url =
        "jdbc:sieve:LEX=MYSQL;fun=oracle;conformance=ORACLE_12;schema=CO;schemaFactory="
            + Company.class.getName();
    try (Connection connection = DriverManager.getConnection(url)) {
      assertEquals("x", Jdbc.value(connection, "select nvl(`name`, 'x') from Emp where id = 6"));
      assertEquals("1", Jdbc.value(connection, "select count(*) from dual"));
      assertEquals(url, connection.getMetaData().getURL());
      assertEquals(2, Jdbc.rows(connection.getMetaData().getTables(null, "CO", "%", null)).size());
      assertEquals(
          "6",
          Jdbc.value(
              connection, "select count(*) from metadata.`COLUMNS` where tableSchem = 'CO'"));
    }
  }

  @Test
  void jdbcObjectsLeadToEachOtherAndToCalcites() throws SQLException {
    try (Connection connection = Jdbc.sieve("", Company.TABLES);
        Statement statement = connection.createStatement()) {
      assertSame(connection, connection.unwrap(CalciteConnection.class));
      assertSame(connection, statement.getConnection());
      assertTrue(Set.of(connection, statement).contains(statement));
      assertTrue(connection.isWrapperFor(SieveConnection.class));
      assertNotNull(statement.unwrap(CalciteServerStatement.class));
      assertNotNull(
          CalciteMetaImpl.create((CalciteConnection) connection.unwrap(AvaticaConnection.class)));
    }
  }

  @Test
  void arraysReadAsInCalcite() throws SQLException {
    List<List<String>> elements = new ArrayList<>();
    for (Connection connection : List.of(Jdbc.stock(Map.of()), Jdbc.sieve("", Map.of()))) {
      try (connection;
          ResultSet result = connection.createStatement().executeQuery("values array[7, 8]")) {
        assertTrue(result.next());
        elements.add(Jdbc.rows(result.getArray(1).getResultSet()));
      }
    }
    assertEquals(2, elements.get(0).size());
    assertEquals(elements.get(0), elements.get(1));
  }

  @Test
  void anUnsignedValueIsNullOnlyIfItIsNull() throws SQLException {
    String sql = "values (cast(null as integer unsigned), cast(5 as integer unsigned))";
    try (Connection connection = Jdbc.sieve("", Map.of());
        ResultSet result = connection.createStatement().executeQuery(sql)) {
      assertTrue(result.next());
      assertNull(result.getObject(1));
      assertEquals("5", String.valueOf(result.getObject(2)));
      assertFalse(result.wasNull());
    }
  }

  @Test
  void viewsOfAModelRunOnSieve() throws Exception {
    String view =
        ", \"tables\": [{\"name\": \"V\", \"type\": \"view\", \"sql\": \"%s and floor_no in (1, 2, 7)\"}]";
    try (Connection connection =
        DriverManager.getConnection(
            "jdbc:sieve:model=" + Company.model(folder, view.formatted(STAFFED)))) {
      assertEquals(STAFFED_ROWS, Jdbc.rows(connection, "select * from v"));
      assertContains(Jdbc.plan(connection, "select * from v"), "SieveHashJoin", "SieveFilter");
    }
  }

  @Test
  void sqllineWorks() throws Exception {
    String[] arguments = {
      "-u",
      "jdbc:sieve:model=" + Company.model(folder, ""),
      "-n",
      "",
      "-p",
      "",
      "--outputformat=csv",
      "--historyfile=" + folder.resolve("history"),
      "-e",
      STAFFED,
      "-e",
      "explain analyze " + STAFFED,
      "-e",
      "!tables"
    };
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    SqlLine sqlline = new SqlLine();
    sqlline.setOutputStream(output);
    sqlline.setErrorStream(output);
    SqlLine.Status status = sqlline.begin(arguments, new ByteArrayInputStream(new byte[0]), false);
    assertContains(output.toString(UTF_8), "'Legal'", "SieveHashJoin", "rows out = 2", "'EMP'");
    assertEquals(SqlLine.Status.OK, status);
  }

  @Test
  void wrapSharesSchemasAndLeavesTheConnectionAsItWas() throws Exception {
    String url = "jdbc:calcite:lex=MYSQL;sieve.threads=2;model=" + Company.model(folder, "");
    try (Connection connection = DriverManager.getConnection(url)) {
      CalciteConnection stock = connection.unwrap(CalciteConnection.class);
      requireNonNull(stock.getRootSchema().subSchemas().get("CO")).add("EARLY", new Numbers(1));
      try (CalciteConnection sieve = Sieve.wrap(connection)) {
        stock.getRootSchema().add("LATE", new Numbers(2));
        assertEquals("2", Jdbc.value(sieve, "select count(*) from `early`, late"));
        assertEquals(STAFFED_ROWS, Jdbc.rows(sieve, STAFFED));
        assertContains(Jdbc.plan(sieve, STAFFED), "SieveHashJoin");
        assertSame(stock.getTypeFactory(), sieve.getTypeFactory());
        assertEquals(2, sieve.unwrap(SieveConnection.class).config().settings().threads());
        assertFalse(Jdbc.plan(stock, STAFFED).contains("Sieve"));
        sieve.setSchema("metadata");
      }
      assertEquals(STAFFED_ROWS, Jdbc.rows(stock, STAFFED));
    }
  }

  @Test
  void wrapTakesSettingsOfItsOwn() throws SQLException {
    try (Connection stock = Jdbc.stock(Company.TABLES);
        Connection off = Sieve.wrap(stock, SieveConfig.defaults().with("sieve.joins", false));
        Connection again = Sieve.wrap(off)) {
      assertEquals(Jdbc.plan(stock, STAFFED), Jdbc.plan(again, STAFFED));
    }
  }

  @Test
  void wrapRefusesWhatItCannotUse() throws SQLException {
    try (Connection other = DriverManager.getConnection("jdbc:hsqldb:mem:wrap;shutdown=true");
        Connection misspelt = DriverManager.getConnection("jdbc:calcite:sieve.join=false")) {
      assertContains(
          assertThrows(SQLException.class, () -> Sieve.wrap(other)).getMessage(),
          "CalciteConnection");
      assertContains(
          assertThrows(SQLException.class, () -> Sieve.wrap(misspelt)).getMessage(), "sieve.join.");
    }
  }

  @Test
  void aRelRunnerTakesLogicalAndPhysicalPlans() throws Exception {
    Host host = new Host(Company.TABLES);
    try (Connection connection = Jdbc.sieve("", Company.TABLES)) {
      List<QueryProfile> profiles = new ArrayList<>();
      connection.unwrap(SieveConnection.class).addListener(profiles::add);
      for (RelNode plan :
          List.of(host.plan(STAFFED, Programs.sequence()), host.plan(STAFFED, Sieve.program()))) {
        try (PreparedStatement statement =
            connection.unwrap(RelRunner.class).prepareStatement(plan)) {
          assertEquals(STAFFED_ROWS, Jdbc.rows(statement.executeQuery()));
          assertEquals(2, Jdbc.figures(profiles.remove(0), "SieveHashJoin").rowsOut());
        }
      }
    }
  }
}
