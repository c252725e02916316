package dev.sieve.jdbc.connection;

import dev.sieve.runtime.SieveException;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Handler;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.NoSuchStatementException;
import org.apache.calcite.jdbc.CalciteConnection;
import org.jspecify.annotations.Nullable;

/**
 * A result set whose {@link #next} reports Sieve's failures as {@link SQLException}s. It is a
 * subclass and no proxy, so that reading a value costs what it does in Calcite.
 */
final class SieveResultSet extends AvaticaResultSet {
  private final AvaticaFactory host;
  private final Handler handler;
  private final boolean hasUnsigned;

  SieveResultSet(
      AvaticaStatement statement,
      Meta.Signature signature,
      ResultSetMetaData metaData,
      TimeZone timeZone,
      Meta.Frame firstFrame,
      AvaticaFactory host,
      Handler handler)
      throws SQLException {
    super(statement, null, signature, metaData, timeZone, firstFrame);
    this.host = host;
    this.handler = handler;
    this.hasUnsigned = columnMetaDataList.stream().anyMatch(column -> !column.signed);
  }

  /** Tells the driver's handler, as Calcite's result set does. */
  @Override
  protected AvaticaResultSet execute() throws SQLException {
    boolean autoTemp =
        statement.connection instanceof CalciteConnection calcite && calcite.config().autoTemp();
    handler.onStatementExecute(statement, autoTemp ? () -> {} : null);
    return super.execute();
  }

  @Override
  public boolean next() throws SQLException {
    try {
      return super.next();
    } catch (RuntimeException e) {
      Failures.throwIfFromSieve(e);
      throw e;
    } catch (SQLException e) {
      // Avatica sees a cancel between two rows first, and gives it no SQL state.
      throw !isClosed() && isCancelled()
          ? new SQLException(e.getMessage(), SieveException.Reason.CANCELLED.sqlState(), e)
          : e;
    }
  }

  private boolean isCancelled() {
    try {
      return statement.connection.getCancelFlag(statement.handle).get();
    } catch (NoSuchStatementException closedMeanwhile) {
      return true;
    }
  }

  /**
   * For an unsigned column Avatica asks whether the value was NULL before it has read it, and so
   * gets the answer for whichever value was read last.
   */
  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    if (hasUnsigned
        && column >= 1
        && column <= columnMetaDataList.size()
        && !columnMetaDataList.get(column - 1).signed) {
      checkOpen();
      accessorList.get(column - 1).getObject();
    }
    return super.getObject(column);
  }

  /** Gives an array's elements the shape that Calcite gives them, which is not Avatica's. */
  @Override
  public ResultSet create(ColumnMetaData.AvaticaType elementType, Iterable<Object> elements)
      throws SQLException {
    return host.newResultSet(statement, state, signature, localCalendar.getTimeZone(), firstFrame)
        .create(elementType, elements);
  }
}
