package dev.sieve.remote.text;

import dev.sieve.runtime.SieveException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The VALUES clause of an INSERT. Its values need no casts, since they take their columns' types.
 *
 * @param nothing a query of no rows that the columns take
 */
public record InsertedRows(ItemSource source, List<RelDataType> types, SqlTemplate nothing)
    implements Placeholder {
  @Override
  public void write(SqlText out, Arguments arguments) {
    List<ValueRow> rows = arguments.itemsOf(source);
    if (rows.isEmpty()) {
      nothing.write(out, arguments);

      return;
    }
    out.append("VALUES ");
    out.join(
        rows,
        ", ",
        row -> {
          for (int field = 0; field < types.size(); field++) {
            checkInstant(row.get(field), types.get(field));
            SqlValues.write(out.append(field == 0 ? "(" : ", "), row.get(field), types.get(field));
          }
          out.append(")");
        });
  }

  /** A time that Sieve has read or computed may have been either of two instants. */
  private void checkInstant(@Nullable Object value, RelDataType type) {
    LocalDateTime time =
        value != null
                && type.getSqlTypeName() == SqlTypeName.TIMESTAMP_TZ
                && source instanceof ItemSource.Local
            ? SqlValues.timestamp(value)
            : null;
    ZoneId zone = ZoneId.systemDefault();
    if (time != null && zone.getRules().getValidOffsets(time).size() > 1) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT,
          "The time "
              + time
              + " comes twice in the JVM's zone "
              + zone
              + ", so it names no one instant. Nothing was changed. Run the JVM with -Duser.timezone=UTC");
    }
  }

  @Override
  public void outline(SqlText out) {
    out.append("VALUES " + source.outline());
  }
}
