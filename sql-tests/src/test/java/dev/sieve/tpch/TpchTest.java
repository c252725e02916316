package dev.sieve.tpch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.cli.answer.Answer;
import dev.sieve.cli.answer.AnswerCheck;
import dev.sieve.cli.answer.Ordering;
import dev.sieve.cli.answer.Verdict;
import dev.sieve.data.DuckDbTables;
import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sieve gives DuckDB's answer to each of the 22 queries. */
class TpchTest {
  /** At this scale every query finds rows. */
  private static final double SCALE = 0.01;

  private static Connection sieve;
  private static Connection duckDb;

  @BeforeAll
  static void load() throws SQLException {
    Map<String, HeapTable> tables = TpchTables.generate(SCALE);
    sieve = DriverManager.getConnection("jdbc:sieve:caseSensitive=false");
    tables.forEach(sieve.unwrap(CalciteConnection.class).getRootSchema()::add);
    duckDb = DuckDbTables.open(tables);
  }

  @AfterAll
  static void close() throws SQLException {
    sieve.close();
    duckDb.close();
  }

  static IntStream numbers() {
    return IntStream.rangeClosed(1, TpchQueries.COUNT);
  }

  @ParameterizedTest(name = "Q{0}")
  @MethodSource("numbers")
  void agreesWithDuckDb(int number) throws SQLException {
    String sql = TpchQueries.sql(number);
    Answer expected = answer(duckDb, DuckDbTables.withCalciteTypes(sql));
    assertTrue(expected.count() > 0);
    Verdict verdict =
        new AnswerCheck("DuckDB", expected, Ordering.of(List.of(), 0), null)
            .check(answer(sieve, sql));
    assertEquals(Verdict.Kind.AGREE, verdict.kind(), verdict.detail());
  }

  private static Answer answer(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      return Answer.read(results);
    }
  }
}
