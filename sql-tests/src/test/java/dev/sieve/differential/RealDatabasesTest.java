package dev.sieve.differential;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import dev.sieve.databases.Engine;
import dev.sieve.databases.ScratchDatabase;
import dev.sieve.embedding.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Runs random statements and random changes with their tables split over two products and the heap.
 * {@code -Ddatabases.statements=N} sets how many of each, and {@code -Drandom.first=N} the first
 * seed.
 */
class RealDatabasesTest {
  private static final long FIRST = Long.getLong("random.first", 0);
  private static final long COUNT = Long.getLong("databases.statements", 60);

  /** Each engine has two, since both databases of a trial may be of one product. */
  private static final List<ScratchDatabase> firsts = new ArrayList<>();

  private static final List<ScratchDatabase> seconds = new ArrayList<>();

  @BeforeAll
  static void create() throws SQLException {
    assumeTrue(Engine.hasServers(), "it is part of sql-tests/databases/check");
    for (Engine engine : Engine.available()) {
      if (engine != Engine.HSQLDB) {
        firsts.add(engine.create());
        seconds.add(engine.create());
      }
    }
  }

  @AfterAll
  static void drop() throws SQLException {
    for (ScratchDatabase database : Iterables.concat(firsts, seconds)) {
      database.close();
    }
  }

  @Test
  void queriesAnswerAsTheNaiveEvaluatorDoes() throws SQLException {
    List<String> failures = new ArrayList<>();
    for (long seed = FIRST; seed < FIRST + COUNT; seed++) {
      Trial trial = Trial.of(seed, List.of(Storage.SPLIT), Statements.Dialect.SIEVE);
      try (Placement placement = new Placement(seed, trial.tables())) {
        placement.note(trial.check(() -> Jdbc.rowsInOrder(placement.sieve, trial.sql())), failures);
      }
    }
    assertTrue(failures.isEmpty(), failures.size() + " fail:\n" + String.join("\n\n", failures));
  }

  @Test
  void changesLeaveTheTablesAsTheNaiveEvaluatorDoes() throws SQLException {
    List<String> failures = new ArrayList<>();
    int refused = 0;
    for (long seed = FIRST; seed < FIRST + COUNT; seed++) {
      Dice dice = new Dice(seed);
      List<SmallTable> tables =
          SmallTable.generate(
              dice,
              dice.pick(
                  List.of(
                      ValueType.INTEGER, ValueType.INTEGER, ValueType.DECIMAL, ValueType.DOUBLE)));
      Change change = change(dice, tables);
      try (Placement placement = new Placement(seed, tables)) {
        boolean done = true;
        String error = "";
        try (Statement statement = placement.sieve.createStatement()) {
          statement.executeUpdate(change.sql());
        } catch (SQLException e) {
          done = false;
          error = "\nafter " + Throwables.getRootCause(e);
          refused++;
        }
        for (SmallTable table : tables.subList(0, 3)) {
          List<List<@Nullable Integer>> rows =
              done && table.number() == 0 ? change.rows() : table.rows();
          String expected = rows.stream().map(Object::toString).sorted().toList().toString();
          placement.note(
              new Trial(Storage.SPLIT, tables, change.sql() + error, expected)
                  .check(() -> placement.databaseOf(table).rows("SELECT * FROM " + table.name())),
              failures);
        }
      }
    }
    assertTrue(failures.isEmpty(), failures.size() + " fail:\n" + String.join("\n\n", failures));
    // A database may lack a sub-query that the change needs.
    assertTrue(refused <= 2 + COUNT / 3, refused + " of " + COUNT + " were refused");
  }

  /** A change of T0, and the rows that it leaves there. */
  private record Change(String sql, List<List<@Nullable Integer>> rows) {}

  private static Change change(Dice dice, List<SmallTable> tables) {
    Queries queries = new Queries(dice, tables, Statements.Dialect.SIEVE);
    Terms terms = queries.terms();
    SmallTable target = tables.get(0);
    List<List<@Nullable Integer>> rows = new ArrayList<>();
    int kind = dice.below(3);
    if (kind == 0) {
      Query source = queries.query(List.of(), 2);
      rows.addAll(target.rows());
      source
          .rows(Row.EMPTY)
          .forEach(row -> rows.add(Arrays.asList(9, row.get(0), row.get(1), 0, null)));
      return new Change(
          "INSERT INTO t0 (id, a, b, c) SELECT %s, k0, k1, 0 FROM (%s)"
              .formatted(target.type().literal(9), source.sql()),
          rows);
    }
    From from = From.of("t0 x", "x", SmallTable.COLUMNS, outer -> target.rows());
    Scope scope = Scope.of(from.columns(), List.of());
    Term condition = terms.aroundPredicate(scope);
    Term a = terms.number(scope);
    Term b = terms.number(scope);
    for (Row row : from.rows(Row.EMPTY)) {
      List<@Nullable Integer> values =
          new ArrayList<>(from.columns().stream().<@Nullable Integer>map(row::get).toList());
      if (condition.holds(row)) {
        values.set(1, a.value(row));
        values.set(2, b.value(row));
      }
      if (kind == 1 || !condition.holds(row)) {
        rows.add(values);
      }
    }
    return new Change(
        (kind == 1
                ? "UPDATE t0 x SET a = %s, b = %s".formatted(a.sql(), b.sql())
                : "DELETE FROM t0 x")
            + " WHERE "
            + condition.sql(),
        rows);
  }

  /** Two tables in one database, the third in another, and the last on the heap. */
  private static final class Placement implements AutoCloseable {
    final long seed;
    final ScratchDatabase first;
    final ScratchDatabase second;
    final Connection sieve;

    Placement(long seed, List<SmallTable> tables) throws SQLException {
      this.seed = seed;
      ValueType type = tables.get(0).type();
      first = pick(firsts, seed, type);
      second = pick(seconds, seed / firsts.size() + seed + 1, type);
      for (SmallTable table : tables.subList(0, 3)) {
        databaseOf(table).run("DROP TABLE IF EXISTS " + table.name());
        databaseOf(table)
            .run(
                Splitter.on(';')
                    .omitEmptyStrings()
                    .splitToStream(table.toSql())
                    .map(sql -> sql.replaceAll("CAST\\(NULL AS \\w+(\\([\\d,]+\\))?\\)", "NULL"))
                    .toArray(String[]::new));
      }
      sieve = ScratchDatabase.sieve("fun=calcite", first, second);
      SchemaPlus root = sieve.unwrap(CalciteConnection.class).getRootSchema();
      for (SmallTable table : tables.subList(0, 3)) {
        SchemaPlus schema = requireNonNull(root.subSchemas().get(table.number() < 2 ? "A" : "B"));
        root.add(
            table.name(), requireNonNull(schema.tables().getIgnoreCase(table.name())).entity());
      }
      root.add(tables.get(3).name(), tables.get(3).toHeap());
      HostObjects.addTo(root, tables);
    }

    /** SQLite has no dates. */
    private static ScratchDatabase pick(
        List<ScratchDatabase> databases, long turn, ValueType type) {
      List<ScratchDatabase> able =
          databases.stream()
              .filter(
                  database ->
                      database.engine() != Engine.SQLITE
                          || (type != ValueType.DATE && type != ValueType.TIMESTAMP)
                          || databases.size() == 1)
              .toList();
      return able.get((int) (turn % able.size()));
    }

    ScratchDatabase databaseOf(SmallTable table) {
      return table.number() < 2 ? first : second;
    }

    void note(@Nullable String failure, List<String> failures) {
      if (failure != null) {
        failures.add(
            "seed " + seed + " on " + first.engine() + " and " + second.engine() + ": " + failure);
      }
    }

    @Override
    public void close() throws SQLException {
      sieve.close();
    }
  }
}
