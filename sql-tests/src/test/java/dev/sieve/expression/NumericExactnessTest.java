package dev.sieve.expression;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * Every pair of numeric types, nullable and not, as column, cast and COALESCE, in comparisons,
 * lists, joins and set operations, against exact arithmetic. {@code -Drounds=n} tries more.
 */
class NumericExactnessTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 1);

  /** Numbers that each type holds exactly if it holds them at all, and so also REAL. */
  private static final List<BigDecimal> SMALL = numbers("-2 -1.25 0 0.5 1 1.25 2 2.75 100 200");

  private static final List<BigDecimal> LARGE =
      numbers(
          "0.0000000001 1.0000000001 -128 127 255 65535 2147483647 -2147483648 4294967295"
              + " 9007199254740992 9007199254740993 9223372036854775807 -9223372036854775808"
              + " 9223372036854775808 18446744073709551615 99999999.99");

  private static final Map<String, IntPredicate> COMPARISONS =
      ImmutableMap.of("=", c -> c == 0, "<>", c -> c != 0, "<", c -> c < 0, ">=", c -> c >= 0);

  private final Random random = new Random(Long.getLong("seed", 11));
  private final List<String> faults = new ArrayList<>();

  /** A table of one column X, whose row i has {@code values[i]} and the ID i. */
  private record Operand(String table, NumberType type, List<@Nullable BigDecimal> values) {
    HeapTable rows() {
      List<@Nullable Object[]> rows = new ArrayList<>();
      values.forEach(
          v ->
              rows.add(
                  new @Nullable Object[] {rows.size(), v == null ? null : type.box().apply(v)}));
      return HeapTable.of(
          types ->
              types
                  .builder()
                  .add("ID", SqlTypeName.INTEGER)
                  .add("X", type.type().apply(types))
                  .nullable(values.contains(null))
                  .build(),
          rows);
    }

    List<BigDecimal> known() {
      return values.stream().filter(Objects::nonNull).toList();
    }
  }

  @Test
  void everyPairOfTypesMeetsExactly() throws SQLException {
    for (int round = 0; round < ROUNDS; round++) {
      for (NumberType left : NumberType.ALL) {
        for (NumberType right : NumberType.ALL) {
          // An exact number that meets an approximate one is rounded to it, as SQL allows.
          boolean exact = !left.isApproximate() && !right.isApproximate();
          check(operand("A", left, exact), operand("B", right, exact));
        }
      }
    }
    faults.forEach(System.out::println);
    assertEquals(List.of(), faults);
  }

  @Test
  void aFractionSurvivesBesideABigint() throws SQLException {
    Operand a =
        new Operand(
            "A",
            NumberType.decimal(10, 2),
            Arrays.asList(new BigDecimal("1.25"), BigDecimal.ONE, null));
    Operand b = new Operand("B", NumberType.ALL.get(2), numbers("1 2"));
    try (Connection connection = connect(a, b)) {
      assertEquals(
          List.of("1"), rows(connection, "select a.x from a join b on a.x = cast(b.x as bigint)"));
      assertEquals(List.of("1"), rows(connection, "select x from a where x = cast(id as bigint)"));
      assertEquals(
          List.of("1", "1.25"),
          rows(
              connection,
              "select x from a where x in (select cast(x as bigint) from b union all select x from a)"));
      assertEquals(
          List.of("1"), rows(connection, "select x from a where x / 3 > 0.33333333 and x < 1.001"));
    }
  }

  private Operand operand(String table, NumberType type, boolean large) {
    List<@Nullable BigDecimal> values = new ArrayList<>();
    Stream.concat(SMALL.stream(), large ? LARGE.stream() : Stream.empty())
        .filter(type::holds)
        .forEach(values::add);
    if (random.nextBoolean()) {
      values.add(null);
    }
    return new Operand(table, type, values);
  }

  /** The column, in one of the forms that leave its values as they are. */
  private String form(Operand operand) {
    String column = operand.table + ".x";
    return switch (random.nextInt(4)) {
      case 0 ->
          operand.type.sql() == null
              ? column
              : "cast(" + column + " as " + operand.type.sql() + ")";
      case 1 -> "coalesce(" + column + ", " + column + ")";
      default -> column;
    };
  }

  private void check(Operand a, Operand b) throws SQLException {
    String x = form(a);
    String y = form(b);
    String operator = pick(List.copyOf(COMPARISONS.keySet()));
    IntPredicate test = Objects.requireNonNull(COMPARISONS.get(operator));
    Set<String> inA = texts(a.values.stream());
    Set<String> inB = texts(b.values.stream());
    Stream<BigDecimal> members = a.known().stream().filter(n -> inB.contains(text(n)));
    String sql;
    Stream<String> expected;
    switch (random.nextInt(9)) {
      case 0 -> {
        sql = "select a.id, b.id from a join b on " + x + " = " + y;
        expected = pairs(a, b, c -> c == 0);
      }
      case 1 -> {
        sql =
            "select a.id, b.id from a, b where (" + x + " " + operator + " " + y + ") or a.id < 0";
        expected = pairs(a, b, test);
      }
      case 2 -> {
        sql = "select a.id, b.id from a, b where " + x + " between " + y + " and " + y;
        expected = pairs(a, b, c -> c == 0);
      }
      case 3 -> {
        sql = "select x from a where " + x + " in (select " + y + " from b)";
        expected = members.map(NumericExactnessTest::text);
      }
      case 4 -> {
        List<BigDecimal> items = b.known().stream().filter(n -> n.precision() < 19).toList();
        sql =
            "select x from a where "
                + x
                + " in "
                + items.stream()
                    .map(n -> literal(n, b.type))
                    .collect(Collectors.joining(", ", "(", ")"));
        expected = members.filter(items::contains).map(NumericExactnessTest::text);
      }
      case 5 -> {
        BigDecimal bound = pick(b.known().stream().filter(n -> n.precision() < 19).toList());
        sql = "select x from a where " + x + " " + operator + " " + literal(bound, b.type);
        expected =
            a.known().stream()
                .filter(n -> test.test(n.compareTo(bound)))
                .map(NumericExactnessTest::text);
      }
      case 6 -> {
        if (a.type.isUnsigned() != b.type.isUnsigned()) {
          // Calcite gives such a CASE the type of one branch, and a value outside it is an error.
          return;
        }
        sql =
            "select case when a.id = 0 then "
                + y
                + " else coalesce("
                + x
                + ", "
                + y
                + ") end from a, b";
        expected =
            IntStream.range(0, a.values.size())
                .boxed()
                .flatMap(
                    i ->
                        b.values.stream()
                            .map(
                                n ->
                                    text(i == 0 || a.values.get(i) == null ? n : a.values.get(i))));
      }
      default -> {
        String operation = pick(List.of("union", "intersect", "except"));
        sql = "select " + x + " from a " + operation + " select " + y + " from b";
        expected =
            (switch (operation) {
                  case "union" -> Sets.union(inA, inB);
                  case "intersect" -> Sets.intersection(inA, inB);
                  default -> Sets.difference(inA, inB);
                })
                .stream();
      }
    }
    List<String> right = expected.sorted().toList();
    Object answer;
    try (Connection connection = connect(a, b)) {
      answer = rows(connection, sql);
    } catch (SQLException | RuntimeException | AssertionError | ExceptionInInitializerError e) {
      answer =
          Ascii.truncate(
              String.valueOf(
                  e.getCause() != null && e.getCause().getSuppressed().length > 0
                      ? Throwables.getRootCause(e.getCause().getSuppressed()[0])
                      : Throwables.getRootCause(e)),
              200,
              "...");
    }
    if (!answer.equals(right)) {
      faults.add(
          name(a)
              + ", "
              + name(b)
              + ": "
              + sql
              + "\n  gave "
              + (answer instanceof List<?> rows
                  ? Sets.symmetricDifference(Set.copyOf(rows), Set.copyOf(right)) + " wrongly"
                  : answer));
    }
  }

  private static String name(Operand operand) {
    return operand
        .rows()
        .getRowType(new JavaTypeFactoryImpl())
        .getFieldList()
        .get(1)
        .getType()
        .getFullTypeString();
  }

  private static Stream<String> pairs(Operand a, Operand b, IntPredicate test) {
    List<BigDecimal> left = a.known();
    List<BigDecimal> right = b.known();
    return IntStream.range(0, left.size())
        .boxed()
        .flatMap(
            i ->
                IntStream.range(0, right.size())
                    .filter(j -> test.test(left.get(i).compareTo(right.get(j))))
                    .mapToObj(j -> i + "|" + j));
  }

  private String literal(BigDecimal number, NumberType type) {
    return type.sql() == null || random.nextBoolean()
        ? number.toPlainString()
        : "cast(" + number.toPlainString() + " as " + type.sql() + ")";
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Connection connect(Operand... operands) throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:sieve:");
    for (Operand operand : operands) {
      connection.unwrap(CalciteConnection.class).getRootSchema().add(operand.table, operand.rows());
    }
    return connection;
  }

  private static List<String> rows(Connection connection, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          String value = result.getString(i);
          cells.add(text(value == null ? null : new BigDecimal(value)));
        }
        rows.add(String.join("|", cells));
      }
    }
    return rows.stream().sorted().toList();
  }

  private static Set<String> texts(Stream<@Nullable BigDecimal> numbers) {
    return numbers.map(NumericExactnessTest::text).collect(Collectors.toSet());
  }

  private static String text(@Nullable BigDecimal number) {
    return number == null ? "null" : number.stripTrailingZeros().toPlainString();
  }

  private static List<BigDecimal> numbers(String text) {
    return Splitter.on(' ').splitToStream(text).map(BigDecimal::new).toList();
  }
}
