package dev.sieve.remote.text;

import dev.sieve.remote.product.Capability;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlDialect;

/**
 * A table of values, as a query in parentheses whose columns are named {@code c0}, {@code c1} and
 * so on.
 *
 * @param columns the fields of the source's items that the statement reads
 * @param types those of all fields
 */
public record RowsPlaceholder(
    ItemSource source, SortedSet<Integer> columns, List<RelDataType> types) implements Placeholder {
  @Override
  public void write(SqlText out, Arguments arguments) {
    List<ValueRow> items = source.items(arguments);
    List<ValueRow> rows =
        items.isEmpty() ? List.of(new ValueRow(Arrays.asList(new Object[types.size()]))) : items;
    List<Integer> read = List.copyOf(columns);
    SqlDialect syntax = out.dialect().syntax();
    out.append("(SELECT * FROM (");
    if (syntax.supportsAliasedValues()) {
      out.append("VALUES ");
      out.join(rows, ", ", row -> writeRow(out.append("("), row, read, false).append(")"));
      out.append(") v (");
      out.join(read, ", ", column -> out.append(name(syntax, column)));
      out.append(read.isEmpty() ? "c)" : ")");
    } else if (out.dialect().has(Capability.VALUES_IN_UNION) && rows.size() > 1) {
      writeRow(out.append("SELECT "), rows.get(0), read, true).append(" UNION ALL VALUES ");
      out.join(
          rows.subList(1, rows.size()),
          ", ",
          row -> writeRow(out.append("("), row, read, false).append(")"));
      out.append(") v");
    } else {
      List<String> dual = syntax.getSingleRowTableName();
      String from = dual == null ? "" : " FROM " + String.join(".", dual);
      out.join(
          rows,
          " UNION ALL ",
          row -> writeRow(out.append("SELECT "), row, read, true).append(from));
      out.append(") v");
    }
    out.append(items.isEmpty() ? " WHERE 1 = 0)" : ")");
  }

  @Override
  public void outline(SqlText out) {
    out.append("(VALUES " + source.outline() + ")");
  }

  private SqlText writeRow(SqlText out, ValueRow row, List<Integer> read, boolean named) {
    out.join(
        read,
        ", ",
        column -> {
          SqlValues.writeInTable(out, row.get(column), types.get(column));
          out.append(named ? " AS " + name(out.dialect().syntax(), column) : "");
        });
    return out.append(read.isEmpty() ? "1" : "");
  }

  private static String name(SqlDialect syntax, int column) {
    return syntax.quoteIdentifier("c" + column);
  }
}
