package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Iterables;
import dev.sieve.Driver;
import dev.sieve.jdbc.SieveConnection;
import dev.sieve.jdbc.SievePrepare;
import dev.sieve.profile.QueryProfile;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Supplier;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Handler;
import org.apache.calcite.avatica.HandlerImpl;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A host of Solr's shape: it extends the driver, for its own URL and schemas, and sends SQL. */
class SubclassedDriverTest {
  private static final String URL = "jdbc:search:";
  private static final String QUERY = "select count(*) from big where k in (select k from small)";

  private final Numbers big = new Numbers(200_000);
  private final List<String> events = new ArrayList<>();

  private class SearchDriver extends Driver {
    @Override
    protected String getConnectStringPrefix() {
      return URL;
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
      Connection connection = super.connect(url, info);
      if (connection != null) {
        CalciteConnection calcite = (CalciteConnection) connection;
        SchemaPlus schema = calcite.getRootSchema().add("SEARCH", new AbstractSchema());
        schema.add("BIG", big);
        schema.add("SMALL", new Numbers(10));
        calcite.setSchema("SEARCH");
      }
      return connection;
    }

    @Override
    protected Handler createHandler() {
      return new HandlerImpl() {
        @Override
        public void onConnectionInit(AvaticaConnection connection) {
          events.add("open");
        }

        @Override
        public void onStatementExecute(AvaticaStatement statement, ResultSink sink) {
          events.add("execute");
        }

        @Override
        public void onConnectionClose(AvaticaConnection connection) {
          events.add("close");
        }
      };
    }
  }

  @Test
  void keepsItsUrlSchemasAndHandler() throws SQLException {
    assertFalse(new SearchDriver().acceptsURL("jdbc:sieve:"));
    try (Connection connection = new SearchDriver().connect(URL + "sieve.threads=2", null)) {
      assertEquals(2, connection.unwrap(SieveConnection.class).config().settings().threads());
      QueryProfile profile = Jdbc.profile(connection, QUERY);
      assertEquals(10, Jdbc.figures(profile, "SieveHashJoin").join().buildRows());
    }
    assertEquals(List.of("open", "execute", "close"), events);
  }

  @Test
  void cancels() throws SQLException {
    try (Connection connection = new SearchDriver().connect(URL, null);
        Statement statement = connection.createStatement()) {
      big.beforeRow(Cancels.atRow(5_000, statement));
      assertEquals(
          "57014",
          assertThrows(SQLException.class, () -> statement.executeQuery(QUERY)).getSQLState());
      assertEquals(0, big.stillOpen());
    }
  }

  @Test
  void keepsAPrepareStepThatExtendsSieves() throws SQLException {
    Driver driver =
        new SearchDriver() {
          @Override
          public CalcitePrepare createPrepare() {
            return new SievePrepare() {
              @Override
              protected SqlParser createParser(String sql, SqlParser.Config config) {
                return super.createParser(sql.replace("$wanted", "(1, 5, 9)"), config);
              }
            };
          }
        };
    try (Connection connection = driver.connect(URL, null)) {
      String sql = "select k from small where k in $wanted";
      assertEquals(List.of("1", "5", "9"), Jdbc.rows(connection, sql));
      assertContains(Jdbc.value(connection, "explain analyze " + sql), "Sieve", "rows out = 3");
    }
  }

  @Test
  void keepsAPrepareFactoryThatKnowsNothingOfSieve() throws SQLException {
    Supplier<CalcitePrepare> factory =
        () ->
            new CalcitePrepareImpl() {
              @Override
              protected RelOptCluster createCluster(RelOptPlanner planner, RexBuilder rex) {
                events.add("cluster");
                return super.createCluster(planner, rex);
              }
            };
    try (Connection connection =
        new Driver().withPrepareFactory(factory).connect("jdbc:sieve:", null)) {
      Company.TABLES.forEach(connection.unwrap(CalciteConnection.class).getRootSchema()::add);
      String sql = "select name from dept where deptno in (select deptno from emp)";
      assertEquals(List.of("Legal", "Sales"), Jdbc.rows(connection, sql));
      assertEquals(List.of("cluster"), events);
      assertContains(
          Jdbc.value(connection, "explain analyze " + sql), "SieveHashJoin", "rows out = 2");
      assertFalse(Jdbc.plan(connection, sql).contains("Stoppable"));
    }
  }

  @Test
  void aCalciteConnectionThatIsUsedDuringPlanningStaysStock() throws SQLException {
    List<String> plans = new ArrayList<>();
    try (Connection stock = Jdbc.stock(Company.TABLES)) {
      Supplier<CalcitePrepare> factory =
          () ->
              new CalcitePrepareImpl() {
                @Override
                protected SqlRexConvertletTable createConvertletTable() {
                  try {
                    plans.add(Jdbc.plan(stock, "select * from emp join dept using (deptno)"));
                  } catch (SQLException e) {
                    throw new IllegalStateException(e);
                  }
                  return super.createConvertletTable();
                }
              };
      try (Connection connection =
          new Driver().withPrepareFactory(factory).connect("jdbc:sieve:", null)) {
        assertEquals("2", Jdbc.value(connection, "values 1 + 1"));
      }
    }
    assertContains(Iterables.getOnlyElement(plans), "Join");
    assertFalse(plans.get(0).contains("Sieve"), plans.get(0));
  }
}
