package dev.sieve.bench.suite;

import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Suite;
import dev.sieve.bench.sql.Workload;
import java.util.List;
import java.util.Map;

/**
 * The less common aggregate functions, over {@link AnalystData}. Many groups are summed up again,
 * so that JDBC's transfer is not what is timed.
 */
final class AggregateSuite {
  private AggregateSuite() {}

  static Suite of(int rows) {
    return Suite.of("Aggregate functions", AnalystData.of(rows), 45, workloads())
        .withProperties(Map.of("caseSensitive", "false", "fun", "postgresql"))
        .comparing(
            new Suite.Gain("Arrow against DuckDB", Contender.ARROW, Contender.DUCKDB),
            new Suite.Gain("Rows against stock", Contender.ROWS, Contender.TUNED));
  }

  private static List<Workload> workloads() {
    return List.of(
        perUser("ARG_MAX of a string", "arg_max(url, id)", "max(a)"),
        perCountry("ARG_MIN and ARG_MAX", "arg_min(id, score), arg_max(id, ip)"),
        perCountry("MIN and MAX of strings", "min(url), max(url)"),
        perCountry(
            "Covariances", "covar_pop(score, score * quantity), covar_samp(score, score + flags)"),
        perCountry("CORR and a slope", "corr(score, quantity), regr_slope(amount, quantity)"),
        perUser("BIT_OR and BIT_XOR", "bit_or(flags) + bit_xor(quantity)", "max(a)"),
        perCountry("MODE", "mode(product)"),
        perCountry(
            "COUNT DISTINCT with FILTER", "count(distinct user_id) filter (where kind = 'view')"),
        perCountry("MEDIAN", "median(score)"),
        perUser(
            "A percentile of many groups",
            "percentile_disc(0.9) within group (order by amount)",
            "sum(a)"),
        perUser("STRING_AGG", "string_agg(kind, ',')", "sum(char_length(a))"),
        perUser("STRING_AGG in order", "string_agg(kind, '>' order by ts, id)", "max(a)"),
        perUser(
            "STRING_AGG of distinct values",
            "string_agg(distinct country, ',' order by country)",
            "max(a)"),
        new Workload(
            "ARRAY_AGG and UNNEST",
            "select count(*), sum(p) from (select user_id, array_agg(product) a from events group by user_id) g,"
                + " unnest(g.a) u(p) where p <> user_id"),
        new Workload(
            "MAX of a build's string",
            "select e.kind, max(u.email) from events e join users u on e.user_id = u.user_id group by e.kind"),
        new Workload(
            "Half a million strings",
            "select count(*), max(n) from (select url, count(*) n from events group by url) g"));
  }

  private static Workload perCountry(String name, String calls) {
    return new Workload(name, "select country, " + calls + " from events group by country");
  }

  private static Workload perUser(String name, String call, String summary) {
    return new Workload(
        name,
        "select count(*), "
            + summary
            + " from (select "
            + call
            + " a from events group by user_id) g");
  }
}
