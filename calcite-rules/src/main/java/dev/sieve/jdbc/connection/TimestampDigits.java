package dev.sieve.jdbc.connection;

import dev.sieve.runtime.expr.list.FineTimes;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Gives a result set's timestamps their digits beyond milliseconds. A plan returns such a time as a
 * decimal, of which Avatica reads only the whole part. The compiled front of a result set calls it.
 */
public final class TimestampDigits {
  private final ResultSet rows;

  /** The columns whose timestamps Avatica does not read from a number. */
  private final BitSet notNumbers = new BitSet();

  public TimestampDigits(ResultSet rows) {
    this.rows = rows;
  }

  /** Completes what was just read from the column with this label. */
  public @Nullable Object addTo(@Nullable Object value, String label) throws SQLException {
    return value instanceof Timestamp ? addTo(value, rows.findColumn(label)) : value;
  }

  /** Completes what was just read from a column. */
  public @Nullable Object addTo(@Nullable Object value, int column) {
    if (value instanceof Timestamp timestamp && !notNumbers.get(column)) {
      try {
        BigDecimal millis = rows.getBigDecimal(column);
        if (millis.scale() > 0) {
          BigDecimal fraction = millis.subtract(BigDecimal.valueOf(millis.longValue())).abs();
          timestamp.setNanos(
              timestamp.getNanos() + fraction.movePointRight(FineTimes.NANO_SCALE).intValue());
        }
      } catch (SQLException e) {
        notNumbers.set(column);
      }
    }
    return value;
  }
}
