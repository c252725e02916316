package dev.sieve.bench.suite;

import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Suite;
import dev.sieve.bench.sql.Workload;
import java.util.List;

/** Queries over {@link AnalystData} whose time goes into handing many rows to the caller. */
final class ResultSuite {
  private ResultSuite() {}

  static Suite of(int rows) {
    return Suite.of(
            "Results to the caller",
            AnalystData.of(rows / 2),
            40,
            List.of(
                new Workload("Numbers", "select id, user_id, quantity, score from events"),
                new Workload("Strings", "select kind, country, url from events"),
                new Workload("DECIMALs and times", "select amount, ts, sold from events"),
                new Workload("Whole rows", "select * from events where kind = 'purchase'"),
                new Workload(
                    "Computed columns", "select id + 1, amount * quantity, score * 2 from events"),
                new Workload(
                    "A list that keeps every row",
                    "select id, score from events where product not in (-1, -2, -3)"),
                new Workload(
                    "A sub-query that keeps every row",
                    "select id, score from events where user_id in (select user_id from users)"),
                new Workload(
                    "A join",
                    "select e.id, u.email from events e join users u on e.user_id = u.user_id")))
        .on(Contender.TUNED, Contender.DUCKDB, Contender.ROWS, Contender.ARROW);
  }
}
