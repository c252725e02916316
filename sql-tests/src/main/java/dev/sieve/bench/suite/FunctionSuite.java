package dev.sieve.bench.suite;

import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Suite;
import dev.sieve.bench.sql.Workload;
import dev.sieve.data.Dataset;
import dev.sieve.data.GeneratedTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Scalar functions as analysts use them, over {@link AnalystData} and a table of raw text. */
final class FunctionSuite {
  private FunctionSuite() {}

  static Suite of(int rows) {
    return Suite.of(
            "Functions",
            data(rows / 2),
            60,
            List.of(
                grouped(
                    "Truncating to a month",
                    "cast(date_trunc(ts, month) as date)",
                    "cast(date_trunc('month', ts) as date)"),
                workload(
                    "Truncating to an hour",
                    "select count(distinct %s) from events",
                    "floor(ts to hour)",
                    "date_trunc('hour', ts)"),
                grouped("Formatting a month", "to_char(ts, 'YYYY-MM')", "strftime(ts, '%Y-%m')"),
                extreme(
                    "Formatting a time",
                    "format_datetime('%Y-%m-%d %H:%M:%S', ts)",
                    "strftime(ts, '%Y-%m-%d %H:%M:%S')"),
                grouped("The name of a day", "dayname(sold)", "strftime(sold, '%a')"),
                grouped("DATE_PART", "date_part('quarter', ts)", "date_part('quarter', ts)"),
                summed(
                    "TIMESTAMPDIFF",
                    "timestampdiff(minute, timestamp '2024-01-01 00:00:00', ts)",
                    "date_sub('minute', timestamp '2024-01-01 00:00:00', ts)"),
                counted("ILIKE", "url ilike '%/BOOKS/%'", "url ilike '%/BOOKS/%'"),
                counted(
                    "STARTS_WITH and LENGTH",
                    "starts_with(url, 'https://shop.example.com/catalog/t') or length(url) > 70",
                    "starts_with(url, 'https://shop.example.com/catalog/t') or length(url) > 70"),
                counted(
                    "A regular expression",
                    "regexp_contains(url, 'ref=[0-9a-f]{7}$')",
                    "regexp_matches(url, 'ref=[0-9a-f]{7}$')"),
                grouped(
                    "REGEXP_EXTRACT",
                    "regexp_extract(url, 'catalog/([a-z-]+)/')",
                    "regexp_extract(url, 'catalog/([a-z-]+)/', 1)"),
                grouped("SPLIT_PART", "split_part(url, '/', 5)", "split_part(url, '/', 5)"),
                extreme(
                    "REPLACE, TRIM and LEFT",
                    "left(trim(replace(url, 'https://', '')), 40)",
                    "left(trim(replace(url, 'https://', '')), 40)"),
                summed("POSITION", "position('?' in url)", "position('?' in url)"),
                grouped("ROUND of a DOUBLE", "round(score, 1)", "round(score, 1)"),
                extreme(
                    "Logarithms and roots", "ln(score) + sqrt(score)", "ln(score) + sqrt(score)"),
                extreme("A DECIMAL quotient", "amount / quantity", "amount / quantity"),
                new Workload(
                        "JSON_VALUE",
                        "select json_value(body, '$.device.os'), count(*) from raw group by"
                            + " json_value(body, '$.device.os')")
                    .onDuckDb(
                        "select json_extract_string(body, '$.device.os'), count(*) from raw group by 1"),
                new Workload("SAFE_CAST", "select sum(safe_cast(code as bigint)) from raw")
                    .onDuckDb("select sum(try_cast(code as bigint)) from raw")))
        .withProperties(
            Map.of("caseSensitive", "false", "fun", "standard,bigquery,postgresql,mysql"))
        .on(Contender.TUNED, Contender.DUCKDB, Contender.ROWS, Contender.ARROW);
  }

  private static Workload grouped(String name, String calcite, String duckDb) {
    return workload(name, "select %1$s, count(*) from events group by %1$s", calcite, duckDb);
  }

  private static Workload extreme(String name, String calcite, String duckDb) {
    return workload(name, "select max(%s) from events", calcite, duckDb);
  }

  private static Workload summed(String name, String calcite, String duckDb) {
    return workload(name, "select sum(cast(%s as bigint)) from events", calcite, duckDb);
  }

  private static Workload counted(String name, String calcite, String duckDb) {
    return workload(name, "select count(*) from events where %s", calcite, duckDb);
  }

  private static Workload workload(String name, String query, String calcite, String duckDb) {
    return new Workload(name, query.formatted(calcite)).onDuckDb(query.formatted(duckDb));
  }

  private static Dataset data(int rows) {
    Map<String, GeneratedTable> tables = new HashMap<>(AnalystData.of(rows).tables());
    tables.keySet().retainAll(List.of("events"));
    List<String> systems = List.of("Android", "iOS", "Windows", "Linux");
    tables.put(
        "raw",
        GeneratedTable.seeded(
            "body VARCHAR, code VARCHAR NULL",
            rows / 2,
            (row, random) ->
                new @Nullable Object[] {
                  "{\"id\": %d, \"tags\": [\"a\", \"b\"], \"device\": {\"os\": \"%s\", \"width\": %d}, \"paid\": %s}"
                      .formatted(
                          row,
                          systems.get(random.nextInt(systems.size())),
                          random.nextInt(4000),
                          random.nextBoolean()),
                  row % 5 == 0
                      ? "n/a"
                      : row % 17 == 0 ? null : String.valueOf(random.nextInt(1 << 30))
                }));
    return new Dataset("functions-" + rows, tables);
  }
}
