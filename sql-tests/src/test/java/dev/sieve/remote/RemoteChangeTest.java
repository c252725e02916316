package dev.sieve.remote;

import static dev.sieve.embedding.Jdbc.assertContains;
import static dev.sieve.remote.Federation.list;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import dev.sieve.data.HeapTable;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A change of a remote table is one statement, or none. */
class RemoteChangeTest {
  private static final String STATE = "select count(*), sum(id), sum(v), max(s) from work";
  private static final String LOCAL =
      "(values (1, 'a'), (7, 'it''s'), (7, 'b\\'), (null, null)) loc(k, tag)";

  private static Federation db;

  @BeforeAll
  static void open() throws SQLException {
    db =
        new Federation(
            "sieve.remoteSqlLimit=20000",
            Federation.SALES + "; create table work(id int, v int, s varchar(9))");
    db.add(
        "LOC",
        HeapTable.of(
            "K INTEGER NULL, TAG VARCHAR(9) NULL",
            List.of(
                new Object[] {1, "a"},
                new Object[] {7, "it's"},
                new Object[] {7, "b\\"},
                new @Nullable Object[] {null, null})));
    db.addKeys("NOBODY", "INTEGER", List.of());
    db.addKeys("MANY", "INTEGER", IntStream.range(0, 9_000).boxed().toList());
  }

  @AfterAll
  static void close() throws SQLException {
    db.close();
  }

  @BeforeEach
  void refill() throws SQLException {
    db.runInDatabase(
        "delete from work; insert into work select nullif(x, 50), 1, 'A' from system_range(0, 99)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delete from r.work where id in (select k from r.tiny)",
        "delete from r.work w where not exists (select 1 from r.tiny t where t.k = w.id)",
        "delete from r.work w where id < (select max(id) from r.work x where x.id / 10 = w.id / 10)",
        "delete from r.work where id in (select k from loc)",
        "delete from r.work where id not in (select k from loc)",
        "delete from r.work where id not in (select k from loc where k > 0) and id in (select k from r.tiny)",
        "delete from r.work w where not exists (select 1 from loc where k = w.id and tag <> 'a')",
        "delete from r.work where id < (select max(k) from loc)",
        "update r.work set v = v + 1 where id in (select k from r.tiny)",
        "update r.work w set v = (select max(amount) from r.fact f where f.cust = w.id), s = 'z' where id < 9",
        "update r.work w set s = (select max(tag) from loc where k = w.id) where id in (select k from loc)",
        "insert into r.work select k, 2, 'x' from r.tiny t where exists (select 1 from r.fact f where f.cust = t.k group by f.cust having sum(amount) > 480)",
        "insert into r.work (id, s) select k, tag from loc",
        "merge into r.work w using (select k from r.tiny where k in (select cust from r.dim where region < 5)) t on w.id = t.k when matched then update set v = w.v + t.k when not matched then insert (id, v) values (t.k, 9)",
        "merge into r.work w using r.tiny t on w.id = t.k when matched then update set v = 3, s = 'm'",
        "merge into r.work w using (select k, max(tag) as tag from loc group by k) l on w.id = l.k when matched then update set s = l.tag when not matched then insert (s, id) values ('new', l.k)",
        "insert into r.work select cust, region, tag from r.dim join loc on k = cust"
      })
  void isOneStatement(String sql) throws SQLException {
    db.runInDatabase(sql.replaceAll("\\bloc\\b", Matcher.quoteReplacement(LOCAL)));
    String expected = db.rowsInDatabase(STATE);
    refill();
    db.update(sql);
    assertEquals(expected, db.rowsInDatabase(STATE));
    assertEquals(1, db.sent().size(), db.sent().toString());
    assertEquals(0, db.pulled() + db.openConnections());
  }

  @Test
  void countsTheChangedRows() throws SQLException {
    assertEquals(49, db.update("update r.work set v = 0 where id in " + list(1_500, i -> 2 * i)));
    assertEquals(
        2, db.update("delete from r.work where id = any (?) and v = ?", List.of(1, 2, 3), 1));
    assertEquals(0, db.update("insert into r.work (id) select k from nobody"));
    assertEquals(
        0, db.update("delete from r.work w where exists (select 1 from nobody where k = w.id)"));
    assertEquals(98, db.update("delete from r.work where id not in (select k from nobody)"));
  }

  @Test
  void showsItsLocalInputs() throws SQLException {
    assertContains(
        db.plan("delete from r.work where id in (select k from loc)"),
        "SieveRemoteModify",
        "IN (rows of input 0)",
        "[LOC]");
  }

  @Test
  void writesAPlainChangeToo() throws SQLException {
    assertContains(db.plan("delete from r.work where id > 5"), "SieveRemoteModify");
  }

  @Test
  void changesNothingPastTheLimits() throws SQLException {
    String before = db.rowsInDatabase(STATE);
    SQLException error =
        assertThrows(
            SQLException.class,
            () -> db.update("delete from r.work where id in (select k from many)"));
    assertContains(
        Throwables.getRootCause(error).getMessage(), "Nothing was changed", "sieve.remoteSqlLimit");
    assertEquals(List.of(), db.sent());
    assertEquals(before, db.rowsInDatabase(STATE));
  }
}
