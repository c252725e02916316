package dev.sieve.remote.text;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;
import org.jspecify.annotations.Nullable;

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
          writeTyped(out, row.get(column), types.get(column));
          out.append(named ? " AS " + name(out.dialect().syntax(), column) : "");
        });
    return out.append(read.isEmpty() ? "1" : "");
  }

  /**
   * Casts what has no type of its own, and strings, which a table of literals might pad to one
   * length.
   */
  static void writeTyped(SqlText out, @Nullable Object value, RelDataType type) {
    SqlDialect syntax = out.dialect().syntax();
    Object held = value instanceof NlsString text ? text.getValue() : value;
    String target = null;
    if (held instanceof String text && syntax.supportsAliasedValues()) {
      target = "VARCHAR(" + Math.max(1, text.getBytes(StandardCharsets.UTF_8).length) + ")";
    } else if (held == null && SqlTypeUtil.isCharacter(type)) {
      target = syntax.supportsAliasedValues() ? "VARCHAR(1)" : null;
    } else if (held == null && SqlTypeUtil.isAtomic(type) && !SqlTypeUtil.isBinary(type)) {
      SqlNode spec = syntax.getCastSpec(type);
      target = spec == null ? null : spec.toSqlString(syntax).getSql();
    }
    SqlValues.write(out.append(target == null ? "" : "CAST("), held, type);
    out.append(target == null ? "" : " AS " + target + ")");
  }

  private static String name(SqlDialect syntax, int column) {
    return syntax.quoteIdentifier("c" + column);
  }
}
