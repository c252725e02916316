package dev.sieve.remote.text;

import com.google.common.base.CharMatcher;
import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.expr.list.NoMatch;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.NlsString;
import org.jspecify.annotations.Nullable;

/** Where the items of a list, or the rows of a table of values, come from. */
public sealed interface ItemSource {
  /** The items of one execution, each as its fields. */
  List<ValueRow> items(Arguments arguments);

  /** Stands for the items in a plan. */
  String outline();

  /** Items that the plan holds. */
  record Fixed(List<ValueRow> rows) implements ItemSource {
    private static final int OUTLINED_ROWS = 5;

    @Override
    public List<ValueRow> items(Arguments arguments) {
      return rows;
    }

    @Override
    public String outline() {
      String first =
          rows.stream()
              .limit(OUTLINED_ROWS)
              .map(
                  row ->
                      row.fields().size() == 1
                          ? plain(row.get(0))
                          : row.fields().stream()
                              .map(Fixed::plain)
                              .collect(Collectors.joining(", ", "(", ")")))
              .collect(Collectors.joining(", "));
      return rows.size() > OUTLINED_ROWS
          ? first + ", ... " + (rows.size() - OUTLINED_ROWS) + " more"
          : first;
    }

    private static String plain(@Nullable Object value) {
      return value instanceof NlsString text ? text.asSql(false, false) : String.valueOf(value);
    }
  }

  /** The rows of a local input of a change. */
  record Local(int input) implements ItemSource {
    @Override
    public List<ValueRow> items(Arguments arguments) {
      return arguments.localRows().get(input);
    }

    @Override
    public String outline() {
      return "rows of input " + input;
    }
  }

  /**
   * The distinct items of an IN list, with its parameters bound.
   *
   * @param types those of the key's fields
   * @param padded whether the database pads a CHAR with blanks, as the list's items are
   */
  record Listed(Items list, List<RelDataType> types, boolean padded, String outline)
      implements ItemSource {
    @Override
    public List<ValueRow> items(Arguments arguments) {
      Items bound = list.isConstant() ? list : list.bind(arguments.context().variables());
      Set<ValueRow> items = new LinkedHashSet<>();
      for (int item = 0; item < bound.size(); item++) {
        List<@Nullable Object> fields = new ArrayList<>(types.size());
        for (int field = 0; field < types.size(); field++) {
          fields.add(value(bound, item * types.size() + field, types.get(field).getSqlTypeName()));
        }
        items.add(new ValueRow(fields));
      }
      return List.copyOf(items);
    }

    /** Undoes what a set does to suit Calcite's values: the database has its own. */
    private @Nullable Object value(Items items, int index, SqlTypeName type) {
      Object member = items.values().get(index);
      if (member == NoMatch.INSTANCE
          && (type == SqlTypeName.TIMESTAMP || type == SqlTypeName.TIME)) {
        return items.given(index);
      }
      return member instanceof String text && type == SqlTypeName.CHAR && !padded
          ? CharMatcher.is(' ').trimTrailingFrom(text)
          : member;
    }
  }
}
