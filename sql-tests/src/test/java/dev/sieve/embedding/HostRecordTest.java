package dev.sieve.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A column that is an object of a host's class, where the query uses no other column. */
public class HostRecordTest {
  /** The class of the column. */
  public static final class Place {
    public final int x;
    public final int y;

    Place(int x, int y) {
      this.x = x;
      this.y = y;
    }
  }

  /** A row. */
  public static final class Site {
    public final int id;
    public final Place place;

    Site(int id) {
      this.id = id;
      this.place = new Place(10 * id, 0);
    }
  }

  /** A reflective schema. */
  public static final class Sites {
    public final Site[] sites = {new Site(1), new Site(2), new Site(3)};
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          select cardinality(collect(place)) from s.sites; 3
          select cardinality(collect(place)) from s.sites where id in (1, 3); 2
          select cardinality(collect(a.place)) from s.sites a join s.sites b on a.id = b.id + 1; 2
          select cardinality(collect(place)) from (select * from s.sites limit 2); 2
          select t.place.x from (select * from s.sites union all select * from s.sites) t where id = 2; 20 20
          """)
  void isReadAlone(String sql, String rows) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sieve:lex=JAVA")) {
      connection
          .unwrap(CalciteConnection.class)
          .getRootSchema()
          .add("s", new ReflectiveSchema(new Sites()));
      assertEquals(rows, String.join(" ", Jdbc.rowsInOrder(connection, sql)));
    }
  }
}
