package dev.sieve.cli.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sieve.cli.answer.Verdict;
import dev.sieve.cli.engine.Database;
import dev.sieve.cli.engine.Engine;
import dev.sieve.cli.engine.EngineException;
import dev.sieve.cli.script.Query;
import dev.sieve.data.DuckDbTables;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** What becomes of an answer that stock could not give. */
class RefereeTest {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  /** Stock divides by zero here, as any engine does. */
  private static final Query FAILING = new Query("q", "VALUES 1 / 0", null);

  @Test
  void asksTheFallbackOrSaysUnchecked() throws EngineException {
    Query query = new Query("q", "VALUES 7", null);
    Database duckDb = () -> DuckDbTables.open(Map.of());
    try (Engine stock = new Engine("stock", Database.stock(new Properties()), LIMIT);
        Engine fallback = new Engine("DuckDB", duckDb, LIMIT)) {
      List<Outcome> outcomes =
          new Timing(List.of(stock), 1, new PrintWriter(new StringWriter()))
              .measure(List.of(FAILING, query, new Query("q", "VALUES 6", null)))
              .get(0);
      Outcome none = outcomes.get(0);
      Outcome seven = outcomes.get(1);

      assertEquals(
          Verdict.Kind.UNCHECKED, new Referee(stock, null).judge(query, none, seven).kind());
      Referee referee = new Referee(stock, fallback);
      assertEquals(
          new Verdict(Verdict.Kind.AGREE, "checked against DuckDB"),
          referee.judge(new Query("q", "SELECT 7", null), none, seven));
      assertEquals(
          Verdict.Kind.DIFFER, referee.judge(new Query("q", "SELECT 8", null), none, seven).kind());
      assertEquals(
          Verdict.Kind.UNCHECKED,
          referee.judge(new Query("q", "SELECT nope", null), none, seven).kind());
      Outcome six = outcomes.get(2);
      assertEquals(
          Verdict.Kind.AGREE, referee.judge(new Query("q", "SELECT 7", null), six, seven).kind());
      assertEquals(
          Verdict.Kind.DIFFER, referee.judge(new Query("q", "SELECT 6", null), six, seven).kind());
      assertEquals(Verdict.Kind.FAILED, referee.judge(query, seven, none).kind());
    }
  }
}
