package dev.sieve.grouping;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Joiner;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every function on every numeric type, against the textbook's formulas on exact numbers. */
class ArithmeticPropertyTest {
  private static final int GROUPS = 40;
  private static final MathContext DIGITS = new MathContext(60);
  private static final List<String> FUNCTIONS =
      List.of(
          "COUNT", "SUM", "AVG", "MIN", "MAX", "VAR_POP", "VAR_SAMP", "STDDEV_POP", "STDDEV_SAMP");

  /** A column's type, with the greatest magnitude of a value and of a sum. */
  private enum NumericColumn {
    TINYINT("TINYINT", "127", "127"),
    SMALLINT("SMALLINT", "32767", "32767"),
    INTEGER("INTEGER", "2147483647", "2147483647"),
    BIGINT("BIGINT", "9223372036854775807", "9223372036854775807"),
    MONEY("DECIMAL(7,2)", "99999.99", "99999999999999999.99"),
    WIDE("DECIMAL(19,4)", "999999999999999.9999", "999999999999999.9999"),
    REAL("REAL", "3.4E38", "3.4028235E38"),
    DOUBLE("DOUBLE", "1.7E308", "1.7976931348623157E308");

    final String type;
    final BigDecimal max;
    final BigDecimal maxSum;

    NumericColumn(String type, String max, String maxSum) {
      this.type = type;
      this.max = new BigDecimal(max);
      this.maxSum = new BigDecimal(maxSum);
    }

    /** The sum of decimals is exact, even if it has more digits than its type. */
    boolean isDecimal() {
      return this == MONEY || this == WIDE;
    }

    boolean isApproximate() {
      return this == REAL || this == DOUBLE;
    }

    Object box(BigDecimal value) {
      return switch (this) {
        case TINYINT -> value.byteValue();
        case SMALLINT -> value.shortValue();
        case INTEGER -> value.intValue();
        case BIGINT -> value.longValue();
        case MONEY, WIDE -> value.setScale(max.scale(), RoundingMode.DOWN);
        case REAL -> value.floatValue();
        case DOUBLE -> value.doubleValue();
      };
    }

    /**
     * Groups differ in kind: small values, the greatest, both ends in turn, any, close ones, none.
     */
    @Nullable Object draw(int group, int row, Random random) {
      BigDecimal small = BigDecimal.valueOf(random.nextInt(1800) - 900, 2);
      if (group % 8 == 7 || (group % 8 != 2 && random.nextInt(5) == 0)) {
        return null;
      }
      return box(
          switch (group % 8) {
            case 1 -> max;
            case 2 -> row % 4 < 2 ? max : max.negate();
            case 3 -> max.multiply(BigDecimal.valueOf(2 * random.nextDouble() - 1));
            case 4 -> max.min(new BigDecimal("1E9")).subtract(small.abs());
            case 5 -> this == DOUBLE ? small.scaleByPowerOfTen(-200) : new BigDecimal("0.1");
            default -> small;
          });
    }
  }

  private static final HeapTable TABLE = table();

  /** By column, function and group. */
  private static final Map<List<Object>, Optional<BigDecimal>> EXACT = new HashMap<>();

  @ParameterizedTest
  @EnumSource
  void groupsHaveExactResults(Setup setup) throws SQLException {
    try (Connection connection = setup.open(TABLE)) {
      for (NumericColumn column : NumericColumn.values()) {
        check(
            connection,
            column,
            "SELECT g, %s FROM t GROUP BY g",
            "%s(%s) FILTER (WHERE g IN (%s))");
      }
    }
  }

  @Test
  void windowsHaveExactResults() throws SQLException {
    try (Connection connection = Setup.ROWS.open(TABLE)) {
      for (NumericColumn column : NumericColumn.values()) {
        check(
            connection,
            column,
            "SELECT g, %s FROM t",
            "%1$s(CASE WHEN g IN (%3$s) THEN %2$s END) OVER (PARTITION BY g)");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ARROW", "SPILLED_ROWS", "CALCITES_OPERATORS"})
  void aResultThatDoesNotFitIsAnError(Setup setup) throws SQLException {
    try (Connection connection = setup.open(TABLE)) {
      for (NumericColumn column : NumericColumn.values()) {
        for (String function :
            column.isDecimal() ? List.of("VAR_POP") : List.of("SUM", "VAR_POP")) {
          String sql = "SELECT %s(c_%s) FROM t GROUP BY g".formatted(function, column);
          SQLException e = assertThrows(SQLException.class, () -> Jdbc.rows(connection, sql), sql);
          assertEquals("22003", e.getSQLState(), sql);
          Jdbc.assertContains(
              e.getMessage(), function, column == NumericColumn.DOUBLE ? "scale" : "CAST(");
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ROWS", "DICTIONARIES_ON_TWO_THREADS", "CALCITES_OPERATORS"})
  void noRowsHaveOnlyACount(Setup setup) throws SQLException {
    try (Connection connection = setup.open(TABLE)) {
      for (NumericColumn column :
          List.of(NumericColumn.INTEGER, NumericColumn.MONEY, NumericColumn.DOUBLE)) {
        String calls =
            FUNCTIONS.stream()
                .map(function -> function + "(c_" + column + ")")
                .collect(Collectors.joining(", "));
        String sql = "SELECT " + calls + " FROM t WHERE g < 0";
        assertEquals(
            List.of("0" + "|null".repeat(FUNCTIONS.size() - 1)), Jdbc.rows(connection, sql));
        assertEquals(List.of(), Jdbc.rows(connection, sql + " GROUP BY g"));
      }
    }
  }

  /** Each function sees only the groups whose result fits. */
  private static void check(Connection connection, NumericColumn column, String query, String call)
      throws SQLException {
    List<List<Integer>> fitting =
        FUNCTIONS.stream()
            .map(
                function ->
                    IntStream.range(0, GROUPS)
                        .filter(group -> fits(column, function, group))
                        .boxed()
                        .toList())
            .toList();
    String calls =
        IntStream.range(0, FUNCTIONS.size())
            .mapToObj(
                f ->
                    call.formatted(
                        FUNCTIONS.get(f), "c_" + column, Joiner.on(", ").join(fitting.get(f))))
            .collect(Collectors.joining(", "));
    Set<Integer> seen = new HashSet<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query.formatted(calls))) {
      while (result.next()) {
        int group = result.getInt(1);
        seen.add(group);
        for (int f = 0; f < FUNCTIONS.size(); f++) {
          if (fitting.get(f).contains(group)) {
            assertResult(column, FUNCTIONS.get(f), group, result.getObject(f + 2));
          }
        }
      }
    }
    assertEquals(GROUPS, seen.size());
  }

  private static void assertResult(
      NumericColumn column, String function, int group, @Nullable Object actual) {
    BigDecimal exact = exact(column, function, group);
    String what = function + " of " + column + " in group " + group;
    if (exact == null || actual == null) {
      assertEquals(exact, actual, what);
    } else if (function.equals("COUNT")) {
      assertEquals(exact.longValue(), actual, what);
    } else if (column.isApproximate()) {
      Number wanted = (Number) column.box(exact);
      double unit =
          column == NumericColumn.REAL
              ? Math.ulp(wanted.floatValue())
              : Math.ulp(wanted.doubleValue());
      double units = function.startsWith("VAR") || function.startsWith("STD") ? 1e3 : 0;
      assertEquals(wanted.doubleValue(), ((Number) actual).doubleValue(), units * unit, what);
    } else {
      assertEquals(column.box(exact), actual, what);
    }
  }

  private static boolean fits(NumericColumn column, String function, int group) {
    BigDecimal exact = exact(column, function, group);
    boolean sum = function.equals("SUM") || column.isApproximate();
    return exact == null
        || (sum && column.isDecimal())
        || exact.abs().compareTo(sum ? column.maxSum : column.max) <= 0;
  }

  private static @Nullable BigDecimal exact(NumericColumn column, String function, int group) {
    return EXACT
        .computeIfAbsent(
            List.of(column, function, group),
            key -> Optional.ofNullable(compute(function, values(column, group))))
        .orElse(null);
  }

  private static List<BigDecimal> values(NumericColumn column, int group) {
    int index = 1 + List.of(NumericColumn.values()).indexOf(column);
    return TABLE.rows().stream()
        .filter(row -> Objects.equals(row[0], group) && row[index] != null)
        .map(row -> (Number) requireNonNull(row[index]))
        .map(
            value ->
                column.isApproximate()
                    ? new BigDecimal(value.doubleValue())
                    : new BigDecimal(value.toString()))
        .toList();
  }

  private static @Nullable BigDecimal compute(String function, List<BigDecimal> values) {
    BigDecimal count = BigDecimal.valueOf(values.size());
    boolean sample = function.endsWith("SAMP");
    if (function.equals("COUNT") || values.size() <= (sample ? 1 : 0)) {
      return function.equals("COUNT") ? count : null;
    }
    BigDecimal sum = values.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    return switch (function) {
      case "SUM" -> sum;
      case "AVG" -> sum.divide(count, DIGITS);
      case "MIN" -> Collections.min(values);
      case "MAX" -> Collections.max(values);
      default -> {
        // Each distance from the mean is taken n times, so that it is exact.
        BigDecimal squares =
            values.stream()
                .map(value -> value.multiply(count).subtract(sum).pow(2))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        BigDecimal variance =
            squares.divide(
                count.pow(2).multiply(sample ? count.subtract(BigDecimal.ONE) : count), DIGITS);
        yield function.startsWith("VAR") ? variance : variance.sqrt(DIGITS);
      }
    };
  }

  private static HeapTable table() {
    Random random = new Random(15);
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int group = 0; group < GROUPS; group++) {
      for (int row = 0, size = group < 8 ? 1 : 2 + random.nextInt(40); row < size; row++) {
        List<@Nullable Object> values = new ArrayList<>(List.of(group));
        for (NumericColumn column : NumericColumn.values()) {
          values.add(column.draw(group, row, random));
        }
        rows.add(values.toArray());
      }
    }
    Collections.shuffle(rows, random);
    return HeapTable.of(
        Stream.of(NumericColumn.values())
            .map(column -> "C_" + column + " " + column.type + " NULL")
            .collect(Collectors.joining(", ", "G INTEGER, ", "")),
        rows);
  }
}
