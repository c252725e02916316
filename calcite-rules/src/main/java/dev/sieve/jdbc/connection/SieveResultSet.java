package dev.sieve.jdbc.connection;

import dev.sieve.jdbc.run.RowIterator;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.scan.rows.ResultRow;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Handler;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.MetaImpl;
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
  private final Meta meta;
  private final boolean hasUnsigned;
  private @Nullable VectorCursor vectors;

  SieveResultSet(
      AvaticaStatement statement,
      Meta.Signature signature,
      ResultSetMetaData metaData,
      TimeZone timeZone,
      Meta.Frame firstFrame,
      AvaticaFactory host,
      Handler handler,
      Meta meta)
      throws SQLException {
    super(statement, null, signature, metaData, timeZone, firstFrame);
    this.host = host;
    this.handler = handler;
    this.meta = meta;
    this.hasUnsigned = columnMetaDataList.stream().anyMatch(column -> !column.signed);
  }

  /** Tells the driver's handler, as Calcite's result set does. */
  @Override
  protected AvaticaResultSet execute() throws SQLException {
    boolean autoTemp =
        statement.connection instanceof CalciteConnection calcite && calcite.config().autoTemp();
    handler.onStatementExecute(statement, autoTemp ? () -> {} : null);
    Iterator<Object> rows =
        meta.createIterable(statement.handle, state, signature, List.of(), firstFrame).iterator();
    Meta.Style style = signature.cursorFactory.style;
    if (rows instanceof RowIterator<?> own
        && (style == Meta.Style.ARRAY || style == Meta.Style.OBJECT)) {
      ResultRow row = own.readInPlace(columnMetaDataList.size());
      vectors = row == null ? null : new VectorCursor(own, row);
    }
    return execute2(
        vectors == null ? MetaImpl.createCursor(signature.cursorFactory, () -> rows) : vectors,
        columnMetaDataList);
  }

  @Override
  public int getInt(int column) throws SQLException {
    return vectors != null && vectors.wordType(column - 1) == ValueType.INT
        ? (int) vectors.word(column - 1)
        : super.getInt(column);
  }

  @Override
  public long getLong(int column) throws SQLException {
    ValueType type = vectors == null ? null : vectors.wordType(column - 1);
    return vectors != null && (type == ValueType.LONG || type == ValueType.INT)
        ? vectors.word(column - 1)
        : longInRange(column);
  }

  @Override
  public double getDouble(int column) throws SQLException {
    ValueType type = vectors == null ? null : vectors.wordType(column - 1);
    if (vectors == null || type == null) {
      BigInteger large = beyondLong(column);
      return large == null ? super.getDouble(column) : large.doubleValue();
    }
    long word = vectors.word(column - 1);
    return type == ValueType.DOUBLE ? Double.longBitsToDouble(word) : (double) word;
  }

  @Override
  public int getInt(String label) throws SQLException {
    return getInt(findColumn(label));
  }

  @Override
  public long getLong(String label) throws SQLException {
    return getLong(findColumn(label));
  }

  @Override
  public double getDouble(String label) throws SQLException {
    return getDouble(findColumn(label));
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
    BigInteger large = beyondLong(column);
    return large == null ? super.getObject(column) : new BigDecimal(large);
  }

  @Override
  public @Nullable Object getObject(String label) throws SQLException {
    return getObject(findColumn(label));
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    BigInteger large = beyondLong(column);
    return large == null ? super.getBigDecimal(column) : new BigDecimal(large);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(String label) throws SQLException {
    return getBigDecimal(findColumn(label));
  }

  private long longInRange(int column) throws SQLException {
    BigInteger large = beyondLong(column);
    if (large != null) {
      throw new SQLException(
          large + " does not fit a long. Read it with getBigDecimal",
          SieveException.Reason.NUMERIC_OVERFLOW.sqlState());
    }
    return super.getLong(column);
  }

  /** An unsigned value that Avatica would read as a negative long, or null for any other. */
  private @Nullable BigInteger beyondLong(int column) throws SQLException {
    if (!hasUnsigned
        || column < 1
        || column > columnMetaDataList.size()
        || !columnMetaDataList.get(column - 1).type.name.equals("UBIGINT")) {
      return null;
    }
    long bits = super.getLong(column);
    return bits < 0 ? new BigInteger(Long.toUnsignedString(bits)) : null;
  }

  /** Gives an array's elements the shape that Calcite gives them, which is not Avatica's. */
  @Override
  public ResultSet create(ColumnMetaData.AvaticaType elementType, Iterable<Object> elements)
      throws SQLException {
    return host.newResultSet(statement, state, signature, localCalendar.getTimeZone(), firstFrame)
        .create(elementType, elements);
  }
}
