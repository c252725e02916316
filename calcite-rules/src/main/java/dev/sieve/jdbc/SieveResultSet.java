package dev.sieve.jdbc;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * A result set whose {@link #next} reports Sieve's failures as {@link SQLException}s. It is a
 * subclass and no proxy, so that reading a value costs what it does in Calcite.
 */
final class SieveResultSet extends AvaticaResultSet {
  SieveResultSet(
      AvaticaStatement statement,
      Meta.Signature signature,
      ResultSetMetaData metaData,
      TimeZone timeZone,
      Meta.Frame firstFrame)
      throws SQLException {
    super(statement, null, signature, metaData, timeZone, firstFrame);
  }

  @Override
  public boolean next() throws SQLException {
    try {
      return super.next();
    } catch (RuntimeException e) {
      Failures.throwIfFromSieve(e);
      throw e;
    }
  }

  /**
   * For an unsigned column Avatica asks whether the value was NULL before it has read it, and so
   * gets the answer for whichever value was read last.
   */
  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    if (column >= 1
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
    return SieveFactory.STOCK
        .newResultSet(statement, state, signature, localCalendar.getTimeZone(), firstFrame)
        .create(elementType, elements);
  }
}
