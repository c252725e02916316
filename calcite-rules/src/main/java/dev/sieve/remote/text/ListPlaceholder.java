package dev.sieve.remote.text;

import com.google.common.collect.Lists;
import dev.sieve.runtime.expr.list.NoMatch;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * {@code key IN (items)}, in parentheses. A list that is longer than the database takes becomes an
 * OR of several. A list of rows becomes an OR of ANDs, which every database takes, behind a list of
 * the first fields, which an index can serve.
 *
 * @param types those of the key's fields
 */
public record ListPlaceholder(List<SqlTemplate> key, List<RelDataType> types, ItemSource source)
    implements Placeholder {
  /** Parsers that nest a chain of ORs run out of stack, so longer chains are bracketed. */
  private static final int MAX_CHAIN = 100;

  @Override
  public void write(SqlText out, Arguments arguments) {
    List<ValueRow> items = arguments.itemsOf(source);
    if (items.isEmpty()) {
      out.append("(1 = 0)");
      return;
    }
    Set<ValueRow> firsts = new LinkedHashSet<>();
    items.forEach(item -> firsts.add(key.size() == 1 ? item : ValueRow.of(item.get(0))));
    out.append(key.size() > 1 ? "(" : "");
    writeIn(out, arguments, new ArrayList<>(firsts));
    if (key.size() > 1) {
      out.append(" AND ");
      anyOf(out, items, item -> writeRow(out, arguments, item));
      out.append(")");
    }
  }

  @Override
  public void outline(SqlText out) {
    out.append(key.size() > 1 ? "((" : "(");
    out.join(key, ", ", field -> field.outline(out));
    out.append(key.size() > 1 ? ")" : "").append(" IN (" + source.outline() + "))");
  }

  /** Writes an OR in parentheses. */
  static <T> void anyOf(SqlText out, List<T> terms, java.util.function.Consumer<T> write) {
    out.append("(");
    if (terms.size() <= MAX_CHAIN) {
      out.join(terms, " OR ", write);
    } else {
      int size = Math.max(MAX_CHAIN, terms.size() / MAX_CHAIN + 1);
      out.join(Lists.partition(terms, size), " OR ", part -> anyOf(out, part, write));
    }
    out.append(")");
  }

  private void writeIn(SqlText out, Arguments arguments, List<ValueRow> values) {
    values.removeIf(value -> value.get(0) == NoMatch.INSTANCE);
    if (values.isEmpty()) {
      anyOf(out, List.of(NoMatch.INSTANCE), none -> writeEquality(out, arguments, 0, none));
      return;
    }
    anyOf(
        out,
        Lists.partition(values, Math.min(values.size(), out.dialect().limits().listItems())),
        part -> {
          key.get(0).write(out, arguments);
          out.append(" IN (");
          out.join(part, ", ", value -> SqlValues.write(out, value.get(0), types.get(0)));
          out.append(")");
        });
  }

  private void writeRow(SqlText out, Arguments arguments, ValueRow item) {
    for (int field = 0; field < key.size(); field++) {
      out.append(field == 0 ? "" : " AND ");
      writeEquality(out, arguments, field, item.get(field));
    }
  }

  /** A value that nothing equals gives FALSE, or UNKNOWN for a NULL key, as {@code k <> k} does. */
  private void writeEquality(SqlText out, Arguments arguments, int field, @Nullable Object value) {
    key.get(field).write(out, arguments);
    if (value == NoMatch.INSTANCE) {
      key.get(field).write(out.append(" <> "), arguments);
    } else {
      SqlValues.write(out.append(" = "), value, types.get(field));
    }
  }
}
