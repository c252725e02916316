package dev.sieve.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Result sets that are never closed, on a connection that lives on. */
class DroppedResultTest {
  private static final String JOIN = "select l.v, r.v from l join r on l.k = r.k";

  @Test
  @Timeout(60)
  void onlyAResultThatNothingReachesIsClosed() throws SQLException, InterruptedException {
    Numbers scanned = new Numbers(100_000);
    try (Connection connection = Jdbc.sieve("", Map.of("L", scanned, "R", new Numbers(50)))) {
      ResultSet held = connection.createStatement().executeQuery(JOIN);
      ResultSet unwrapped =
          connection.createStatement().executeQuery(JOIN).unwrap(AvaticaResultSet.class);
      assertTrue(connection.createStatement().executeQuery(JOIN).next());
      while (scanned.stillOpen() > 2) {
        System.gc();
        Thread.sleep(10);
      }
      assertEquals(2, scanned.stillOpen());
      assertEquals(50, count(held));
      assertEquals(50, count(unwrapped));
    }
  }

  private static int count(ResultSet rows) throws SQLException {
    int count = 0;
    while (rows.next()) {
      count++;
    }
    return count;
  }
}
