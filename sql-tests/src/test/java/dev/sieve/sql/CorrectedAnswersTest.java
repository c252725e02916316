package dev.sieve.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import dev.sieve.scalar.corrected.Wildcards;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.calcite.runtime.SqlFunctions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The corrected answers that need a property of the connection, or are errors or plans. */
class CorrectedAnswersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
          fun=postgresql # CARDINALITY(ARRAY_AGG(n RESPECT NULLS ORDER BY n)), CARDINALITY(ARRAY_AGG(n)) FROM t # 3,2
          fun=postgresql # ARRAY_AGG(id RESPECT NULLS) IS NULL FROM t WHERE id > 9 # true
          fun=postgresql # STRING_AGG(s, '-' ORDER BY id DESC) OVER () FROM t WHERE id < 3 # b-abc b-abc
          fun=postgresql # s || U&'\\000AÉ' ILIKE 'ABC_é' FROM t WHERE id = 1 # true
          fun=bigquery # COUNTIF(n > 3) OVER (ORDER BY id) FROM t # 0 1 1
          fun=bigquery # SAFE_CAST(SQRT(b) AS INTEGER) FROM t WHERE id > 1 # 2 null
          fun=all # LEFT(s || '😀x', 2), RIGHT('😀' || s, 2), LPAD(s, 3, '😀'), INSTR('😀' || s, 'b') FROM t WHERE id = 2 # b😀,😀b,😀😀b,2
          fun=all # DAYNAME(ts), MONTHNAME(ts), UNIX_SECONDS(ts) FROM t WHERE id = 3 # Wednesday,December,-1
          timeZone=Europe/Berlin # CAST(CAST(CAST(ts AS TIMESTAMP(3) WITH LOCAL TIME ZONE) + INTERVAL '1' MONTH AS TIMESTAMP(0)) AS VARCHAR) FROM t WHERE id = 2 # 2020-04-01 00:00:00
          timeZone=Europe/Berlin # CAST(CAST(FLOOR(CAST(ts AS TIMESTAMP(3) WITH LOCAL TIME ZONE) TO DAY) AS TIMESTAMP(0)) AS VARCHAR) FROM t WHERE id = 1 # 2020-02-29 00:00:00
          timeZone=Asia/Kolkata;fun=all # EXTRACT(EPOCH FROM z), HOUR(z), MINUTE(z), DAYNAME(z), TO_CHAR(z, 'DD HH24') FROM (SELECT CAST(ts AS TIMESTAMP(3) WITH LOCAL TIME ZONE) AS z FROM t WHERE id = 2) # 1583001000,0,0,Sunday,01 00
          timeZone=Asia/Tokyo # id FROM t WHERE CAST(ts AS TIMESTAMP(3) WITH LOCAL TIME ZONE) = TIMESTAMP '2020-03-01 00:00:00' # 2
          fun=standard # CHAR_LENGTH(N'日本' || s), n'é' || N'語''' FROM t WHERE id = 2 # 3,é語'
          sieve.joins=false # COUNT(*) FROM (WITH r AS (SELECT RAND() AS x FROM t) SELECT 1 FROM r a JOIN r b USING (x)) # 3
          """)
  void givesSqlsAnswer(String properties, String select, String rows) throws SQLException {
    try (Connection connection = Rows.connect(properties + ";locale=en")) {
      assertEquals(rows, Rows.of(connection, "SELECT " + select));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
          CAST(SQRT(b) AS INTEGER) FROM t WHERE id > 1 # Cannot convert NaN
          CAST(SQRT(b) AS DECIMAL(19, 2)) FROM t # Cannot convert NaN
          CAST(CAST('NaN' AS DOUBLE) AS SMALLINT) # Cannot convert NaN
          1 FROM t a JOIN t b ON a.id = b.id JOIN t c USING (n) # not unique
          1 FROM t a CROSS JOIN t b NATURAL JOIN t c # not unique
          RANK() FILTER (WHERE n > 3) OVER (ORDER BY id) FROM t # does not take FILTER
          RANK() OVER a FROM t WINDOW a AS (b), b AS (a) # not found
          id FROM t WINDOW a AS (ORDER BY missing) # not found
          n, RANK() OVER a FROM t GROUP BY n WINDOW a AS (ORDER BY id) # not being grouped
          -n AS n FROM t WINDOW a AS (ORDER BY n) ORDER BY RANK() OVER a # hides a column
          DISTINCT id FROM t ORDER BY SUM(n) OVER () # not in the select clause
          id FROM t WHERE s LIKE s || '!' ESCAPE '!' # Invalid escape sequence
          """)
  void isAnError(String select, String cause) throws SQLException {
    try (Connection connection = Rows.connect("")) {
      Exception error =
          assertThrows(Exception.class, () -> Rows.of(connection, "SELECT " + select));
      assertTrue(Throwables.getStackTraceAsString(error).contains(cause), error::toString);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "YEAR(d) = 2020, true",
    "YEAR(ts) BETWEEN 2019 AND 2020, true",
    "YEAR(ts) = 2020 AND MONTH(ts) >= 3, true",
    "FLOOR(d TO MONTH) = DATE '2020-02-01', true",
    "MONTH(d) = 2, false",
    "YEAR(d) = 2020 OR MONTH(d) = 2, false"
  })
  void aYearOrAMonthBecomesARange(String condition, boolean whole) throws SQLException {
    try (Connection connection = Rows.connect("")) {
      String plan = Rows.of(connection, "EXPLAIN PLAN FOR SELECT id FROM t WHERE " + condition);
      assertEquals(whole, !plan.contains("FLAG("), plan);
    }
  }

  @Test
  void anUnsignedValueIsNeverNegative() throws SQLException {
    String sql = "SELECT CAST(CAST(b AS DECIMAL(19, 0)) + 4 AS BIGINT UNSIGNED) AS u FROM t";
    try (Connection connection = Rows.connect("");
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      assertTrue(rows.next());
      assertEquals(new BigDecimal("9223372036854775811"), rows.getObject("U"));
      assertEquals(new BigDecimal("9223372036854775811"), rows.getBigDecimal(1));
      assertEquals(0x1p63, rows.getDouble(1));
      assertEquals("22003", assertThrows(SQLException.class, () -> rows.getLong(1)).getSQLState());
    }
  }

  /** Calcite's own LIKE is right where there is no line break. */
  @Test
  void wildcardsMatchAsCalcitesDo() {
    Random random = new Random(1);
    SqlFunctions.LikeFunction calcite = new SqlFunctions.LikeFunction();
    for (int i = 0; i < 5000; i++) {
      String text = text(random, List.of("a", "b", "%", "!", "😀"));
      String pattern = text(random, List.of("a", "b", "%", "%", "_", "!%", "!!", "😀"));
      assertEquals(
          calcite.like(text, pattern, "!"),
          Wildcards.like(text, pattern, "!"),
          text + " " + pattern);
    }
  }

  private static String text(Random random, List<String> parts) {
    return random
        .ints(random.nextInt(6), 0, parts.size())
        .mapToObj(parts::get)
        .collect(Collectors.joining());
  }
}
