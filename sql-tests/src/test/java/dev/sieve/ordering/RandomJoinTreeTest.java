package dev.sieve.ordering;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Range;
import dev.sieve.data.HeapTable;
import dev.sieve.logical.stats.ColumnStatistics;
import dev.sieve.ordering.RandomJoins.From;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.Statistics;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * Random trees of all types of join give the rows of the order as written, whatever the statistics
 * claim, with and without join filters. {@code -Dtrees=n} tries more of them.
 */
class RandomJoinTreeTest {
  private static final int TREES = Integer.getInteger("trees", 120);
  private static final int TABLES = 4;

  @Test
  void anyOrderGivesTheRowsOfTheOrderAsWritten() {
    assertAll(IntStream.range(0, TREES).mapToObj(seed -> () -> check(new Random(seed * 7919L))));
  }

  private static void check(Random random) throws SQLException {
    List<List<List<Integer>>> tables = Stream.generate(() -> rows(random)).limit(TABLES).toList();
    From tree = new RandomJoins(tables, random).tree(2 + random.nextInt(6));
    List<Integer> shown = random.ints(3, 0, tree.columns().size()).distinct().boxed().toList();
    String sql =
        "SELECT "
            + shown.stream().map(tree.columns()::get).collect(Collectors.joining(", "))
            + " FROM "
            + tree.sql();
    Multiset<List<Integer>> expected = HashMultiset.create();
    tree.rows().forEach(row -> expected.add(shown.stream().map(row::get).toList()));
    // Without lists, the plan also goes through Volcano.
    for (String settings :
        List.of("", "sieve.prefilter=false;sieve.lists=" + random.nextBoolean())) {
      try (Connection connection = DriverManager.getConnection("jdbc:sieve:" + settings)) {
        for (int i = 0; i < TABLES; i++) {
          connection
              .unwrap(CalciteConnection.class)
              .getRootSchema()
              .add("T" + i, lying(tables.get(i), random));
        }
        assertEquals(
            expected,
            assertDoesNotThrow(() -> answer(connection, sql), sql),
            () -> sql + "\n" + tables);
      }
    }
  }

  private static List<List<Integer>> rows(Random random) {
    return Stream.generate(() -> random.ints(2, RandomJoins.NULL, 3).boxed().toList())
        .limit(3 + random.nextInt(4))
        .toList();
  }

  private static DescribedTable lying(List<List<Integer>> rows, Random random) {
    List<@Nullable Object[]> values = new ArrayList<>();
    rows.forEach(
        row -> values.add(row.stream().map(v -> v == RandomJoins.NULL ? null : v).toArray()));
    HeapTable table = HeapTable.of("K INTEGER NULL, V INTEGER NULL", values);
    if (random.nextInt(5) == 0) {
      return new DescribedTable(table.withoutStatistics(), column -> null);
    }
    List<ColumnStatistics> columns =
        Stream.generate(
                () ->
                    new ColumnStatistics(
                        magnitude(random),
                        random.nextInt(3) / 2.0,
                        Range.closed(0.0, magnitude(random))))
            .limit(2)
            .toList();
    return new DescribedTable(
        table.withStatistic(Statistics.of(magnitude(random), List.of())), columns::get);
  }

  private static double magnitude(Random random) {
    return Math.pow(10, random.nextInt(7)) - 1;
  }

  private static Multiset<List<Integer>> answer(Connection connection, String sql)
      throws SQLException {
    Multiset<List<Integer>> rows = HashMultiset.create();
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      while (results.next()) {
        List<Integer> row = new ArrayList<>();
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          row.add(results.getObject(i) == null ? RandomJoins.NULL : results.getInt(i));
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
