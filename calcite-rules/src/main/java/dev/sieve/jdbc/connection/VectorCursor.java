package dev.sieve.jdbc.connection;

import dev.sieve.jdbc.run.RowIterator;
import dev.sieve.runtime.scan.rows.ResultRow;
import dev.sieve.runtime.vector.ValueType;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Calendar;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.util.AbstractCursor;
import org.apache.calcite.avatica.util.ArrayImpl;
import org.jspecify.annotations.Nullable;

/**
 * Reads a query's last batch in place of its rows. Avatica's accessors convert the values as they
 * always do, except where a number can be handed over without a box.
 */
final class VectorCursor extends AbstractCursor {
  private final RowIterator<?> rows;
  private final ResultRow row;

  /** For each column, the type of word that needs no conversion, if there is one. */
  private final @Nullable ValueType[] plainTypes;

  private boolean onRow;

  VectorCursor(RowIterator<?> rows, ResultRow row) {
    this.rows = rows;
    this.row = row;
    this.plainTypes = new ValueType[row.width()];
  }

  @Override
  public boolean next() {
    onRow = false;
    onRow = rows.skipToNext();
    return onRow;
  }

  @Override
  public void close() {
    onRow = false;
    rows.close();
  }

  /** The type of a column's word, or null if its value must go through an accessor. */
  @Nullable ValueType wordType(int index) {
    return onRow
            && index >= 0
            && index < plainTypes.length
            && row.field(index).type() == plainTypes[index]
        ? plainTypes[index]
        : null;
  }

  /** The word of a column that has a {@link #wordType}. It is 0 for NULL, as JDBC has it. */
  long word(int index) {
    ResultRow.Field field = row.field(index);
    boolean isNull = field.isNullWord();
    wasNull[0] = isNull;
    return isNull ? 0 : field.word();
  }

  @Override
  protected Accessor createAccessor(
      ColumnMetaData column, int index, Calendar calendar, ArrayImpl.Factory arrays) {
    plainTypes[index] =
        switch (column.signed ? column.type.id : Types.OTHER) {
          case Types.INTEGER -> ValueType.INT;
          case Types.BIGINT -> ValueType.LONG;
          case Types.FLOAT, Types.DOUBLE -> ValueType.DOUBLE;
          default -> null;
        };
    return super.createAccessor(column, index, calendar, arrays);
  }

  @Override
  protected Getter createGetter(int index) {
    ResultRow.Field field = row.field(index);
    return new AbstractGetter() {
      @Override
      public @Nullable Object getObject() throws SQLException {
        if (!onRow) {
          throw new SQLException("The result set is not on a row. Call next() first", "24000");
        }
        try {
          Object value = field.get();
          wasNull[0] = value == null;
          return value;
        } catch (RuntimeException e) {
          Failures.throwIfFromSieve(e);
          throw new SQLException(e);
        }
      }
    };
  }
}
