package dev.sieve.lists;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.HeapTable;
import java.sql.SQLException;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What stands beside a list is evaluated for no more rows than SQL's author meant it to be. */
class NeighbourTest {
  private static final HeapTable T = Db.column(SqlTypeName.INTEGER, 0, 1, 2, 5, null);

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          select id from t where x <> 0 and 10 / x in (2, 5#); 2 3
          select id from t where x in (2, 5#) and 10 / x > 2; 2
          select id from t where x not in (0, 1#) and 10 / x > 2; 2
          select id from t where not (x in (0, 1#)) and 10 / x in (2, 3#); 3
          select id from t where x + 1 not in (1, 2#) and 10 / x > 2; 2
          select id from t where x = 0 or 10 / x in (2, 5#); 0 2 3
          select id from t where x in (0, 1#, 4 / x); 0 1 2
          select id from t where x not in (0, 1#, 4 / x); 3
          select id from t where case when x <> 0 then 10 / x in (2, 5#) else false end; 2 3
          select id, x <> 0 and 10 / x in (2, 5#) from t where id < 3; 0|false 1|false 2|true
          select id, x in (0, 1#, 4 / x) from t where id < 4; 0|true 1|true 2|true 3|false
          select 10 / x from t where x in (2, 5#); 2 5
          select id from t where id > 9 and x in (1, 1 / 0#); ''
          select a.id from t a join t b on a.id = b.id and a.x + b.x <> 0 and 20 / (a.x + b.x) in (2, 5#); 2 3
          """)
  void guardsHold(String query, String expected) throws SQLException {
    try (Db db = Db.sieve().with("T", T)) {
      assertEquals(expected, db.rows(query.replace("#", "")));
      assertEquals(expected, db.rows(query.replace("#", Db.padding(30))));
    }
  }

  /** A function that counts its calls. */
  public static final class Counted {
    private static final AtomicInteger CALLS = new AtomicInteger();

    private Counted() {}

    public static int eval(int value) {
      CALLS.incrementAndGet();
      return value;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"select id from t where @", "select id, @ from t"})
  void itemsOfTheRowAreComparedOnlyOnAMiss(String query) throws SQLException {
    try (Db db = Db.sieve().with("T", Db.column(SqlTypeName.INTEGER, 0, 1, 2, 5))) {
      db.schema().add("COUNTED", requireNonNull(ScalarFunctionImpl.create(Counted.class, "eval")));
      Counted.CALLS.set(0);
      db.rows(query.replace("@", "x in (counted(id), 0, 1, 5" + Db.padding(30) + ")"));
      assertEquals(1, Counted.CALLS.get());
    }
  }

  @Test
  void aRandomKeyIsDrawnOnce() throws SQLException {
    HeapTable many =
        Db.column(types -> types.createSqlType(SqlTypeName.INTEGER), Collections.nCopies(200, 1));
    try (Db db = Db.sieve().with("T", many)) {
      assertEquals("200", db.rows("select count(*) from t where rand_integer(3) in (0, 1, 2)"));
    }
  }

  /** Counts up for ever. */
  private static final class Endless extends AbstractTable implements ScannableTable {
    private final AtomicInteger read = new AtomicInteger();

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return types.builder().add("X", SqlTypeName.INTEGER).add("Y", SqlTypeName.INTEGER).build();
    }

    @Override
    public Enumerable<@Nullable Object[]> scan(DataContext root) {
      return Linq4j.asEnumerable(
          () ->
              Stream.generate(() -> new @Nullable Object[] {read.incrementAndGet(), 0}).iterator());
    }
  }

  @Test
  void limitStopsAnEndlessSource() throws SQLException {
    Endless endless = new Endless();
    try (Db db = Db.sieve().with("T", endless)) {
      assertEquals(
          "3 9", db.rows("select x from t where x in (3, 9" + Db.padding(30) + ") limit 2"));
      assertTrue(endless.read.get() < 100, () -> endless.read + " rows were read");
    }
  }
}
