package dev.sieve.remote.text;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.SqlWriterConfig;
import org.apache.calcite.sql.pretty.SqlPrettyWriter;
import org.jspecify.annotations.Nullable;

/**
 * SQL text with placeholders in it.
 *
 * @param texts what stands before each placeholder, and after the last
 */
public record SqlTemplate(List<String> texts, List<Placeholder> placeholders)
    implements Placeholder {

  /** Writes a node on one line. Each dynamic parameter in it is the index of a placeholder. */
  public static SqlTemplate of(SqlNode node, SqlDialect syntax, List<Placeholder> byIndex) {
    StringBuilder buffer = new StringBuilder();
    List<Integer> marks = new ArrayList<>();
    List<Placeholder> placeholders = new ArrayList<>();
    SqlWriterConfig config =
        SqlPrettyWriter.config()
            .withDialect(syntax)
            .withAlwaysUseParentheses(false)
            .withSelectListItemsOnSeparateLines(false)
            .withUpdateSetListNewline(false)
            .withClauseStartsLine(false)
            .withIndentation(0);
    SqlWriter writer =
        new SqlPrettyWriter(config, buffer) {
          @Override
          public void dynamicParam(int index) {
            super.dynamicParam(index);
            marks.add(buffer.length() - 1);
            placeholders.add(byIndex.get(index));
          }
        };
    node.unparse(writer, 0, 0);
    List<String> texts = new ArrayList<>();
    int start = 0;
    for (int mark : marks) {
      texts.add(buffer.substring(start, mark));
      start = mark + 1;
    }
    texts.add(buffer.substring(start));
    return new SqlTemplate(texts, placeholders);
  }

  @Override
  public void write(SqlText out, Arguments arguments) {
    join(out, placeholder -> placeholder.write(out, arguments));
  }

  @Override
  public void outline(SqlText out) {
    join(out, placeholder -> placeholder.outline(out));
  }

  /** The statement for one execution. */
  public SqlText fill(RemoteDialect dialect, Arguments arguments) {
    SqlText out = new SqlText(dialect);
    write(out, arguments);
    return out;
  }

  /**
   * The statement for one execution, or if that is too large, several that share out the items of a
   * list. If no such statements fit, it returns one that does not.
   */
  public List<SqlText> fill(RemoteDialect dialect, Arguments arguments, @Nullable ItemSource list) {
    SqlText whole = fill(dialect, arguments);
    List<ValueRow> items = list == null || whole.fits() ? List.of() : list.items(arguments);
    if (list == null || items.isEmpty()) {
      return List.of(whole);
    }
    List<SqlText> parts = new ArrayList<>();
    int size = items.size();
    for (int start = 0; start < items.size(); ) {
      List<ValueRow> share = items.subList(start, Math.min(items.size(), start + size));
      SqlText part = fill(dialect, arguments.withShare(list, share));
      if (part.fits()) {
        parts.add(part);
        start += share.size();
      } else if (share.size() == 1) {
        return List.of(part);
      } else {
        size = (share.size() + 1) / 2;
      }
    }
    return parts;
  }

  /** The statement as a plan shows it. */
  public String outline(RemoteDialect dialect) {
    SqlText out = new SqlText(dialect);
    outline(out);
    return out.shortened();
  }

  private void join(SqlText out, java.util.function.Consumer<Placeholder> write) {
    for (int i = 0; i < placeholders.size(); i++) {
      out.append(texts.get(i));
      write.accept(placeholders.get(i));
    }
    out.append(texts.get(placeholders.size()));
  }
}
