package dev.sieve.bench.suite;

import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Suite;
import dev.sieve.bench.sql.Workload;
import java.util.List;

/**
 * Sorts, windows and joins without a plain equality, over {@link AnalystData}. The results of
 * windows and joins are summed up, so that JDBC's transfer is not what is timed.
 */
final class AnalystSuites {
  private AnalystSuites() {}

  static Suite sorts(int rows) {
    return suite(
        "Sorts",
        rows,
        new Workload(
            "A DECIMAL with NULLs",
            "select id, amount from events order by amount desc nulls last, id"),
        new Workload("A DOUBLE", "select id, score from events where score > 0.5 order by score"),
        new Workload(
            "A user and a time", "select user_id, ts, id from events order by user_id, ts"),
        new Workload(
            "Long strings", "select url, id from events where kind <> 'view' order by url, id"),
        new Workload(
            "Four keys, with a wide payload",
            "select * from events where kind = 'purchase' order by country, sold desc, amount, id"),
        new Workload("Nearly in order", "select ts, id from events order by ts, id"),
        new Workload(
            "The latest 100", "select id, ts, url from events order by ts desc, id limit 100"),
        new Workload(
            "The first 1,000 by strings",
            "select country, url, id from events order by country, url, id limit 1000"),
        new Workload(
            "A deep page",
            "select id, score, url from events order by score, id limit 50 offset " + rows / 2),
        new Workload(
            "Groups by their sum",
            "select user_id, sum(amount) total from events group by user_id"
                + " order by total desc nulls last, user_id"));
  }

  static Suite windows(int rows) {
    return suite(
        "Windows",
        rows,
        summed("A running total", "sum(amount) over (partition by user_id order by ts, id)"),
        summed(
            "A moving average",
            "avg(score) over (partition by product order by ts, id rows between 29 preceding and current row)"),
        summed(
            "The last hour",
            "count(*) over (partition by country order by ts range interval '1' hour preceding)"),
        summed("A share of the total", "score / sum(score) over (partition by country, kind)"),
        summed(
            "Three ranks of one order",
            "rank() over (order by score) + ntile(100) over (order by score)"
                + " + cume_dist() over (order by score)"),
        summed("Ranks within long strings", "dense_rank() over (partition by url order by sold)"),
        summed(
            "Distinct in a moving frame",
            "count(distinct product) over (partition by kind order by id rows 999 preceding)"),
        summed(
            "The best still to come",
            "max(amount) over (partition by product order by id rows between current row and unbounded following)"),
        new Workload(
            "Sessions, by LAG",
            "select count(*) from (select ts, lag(ts) over (partition by user_id order by ts) before_ts"
                + " from events) e where before_ts is null or ts > before_ts + interval '30' minute"),
        new Workload(
            "Each user's latest",
            "select count(*), sum(amount), max(url) from (select amount, url, row_number() over"
                + " (partition by user_id order by ts desc, id) n from events) e where n = 1"),
        new Workload(
            "Each country's best three",
            "select country, id, score from (select country, id, score, rank() over"
                + " (partition by country order by score desc nulls last) n from events) e where n <= 3"));
  }

  static Suite ranges(int rows) {
    return suite(
        "Joins on ranges",
        rows,
        new Workload(
            "An address in a network",
            "select count(*), max(provider) from events e join networks n on e.ip between n.first_ip and n.last_ip"),
        new Workload(
            "An amount in a band",
            "select band, count(*) from events e left join bands b"
                + " on e.amount >= b.least_amount and e.amount < b.next_amount group by band"),
        new Workload(
            "A day in several campaigns",
            "select count(*), sum(discount) from events e join campaigns c on e.sold between c.first_day and c.last_day"),
        new Workload(
            "An event in its user's visit",
            "select count(*), sum(visit_id * 1e0) from events e join visits v on e.user_id = v.user_id"
                + " and e.ts >= v.began and (e.ts < v.ended or v.ended is null)"),
        new Workload(
            "Overlapping visits",
            "select count(*) from visits a join visits b on a.began < b.ended and b.began < a.ended"
                + " and a.visit_id < b.visit_id"),
        new Workload(
            "Visits without a refund",
            "select count(*) from visits v where not exists (select 1 from events e"
                + " where e.kind = 'refund' and e.ts between v.began and v.ended)"),
        new Workload(
            "A purchase within a day",
            "select count(*) from events a where a.kind = 'click' and exists (select 1 from events b"
                + " where b.kind = 'purchase' and b.user_id = a.user_id and b.ts > a.ts"
                + " and b.ts <= a.ts + interval '1' day)"),
        new Workload(
            "The price at the time",
            "select count(*), sum(price) from events e asof join prices p"
                + " match_condition e.ts >= p.changed on e.product = p.product"),
        new Workload(
            "The same email or phone",
            "select count(*) from users a join users b on (a.email = b.email or a.phone = b.phone)"
                + " and a.user_id < b.user_id where a.country = 'India'"));
  }

  private static Workload summed(String name, String window) {
    return new Workload(
        name, "select count(w), min(w), max(w) from (select " + window + " w from events) e");
  }

  private static Suite suite(String title, int rows, Workload... workloads) {
    return Suite.of(title, AnalystData.of(rows), 100, List.of(workloads))
        .comparing(
            new Suite.Gain("Arrow against DuckDB", Contender.ARROW, Contender.DUCKDB),
            new Suite.Gain("Rows against stock", Contender.ROWS, Contender.TUNED));
  }
}
