package dev.sieve.remote.text;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/**
 * The VALUES clause of an INSERT. Its values need no casts, since they take their columns' types.
 *
 * @param table the one that the rows go into
 */
public record InsertedRows(ItemSource source, List<RelDataType> types, SqlTemplate table)
    implements Placeholder {
  @Override
  public void write(SqlText out, Arguments arguments) {
    List<ValueRow> rows = source.items(arguments);
    if (rows.isEmpty()) {
      table.write(out.append("SELECT * FROM "), arguments);
      out.append(" WHERE 1 = 0");
      return;
    }
    out.append("VALUES ");
    out.join(
        rows,
        ", ",
        row -> {
          for (int field = 0; field < types.size(); field++) {
            SqlValues.write(out.append(field == 0 ? "(" : ", "), row.get(field), types.get(field));
          }
          out.append(")");
        });
  }

  @Override
  public void outline(SqlText out) {
    out.append("VALUES " + source.outline());
  }
}
