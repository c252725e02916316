package dev.sieve;

import dev.sieve.jdbc.SieveConnection;
import dev.sieve.jdbc.connection.CalciteVersion;
import dev.sieve.jdbc.connection.Connections;
import dev.sieve.jdbc.run.SupervisedPlan;
import dev.sieve.prepare.SieveProgram;
import dev.sieve.prepare.direct.StandardPlanning;
import dev.sieve.profile.QueryListener;
import dev.sieve.sql.SievePlanner;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.tools.FrameworkConfig;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.apache.calcite.tools.Program;
import org.apiguardian.api.API;

/** The ways into Sieve for a host that does not connect by URL. */
@API(status = API.Status.STABLE)
public final class Sieve {
  /** SQL's state for a connection that could not be established. */
  private static final String CANNOT_CONNECT = "08001";

  private Sieve() {}

  /**
   * Opens a Sieve connection over the schemas of a Calcite connection. It starts with that
   * connection's type factory, default schema and properties, {@code sieve.*} among them, and keeps
   * what its driver overrides, such as the prepare step. The wrapped connection stays as it was,
   * and either may be closed without the other.
   */
  public static CalciteConnection wrap(Connection connection) throws SQLException {
    CalciteConnection calcite = calcite(connection);
    return Connections.over(
        calcite,
        connection.isWrapperFor(SieveConnection.class)
            ? connection.unwrap(SieveConnection.class).config()
            : config(calcite.getProperties()));
  }

  /** As {@link #wrap(Connection)}, with these settings in place of the connection's. */
  public static CalciteConnection wrap(Connection connection, SieveConfig config)
      throws SQLException {
    return Connections.over(calcite(connection), config);
  }

  /** As {@link #planner(SieveConfig, FrameworkConfig)}, set by system properties. */
  public static Planner planner(FrameworkConfig framework) {
    return planner(SieveConfig.defaults(), framework);
  }

  /**
   * {@code Frameworks.getPlanner} with Sieve's validator and converter. It runs the programs of
   * {@code framework} as they are, so they must include a {@link #program} or {@link SieveRules}.
   */
  public static Planner planner(SieveConfig config, FrameworkConfig framework) {
    CalciteVersion.check();
    return config.enabled()
        ? new SievePlanner(framework, config)
        : Frameworks.getPlanner(framework);
  }

  /** Calcite's standard program with Sieve's rules, set by system properties. */
  public static Program program() {
    return program(SieveConfig.defaults());
  }

  /** Calcite's standard program with Sieve's rules. */
  public static Program program(SieveConfig config) {
    CalciteVersion.check();
    return program(config, StandardPlanning.INSTANCE);
  }

  /** A host's program with Sieve's rules around it, set by system properties. */
  public static Program program(Program planning) {
    return program(SieveConfig.defaults(), planning);
  }

  /**
   * A host's program with Sieve's rules around it.
   *
   * @param planning takes a logical plan, sub-queries and all, to an Enumerable one
   */
  public static Program program(SieveConfig config, Program planning) {
    CalciteVersion.check();
    return new SieveProgram(config, planning, true);
  }

  /**
   * Has a listener told about each execution of a plan that the host compiles and binds itself.
   *
   * @param plan the physical plan
   * @param compiled what {@code EnumerableInterpretable.toBindable} made of that same plan
   */
  public static <T> Bindable<T> observe(
      RelNode plan, Bindable<T> compiled, QueryListener listener) {
    return SupervisedPlan.of(plan, compiled, listener);
  }

  static void checkCalcite() throws SQLException {
    try {
      CalciteVersion.check();
    } catch (IllegalStateException e) {
      throw new SQLException(e.getMessage(), CANNOT_CONNECT, e);
    }
  }

  static SieveConfig config(Properties... layers) throws SQLException {
    try {
      return SieveConfig.of(layers);
    } catch (IllegalArgumentException e) {
      throw new SQLException(e.getMessage(), CANNOT_CONNECT, e);
    }
  }

  private static CalciteConnection calcite(Connection connection) throws SQLException {
    checkCalcite();
    if (connection.isClosed()) {
      throw new SQLException("Sieve.wrap needs an open connection", CANNOT_CONNECT);
    }
    if (!connection.isWrapperFor(CalciteConnection.class)) {
      throw new SQLException(
          "Sieve.wrap needs a connection that unwraps to CalciteConnection, not a "
              + connection.getClass().getName(),
          CANNOT_CONNECT);
    }
    return connection.unwrap(CalciteConnection.class);
  }
}
