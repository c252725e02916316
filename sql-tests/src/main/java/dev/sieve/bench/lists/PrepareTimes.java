package dev.sieve.bench.lists;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.primitives.Ints;
import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Times the preparing of each shape of list at several lengths, and checks each answer. */
public final class PrepareTimes {
  private static final int ROWS = 1_000;
  private static final int WARM_UPS = 20;

  /** Fewer runs are timed as the list grows, down to one. */
  private static final int ITEMS_PER_FIGURE = 50_000;

  /** A predicate whose item {@code i} matches the row with the key {@code 3 * i}. */
  private record Shape(String name, String start, IntFunction<String> item, String separator) {
    String sql(int length) {
      return IntStream.range(0, length)
          .mapToObj(i -> item.apply(3 * i))
          .collect(Collectors.joining(separator, "select count(*) from t where " + start, ")"));
    }
  }

  private static final List<Shape> SHAPES =
      List.of(
          new Shape("Integers", "k in (", Integer::toString, ", "),
          new Shape("Strings", "s in (", k -> "'key-" + k + "'", ", "),
          new Shape("Pairs", "(k, s) in (", k -> "(" + k + ", 'key-" + k + "')", ", "),
          new Shape("Parameters", "k in (", k -> "?", ", "),
          new Shape("Casts", "k in (", k -> "cast('" + k + "' as integer)", ", "),
          new Shape("OR chain", "(", k -> "k = " + k, " or "));

  private PrepareTimes() {}

  /** Prints the table for 100, 10,000 and 1,000,000 items, or for the lengths that are given. */
  public static void main(String[] args) throws SQLException {
    int[] lengths = Arrays.stream(args).mapToInt(Integer::parseInt).toArray();
    System.out.print(args.length == 0 ? table(100, 10_000, 1_000_000) : table(lengths));
  }

  /** A Markdown table of the median milliseconds from SQL text to a compiled plan, once warm. */
  public static String table(int... lengths) throws SQLException {
    StringBuilder table = new StringBuilder("| Items |");
    for (int length : lengths) {
      table.append(String.format(Locale.ROOT, " %,d |", length));
    }
    table.append("\n|---|").append("--:|".repeat(lengths.length)).append('\n');
    try (Connection connection = connect()) {
      for (int i = 0; i < WARM_UPS; i++) {
        for (Shape shape : SHAPES) {
          prepareAndCheck(connection, shape, lengths[0]);
        }
      }
      for (Shape shape : SHAPES) {
        table.append("| ").append(shape.name()).append(" |");
        for (int length : lengths) {
          table.append(
              String.format(Locale.ROOT, " %,.0f |", medianMillis(connection, shape, length)));
        }
        table.append('\n');
      }
    }
    return table.toString();
  }

  private static double medianMillis(Connection connection, Shape shape, int length)
      throws SQLException {
    long[] nanos = new long[Ints.constrainToRange(ITEMS_PER_FIGURE / length, 1, 15)];
    for (int i = 0; i < nanos.length; i++) {
      nanos[i] = prepareAndCheck(connection, shape, length);
    }
    Arrays.sort(nanos);
    return nanos[nanos.length / 2] / 1e6;
  }

  private static long prepareAndCheck(Connection connection, Shape shape, int length)
      throws SQLException {
    String sql = shape.sql(length);
    long start = System.nanoTime();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      long nanos = System.nanoTime() - start;
      for (int i = 0, count = statement.getParameterMetaData().getParameterCount();
          i < count;
          i++) {
        statement.setInt(i + 1, 3 * i);
      }
      try (ResultSet result = statement.executeQuery()) {
        int expected = Math.min(length, (ROWS + 2) / 3);
        checkState(result.next() && result.getInt(1) == expected, "%s: wrong count", shape.name());
      }
      return nanos;
    }
  }

  private static Connection connect() throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int k = 0; k < ROWS; k++) {
      rows.add(new Object[] {k, "key-" + k});
    }
    RelProtoDataType type =
        types ->
            types.builder().add("K", SqlTypeName.INTEGER).add("S", SqlTypeName.VARCHAR).build();
    Connection connection = DriverManager.getConnection("jdbc:sieve:sieve.planCache=0");
    connection.unwrap(CalciteConnection.class).getRootSchema().add("T", HeapTable.of(type, rows));
    return connection;
  }
}
