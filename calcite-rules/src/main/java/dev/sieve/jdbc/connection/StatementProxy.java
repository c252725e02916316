package dev.sieve.jdbc.connection;

import dev.sieve.jdbc.run.ParameterDigits;
import dev.sieve.jdbc.run.StatementCall;
import dev.sieve.runtime.pipeline.StopSignal;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.NoSuchStatementException;
import org.apache.calcite.util.TryThreadLocal;
import org.jspecify.annotations.Nullable;

/**
 * Makes a statement stoppable, and usable again afterwards.
 *
 * <p>Avatica never lowers the cancel flag, and its {@code cancel} and {@code close} wait for a
 * monitor that planning and prepared DML hold until they end.
 */
final class StatementProxy extends JdbcProxy {
  private final AvaticaStatement calcite;
  private final Connection connection;
  private final AtomicBoolean cancelled;
  private final ParameterDigits digits = new ParameterDigits();
  private final DroppedStatement dropped;
  private volatile boolean executing;
  private @Nullable ResultSet rows;
  private @Nullable ResultSet rowsFront;

  private StatementProxy(AvaticaStatement calcite, Connection connection, AtomicBoolean cancelled) {
    super(calcite);
    this.calcite = calcite;
    this.connection = connection;
    this.cancelled = cancelled;
    this.dropped = new DroppedStatement(calcite);
  }

  static Statement of(AvaticaStatement calcite, Connection connection) throws SQLException {
    try {
      StatementProxy front =
          new StatementProxy(calcite, connection, calcite.connection.getCancelFlag(calcite.handle));
      return calcite instanceof PreparedStatement
          ? front.as(PreparedStatement.class)
          : front.as(Statement.class);
    } catch (NoSuchStatementException e) {
      throw new SQLException("The statement was closed as it was made", e);
    }
  }

  @Override
  @Nullable Object call(Object proxy, Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    if (name.startsWith("execute")) {
      return front(execute(method, arguments), proxy);
    }
    digits.note(method, arguments);
    if (name.equals("unwrap")) {
      dropped.leaveOpen();
    }
    if (name.equals("getConnection")) {
      return connection;
    }
    if (name.equals("cancel") && !calcite.isClosed()) {
      cancelled.set(true);
      return null;
    }
    if (name.equals("close") && executing) {
      cancelled.set(true);
    }
    return front(forward(method, arguments), proxy);
  }

  /** The same result set always gets the same front. */
  private @Nullable Object front(@Nullable Object result, Object proxy) throws SQLException {
    if (!(result instanceof ResultSet latest)) {
      return result;
    }
    if (rows == null) {
      dropped.watch(this);
    }
    if (latest != rows) {
      rowsFront = ResultSetFronts.of(latest, (Statement) proxy, dropped::leaveOpen);
      rows = latest;
    }
    return rowsFront;
  }

  private @Nullable Object execute(Method method, Object[] arguments) throws Throwable {
    cancelled.set(false);
    StopSignal stop =
        new StopSignal(cancelled, System.currentTimeMillis(), 1000L * calcite.getQueryTimeout());
    TryThreadLocal.Memo call = new StatementCall(stop, calcite.getLargeMaxRows()).enter();
    executing = true;
    TryThreadLocal.Memo parameters = digits.enter(method);
    try (call;
        parameters) {
      return forward(method, arguments);
    } finally {
      executing = false;
    }
  }
}
