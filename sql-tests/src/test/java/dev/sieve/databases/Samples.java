package dev.sieve.databases;

import com.google.common.collect.Lists;
import dev.sieve.remote.product.Entry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table with two columns of each kind that an {@link Entry} names, and calls on those. */
final class Samples {
  /** A column: its name, its type, and its values, which repeat down the table. */
  private record Sample(String name, String type, List<@Nullable String> values) {
    Sample(String name, String type, @Nullable String... values) {
      this(name, type, Arrays.asList(values));
    }
  }

  private static final int ROWS = 30;

  /** The second column of each kind of number has no zero, and that of integers is small. */
  private static final List<Sample> COLUMNS =
      List.of(
          new Sample("int1", "INTEGER", "7", "-7", null, "0", "5", "-20", "1234"),
          new Sample("int2", "BIGINT", "2", "-3", "1", null, "4", "3"),
          new Sample(
              "decimal1", "DECIMAL(9,3)", "19.995", "-2.5", null, "0", "0.29", "-0.125", "2.5"),
          new Sample("decimal2", "DECIMAL(6,1)", "0.1", "-1.5", "3", null, "7.5", "2"),
          new Sample("real1", "REAL", "1.5", "-2.75", null, "0", "2.5", "100.125", "-0.5"),
          new Sample("real2", "REAL", "0.5", "-4", "3", null, "1.25", "2"),
          new Sample("double1", "DOUBLE", "1.25", "-2.5", null, "0", "0.29", "2.675", "-19.99"),
          new Sample("double2", "DOUBLE", "0.1", "-4", "3", null, "1.5", "2"),
          new Sample(
              "text1", "VARCHAR(20)", "it's", " Ab c ", null, "", "a\\b%_", "Straße É", "日本[x]*?"),
          new Sample("text2", "VARCHAR(20)", "b", "%b%", "a\\b%", null, "%[x]*_", "A"),
          new Sample("char1", "CHAR(5)", "ab", "abcde", null, " a"),
          new Sample("char2", "CHAR(5)", "ab", null, "x"),
          new Sample("date1", "DATE", "2024-02-29", "1969-12-31", null, "2023-01-31", "2021-01-03"),
          new Sample("time1", "TIME(3)", "00:00:00", "23:59:59.999", null, "12:30:45.5"),
          new Sample(
              "timestamp1",
              "TIMESTAMP(6)",
              "2024-01-31 23:59:59.999",
              "1999-12-31 00:00:00",
              null,
              "2024-03-10 02:30:15.5"),
          new Sample("boolean1", "BOOLEAN", "true", null, "false", "true", "true"),
          new Sample("uuid1", "UUID", new UUID(0x4000, 1L << 63).toString(), null),
          new Sample("wholes", "VARCHAR(20)", "12", "-7", null, " 5 "),
          new Sample("fractions", "VARCHAR(20)", "1.5", "-2.259", null, "7"),
          new Sample("dates", "VARCHAR(30)", "2024-02-29", null, "1969-12-31"),
          new Sample(
              "stamps", "VARCHAR(30)", "2024-02-29 10:00:01.75", null, "1999-12-31 00:00:00"),
          new Sample("uuids", "VARCHAR(40)", new UUID(0x4000, 1L << 63).toString(), null),
          new Sample("booleans", "VARCHAR(20)", "true", null, "false"));

  private static final Map<String, String> LITERALS =
      Map.of(
          "positive", "2",
          "natural", "1",
          "nonzero", "-0.4",
          "blank", "' '",
          "word", "'%b_%'",
          "days", "INTERVAL '-31' DAY",
          "span", "INTERVAL '36:00:01.5' HOUR TO SECOND",
          "months", "INTERVAL '13' MONTH");

  private static final Map<String, String> TYPES =
      Map.of(
          "int", "INTEGER",
          "decimal", "DECIMAL(12, 2)",
          "text", "VARCHAR",
          "varchar", "VARCHAR(3)",
          "char", "CHAR(7)",
          "seconds", "TIMESTAMP(0)",
          "millis", "TIMESTAMP(3)",
          "timestamp", "TIMESTAMP(6)");

  /** The column whose text can be cast to each kind. */
  private static final Map<String, String> TEXTS =
      Map.of(
          "int", "wholes",
          "decimal", "fractions",
          "double", "fractions",
          "real", "fractions",
          "date", "dates",
          "seconds", "stamps",
          "millis", "stamps",
          "timestamp", "stamps",
          "uuid", "uuids",
          "boolean", "booleans");

  private Samples() {}

  /** Makes the table T, with an ID and a group G for each row. */
  static void fill(ScratchDatabase database) throws SQLException {
    List<Sample> columns =
        COLUMNS.stream().filter(column -> has(database.engine(), column.name())).toList();
    database.run(
        columns.stream()
            .map(column -> "x_" + column.name() + " " + column.type())
            .collect(
                Collectors.joining(", ", "CREATE TABLE t (id INTEGER NOT NULL, g INTEGER, ", ")")));
    for (int row = 0; row < ROWS; row++) {
      StringBuilder sql = new StringBuilder("INSERT INTO t VALUES (" + row + ", " + row % 4);
      for (Sample column : columns) {
        sql.append(", ")
            .append(
                literal(
                    column, column.values().get(row % column.values().size()), database.engine()));
      }
      database.run(sql + ")");
    }
  }

  private static String literal(Sample column, @Nullable String value, Engine engine) {
    if (value == null || column.type().matches("INTEGER|BIGINT|DECIMAL.*|REAL|DOUBLE|BOOLEAN")) {
      return String.valueOf(value);
    }
    return "'"
        + (engine.isMariadb() ? value.replace("\\", "\\\\") : value).replace("'", "''")
        + "'";
  }

  /** Whether a product and its driver have a type for a column. */
  private static boolean has(Engine engine, String column) {
    return switch (engine) {
      case SQLITE -> !column.matches("(date|time|timestamp|uuid)1");
      case MYSQL -> !column.equals("uuid1");
      default -> true;
    };
  }

  /** The calls that an entry stands for, one for each choice of kinds that has a column. */
  static List<String> calls(Entry entry, Engine engine) {
    List<String> calls = new ArrayList<>();
    for (List<String> kinds : Lists.cartesianProduct(entry.operands())) {
      String call = entry.shape().replace("COUNT()", "COUNT(*)");
      boolean cast = call.startsWith("CAST(");
      for (int i = 0; i < kinds.size(); i++) {
        call =
            call.replaceFirst(
                "(?<![\\w%'])_(?![\\w%'])",
                Matcher.quoteReplacement(
                    cast ? ofCast(kinds, i, engine) : operand(entry, kinds, i, engine)));
      }
      // A default has the type of its function's value.
      boolean alike =
          !entry.shape().matches("L(AG|EAD)\\(_, _, _\\)") || kinds.get(0).equals(kinds.get(2));
      if (alike && !call.contains("?")) {
        calls.add(call);
      }
    }
    return calls;
  }

  private static String ofCast(List<String> kinds, int index, Engine engine) {
    if (index == 1) {
      return TYPES.getOrDefault(kinds.get(1), kinds.get(1).toUpperCase(Locale.ROOT));
    }
    return kinds.get(0).equals("text") && TEXTS.containsKey(kinds.get(1))
        ? "x_" + TEXTS.get(kinds.get(1))
        : column(kinds.get(0), 0, engine);
  }

  /** Some functions take only some numbers. */
  private static String operand(Entry entry, List<String> kinds, int index, Engine engine) {
    String kind = kinds.get(index);
    String shape = entry.shape();
    if (shape.endsWith("ESCAPE _") && index == 2) {
      return "'!'";
    } else if (shape.equals("SUBSTRING(_ FROM _ FOR _)") && index == 2 && kind.equals("int")) {
      return "ABS(x_int2)";
    } else if (shape.matches("(LN|POWER|EXP)\\(.*") && index == 0) {
      return "ABS(" + column(kind, 1, engine) + ")";
    }
    return LITERALS.containsKey(kind)
        ? LITERALS.get(kind)
        : column(kind, shape.matches("(EXTRACT|TRIM).*") ? 0 : index, engine);
  }

  /** Gives a keyword as it is, and a question mark for a kind that has no column. */
  private static String column(String kind, int index, Engine engine) {
    if (kind.equals("binary") || !has(engine, kind + "1")) {
      return "?";
    } else if (engine == Engine.SQLITE && kind.equals("decimal")) {
      return index == 0 ? "2.5" : "0.25";
    }
    return Stream.of(kind + (index == 0 ? 1 : 2), kind + 1)
        .filter(name -> COLUMNS.stream().anyMatch(column -> column.name().equals(name)))
        .findFirst()
        .map(name -> "x_" + name)
        .orElse(kind.toUpperCase(Locale.ROOT));
  }
}
