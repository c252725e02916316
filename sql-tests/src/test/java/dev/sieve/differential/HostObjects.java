package dev.sieve.differential;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.schema.impl.ViewTable;
import org.jspecify.annotations.Nullable;

/** The function and the views that a connection has for the random statements. */
public final class HostObjects {
  private HostObjects() {}

  /** The function HOST. */
  public static @Nullable Double host(@Nullable Double value) {
    return value;
  }

  /** Adds HOST, and for each table a view of its name in the schema V. */
  static void addTo(SchemaPlus root, List<SmallTable> tables) {
    root.add("HOST", requireNonNull(ScalarFunctionImpl.create(HostObjects.class, "host")));
    SchemaPlus views = root.add("V", new AbstractSchema());
    for (SmallTable table : tables) {
      ValueType type = table.type();
      String sql =
          "SELECT id, %s AS a, COALESCE(b, c) AS b, %s AS c, d FROM %s WHERE id <> %s"
              .formatted(type.narrow("a"), type.widen("c"), table.name(), type.literal(1));
      views.add(
          table.name(),
          ViewTable.viewMacro(root, sql, List.of(), List.of("V", table.name()), false));
    }
  }

  static List<List<@Nullable Integer>> rowsOfView(SmallTable table) {
    List<List<@Nullable Integer>> rows = new ArrayList<>();
    for (List<@Nullable Integer> row : table.rows()) {
      if (!Objects.equals(row.get(0), 1)) {
        Integer b = row.get(row.get(2) == null ? 3 : 2);
        rows.add(
            Arrays.asList(
                row.get(0), table.type().narrowed(row.get(1)), b, row.get(3), row.get(4)));
      }
    }
    return rows;
  }
}
