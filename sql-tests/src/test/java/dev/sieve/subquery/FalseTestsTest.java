package dev.sieve.subquery;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sieve.data.HeapTable;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** IS FALSE and IS NOT FALSE over a test for NULL, wherever Calcite simplifies them. */
class FalseTestsTest {
  private static final HeapTable TABLE =
      HeapTable.of(
          "ID INTEGER, A INTEGER NULL, B INTEGER NULL, D DOUBLE",
          List.of(
              new Object[] {0, null, 0, 0.0},
              new Object[] {1, null, 2, 0.0},
              new Object[] {2, 0, 2, 0.0},
              new Object[] {3, 2, 0, Double.NaN},
              new Object[] {4, 2, null, 0.0},
              new Object[] {5, null, null, 0.0}));

  private static final List<String> PLACES =
      List.of(
          "select id from t where (#) ~ or id + 9 in (select a from t)",
          "select id from t where (#) ~ and id in (0, 1, 2, 3, 4, 5, 9)",
          "select id from t where not (not ((#) ~) or id > 9) and id in (select id from t)",
          "select id from (select id, (#) ~ as f from t where id in (select id from t)) where f",
          "select id from (select id, # as f from t where id in (select id from t)) where f ~",
          "select k from (select id as k from t) join t on k = id and (#) ~",
          "select k from (select id as k from t) where exists (select 1 from t where k = id and (#) ~)");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a is not null and a >= 1                       | 3 4     | 0 1 2 5
          not (a is null or a < 1)                       | 3 4     | 0 1 2 5
          (a is not null and a >= 1) or b >= 1           | 1 2 3 4 5 | 0
          coalesce(a, b) = 2                             | 1 3 4 5 | 0 2
          coalesce(a, id) >= 2 and id >= 0               | 3 4 5   | 0 1 2
          """)
  void keepTheirAnswer(String condition, String notFalse, String isFalse) throws SQLException {
    try (Database database = Database.sieve("")) {
      database.schema().add("T", TABLE);
      for (String place : PLACES) {
        String sql = place.replace("#", condition);
        assertEquals(notFalse, database.rows(sql.replace("~", "is not false")), sql);
        assertEquals(isFalse, database.rows(sql.replace("~", "is false")), sql);
      }
    }
  }

  @Test
  void aComparisonWithNanStaysFalse() throws SQLException {
    try (Database database = Database.sieve("")) {
      database.schema().add("T", TABLE);
      for (String place : PLACES) {
        String sql = place.replace("#", "a is not null and a >= 1 and d < 1");
        assertEquals("4", database.rows(sql.replace("~", "is not false")), sql);
      }
    }
  }
}
