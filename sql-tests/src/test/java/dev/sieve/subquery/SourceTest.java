package dev.sieve.subquery;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.HeapTable;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.StreamableTable;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How often sub-queries read their tables, and what they leave alone. */
class SourceTest {
  /** The rows of {@code I}, as a table or a stream that counts its scans. */
  private static final class Counted extends AbstractTable
      implements ScannableTable, StreamableTable {
    private final HeapTable table = Database.table(Database.I);
    private final AtomicInteger scans = new AtomicInteger();

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return table.getRowType(types);
    }

    @Override
    public Enumerable<@Nullable Object[]> scan(DataContext root) {
      return Linq4j.asEnumerable(
          () -> {
            scans.incrementAndGet();
            return table.rows().iterator();
          });
    }

    @Override
    public Table stream() {
      return table;
    }
  }

  /** A table that the validator does not take for a stream. */
  private static Table asTable(Counted counted) {
    class Plain extends AbstractTable implements ScannableTable {
      @Override
      public RelDataType getRowType(RelDataTypeFactory types) {
        return counted.getRowType(types);
      }

      @Override
      public Enumerable<@Nullable Object[]> scan(DataContext root) {
        return counted.scan(root);
      }
    }
    return new Plain();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id from o where exists (select 1 from t where t.g = o.g or t.x = o.x)",
        "select id, (select count(*) from i where i.x < t.x) from t",
        "select id from t where exists (select 1 from i where i.g = t.g union all select 1 from o where o.x = t.x)",
        "select o.id from o full join t on exists (select 1 from i where i.g = o.g and i.x = t.x)",
        "select o.id from o full join i on exists (select 1 from t where t.g = o.g and t.x = i.x)",
        "select coalesce((select max(x) from t where t.g = o.g), 0) from o",
        "select id from o where (select max(x) from t where t.g = o.g) between 1 and 5",
        "select id, array(select x from t where t.g = o.g) from o",
        "select id from o where x * 1e0 > all (select x from t)",
        "select g, count(*) from t group by grouping sets ((g), (g), ())",
        "with recursive r (n) as (select 1 union all select t.id + 1 from r join t on t.id = n) select n from r"
      })
  void readsATableOnceIfItIsNamedOnce(String sql) throws SQLException {
    try (Database database = Database.sieve("")) {
      Counted table = new Counted();
      database.schema().add("T", asTable(table));
      String rows = database.rows(sql);
      assertEquals(1, table.scans.get());
      assertEquals(database.rows(sql.replaceAll("(from|join) t\\b", "$1 i t")), rows);
    }
  }

  @Test
  void keepsNoRowsOfASelfJoin() throws SQLException {
    try (Database database = Database.sieve("")) {
      assertFalse(database.plan("select id from o where x in (select g from o)").contains("Spool"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select stream id from t where x in (select x from o)                              | 1 4 5
          select stream id from t where not exists (select 1 from o where o.g = t.g)         | 5 6 7
          select stream (select count(*) from o where o.x < t.x) from t where id < 4         | 0 1 4
          select stream t.id from t join o on t.id = o.id and o.x in (select x from i)       | 1 3 5
          select stream m from t, lateral (select max(x) m from o where o.g = t.g) where id < 4 | 4 4 5
          select stream sum(id) over (order by id rows 1 preceding) from t where id < 4 | 1 3 5
          """)
  void aStreamTakesSubQueries(String sql, String rows) throws SQLException {
    try (Database database = Database.sieve("")) {
      database.schema().add("T", new Counted());
      assertEquals(rows, database.rows(sql));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id from o where id > 9 and x in (select 1 / (id - id) from i)",
        "select id from o where id > 9 and x not in (select 1 / (id - id) from i)",
        "select x in (select 1 / (id - id) from i) from o where id > 9",
        "select (select x from i) from o where id > 9",
        "select (select max(1 / (id - id)) from i) from o where id > 9",
        "select id from o where id > 9 and exists (select 1 from i where i.g = o.g and 1 / (i.id - i.id) > 0)",
        "select m from (select * from o where id > 9) o, lateral (select max(1 / (id - id)) m from i where i.g = o.g)"
      })
  void doesNotEvaluateASubQueryWithoutOuterRows(String sql) throws SQLException {
    try (Database database = Database.sieve("")) {
      assertEquals("", database.rows(sql));
    }
  }

  @Test
  void aParameterTakesTheTypeOfItsSubQuery() throws SQLException {
    try (Database database = Database.sieve("")) {
      assertEquals(
          "1 2", database.rows("select id from o where ? in (select x from i where i.g = o.g)", 8));
      assertEquals(
          "3 4 5",
          database.rows(
              "select id from o where ? > all (select x from i where i.g = o.g and x > 0)", 6));
    }
  }

  @Test
  void aConformanceMayRefuseAQualifiedMergedColumn() throws SQLException {
    try (Database database = Database.sieve("conformance=ORACLE_12")) {
      assertEquals(
          "1:4 2:2", database.rows("select g, count(o.id) from o join i using (g) group by g"));
      assertTrue(
          database
              .failure("select o.g from o join i using (g)")
              .contains("Cannot qualify common column"));
    }
  }

  @Test
  void aRecursionLeavesTheTableOfItsNameAlone() throws SQLException {
    try (Database database = Database.sieve("")) {
      assertEquals(
          "1 2",
          database.rows(
              "with recursive o (n) as (select 1 union all select n + 1 from o where n < 2) select n from o"));
      assertEquals("5", database.rows("select count(*) from o"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          select g, (select count(*) from i where i.x = o.x) from o group by g        | Expression 'O.X' is not being grouped
          select g from o where exists (select 1 from i where i.x = max(o.x)) group by g | Aggregate expression is illegal in WHERE
          select id, (select max(o.x) from i limit 1) from o                           | Expression 'ID' is not being grouped
          select sum((select max(o.x))) from o                                         | Aggregate expressions cannot be nested
          select 1 from o full join lateral (select x from i where i.g = o.g) on true  | Only an INNER or a LEFT JOIN
          select 1 from o join (select 1 as y) using (x)                               | Column 'X' not found
          select 1 from o join (select true as x) using (x)                            | has incompatible types
          select x from o join i using (x), i j                                        | Column 'X' is ambiguous
          with recursive r (n) as (select 1 union select id from o where g in (select n from r)) select n from r | must stand in a FROM clause
          with recursive r (n) as (select 1 union all select n * 1.5 from r where n < 3) select n from r | adds decimal places
          """)
  void refusesWithTheCause(String sql, String cause) throws SQLException {
    try (Database database = Database.sieve("")) {
      String message = database.failure(sql);
      assertTrue(message.contains(cause), message);
    }
  }
}
