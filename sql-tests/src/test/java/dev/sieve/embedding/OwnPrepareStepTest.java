package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Iterables;
import dev.sieve.Sieve;
import dev.sieve.jdbc.SieveConnection;
import dev.sieve.profile.QueryProfile;
import java.lang.reflect.Type;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.interpreter.Bindables;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.CalciteJdbc41Factory;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.jdbc.Driver;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptSchema;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.server.CalciteServerStatement;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelRunner;
import org.apache.calcite.util.Holder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * A host of OpenSearch SQL's shape. Its driver makes connections itself, its prepare step compiles
 * some plans in its own way, and it builds plans with a RelBuilder for a RelRunner. Its one line
 * for Sieve is {@code Sieve.wrap}.
 */
class OwnPrepareStepTest {
  private final Numbers big = new Numbers(200_000);
  private final List<RelNode> compiled = new ArrayList<>();
  private final SchemaPlus schema = Frameworks.createRootSchema(false);
  private final JavaTypeFactory types = new JavaTypeFactoryImpl() {};
  private final Connection connection;

  private final class SearchDriver extends Driver {
    Connection open() throws SQLException {
      CalciteJdbc41Factory own = new CalciteJdbc41Factory();
      AvaticaConnection opened =
          own.newConnection(
              this, own, "jdbc:calcite:", new Properties(), CalciteSchema.from(schema), types);
      handler.onConnectionInit(opened);
      return Sieve.wrap(opened);
    }

    @Override
    public CalcitePrepare createPrepare() {
      return new SearchPrepare();
    }
  }

  private final class SearchPrepare extends CalcitePrepareImpl {
    @Override
    protected CalcitePreparingStmt getPreparingStmt(
        CalcitePrepare.Context context,
        Type elementType,
        CalciteCatalogReader catalog,
        RelOptPlanner planner) {
      return new CalcitePreparingStmt(
          this,
          context,
          catalog,
          types,
          context.getRootSchema(),
          EnumerableRel.Prefer.ARRAY,
          createCluster(planner, new RexBuilder(types)),
          EnumerableConvention.INSTANCE,
          createConvertletTable()) {
        @Override
        protected PreparedResult implement(RelRoot root) {
          compiled.add(root.rel);
          return super.implement(root);
        }
      };
    }
  }

  private static final class SearchBuilder extends RelBuilder {
    SearchBuilder(RelOptCluster cluster, RelOptSchema catalog) {
      super(null, cluster, catalog);
    }

    /** This host's scans need no schema when they run. */
    @Override
    public RelBuilder scan(String... names) {
      RelNode scan = super.scan(names).build();
      return push(Bindables.BindableTableScan.create(cluster, scan.getTable()));
    }
  }

  OwnPrepareStepTest() throws SQLException {
    schema.add("BIG", big);
    schema.add("SMALL", new Numbers(10));
    connection = new SearchDriver().open();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void runsSievesNodesThroughItsOwnStepAndTellsListeners() throws SQLException {
    List<QueryProfile> profiles = new ArrayList<>();
    connection.unwrap(SieveConnection.class).addListener(profiles::add);
    assertEquals(List.of("10|45"), Jdbc.rows(prepare(plan()).executeQuery()));
    assertContains(Iterables.getOnlyElement(compiled).explain(), "SieveHashJoin");
    assertEquals(10, Jdbc.figures(Iterables.getOnlyElement(profiles), "SieveHashJoin").rowsOut());
    assertSame(types, connection.unwrap(CalciteConnection.class).getTypeFactory());
  }

  @Test
  void runsAPlanThatSievesProgramHasFinished() throws SQLException {
    RelNode logical = plan();
    RelNode physical =
        Sieve.program()
            .run(
                logical.getCluster().getPlanner(),
                logical,
                logical.getTraitSet().replace(EnumerableConvention.INSTANCE),
                List.of(),
                List.of());
    assertEquals(List.of("10|45"), Jdbc.rows(prepare(physical).executeQuery()));
    assertContains(Iterables.getOnlyElement(compiled).explain(), "SieveHashJoin");
  }

  @Test
  void cancelsAStatementWhoseConnectionWasClosedAfterPreparing() throws SQLException {
    PreparedStatement statement = prepare(plan());
    connection.close();
    assertEquals(List.of("10|45"), Jdbc.rows(statement.executeQuery()));
    big.beforeRow(Cancels.atRow(5_000, statement));
    assertEquals("57014", assertThrows(SQLException.class, statement::executeQuery).getSQLState());
  }

  @Test
  void runsThePhasesOnceIfAHookAsksForThemToo() throws SQLException {
    Consumer<Holder<Program>> sieve = holder -> holder.set(Sieve.program());
    Hook.Closeable hook = Hook.PROGRAM.addThread(sieve);
    try (hook) {
      assertEquals(List.of("10|45"), Jdbc.rows(prepare(plan()).executeQuery()));
    }
    prepare(plan()).close();
    assertEquals(compiled.get(1).explain(), compiled.get(0).explain());
  }

  @Test
  void leavesNoHookBehind() throws SQLException {
    prepare(plan()).close();
    try (Connection stock = Jdbc.stock(Company.TABLES)) {
      assertFalse(Jdbc.plan(stock, "select * from emp join dept using (deptno)").contains("Sieve"));
    }
  }

  private PreparedStatement prepare(RelNode plan) throws SQLException {
    return connection.unwrap(RelRunner.class).prepareStatement(plan);
  }

  private RelNode plan() throws SQLException {
    RelBuilder builder =
        new SearchPrepare()
            .perform(
                connection.createStatement().unwrap(CalciteServerStatement.class),
                Frameworks.newConfigBuilder().defaultSchema(schema).build(),
                (cluster, catalog, root, statement) -> new SearchBuilder(cluster, catalog));
    builder.scan("BIG").scan("SMALL").join(JoinRelType.INNER, "K");
    return builder
        .aggregate(builder.groupKey(), builder.count(), builder.sum(builder.field(1)))
        .build();
  }
}
