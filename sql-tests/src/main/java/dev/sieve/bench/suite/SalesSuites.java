package dev.sieve.bench.suite;

import com.google.common.collect.ImmutableList;
import dev.sieve.bench.sql.Suite;
import dev.sieve.bench.sql.Workload;
import dev.sieve.data.Dataset;
import dev.sieve.data.GeneratedTable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Joins and groupings as applications write them. The fact table {@code p} has keys into {@code b},
 * with a tenth of its rows, {@code big}, with half of them, and two small dimensions.
 */
final class SalesSuites {
  private static final int SHOPS = 1000;
  private static final int DAYS = 365;
  private static final ImmutableList<String> KINDS =
      ImmutableList.of(
          "PROMO BRUSHED",
          "PROMO PLATED",
          "STANDARD BRUSHED",
          "STANDARD PLATED",
          "ECONOMY POLISHED",
          "LARGE ANODIZED",
          "SMALL BURNISHED",
          "MEDIUM POLISHED");

  private SalesSuites() {}

  static Suite joins(int rows) {
    return Suite.of(
        "Joins that return build columns",
        data(rows),
        35,
        List.of(
            new Workload(
                "An INTEGER from the build",
                "select count(*), sum(p.v + b.weight) from p join b on p.k = b.k"),
            new Workload(
                "DECIMAL arithmetic", "select sum(p.price * b.rate) from p join b on p.k = b.k"),
            new Workload(
                "String keys",
                "select count(*), sum(p.v + b.weight) from p join b on p.word = b.word"),
            new Workload(
                "Two keys",
                "select count(*), sum(p.v + b.weight) from p join b on p.shop = b.shop and p.shelf = b.shelf"),
            new Workload(
                "A residual",
                "select count(*), sum(p.v) from p join b on p.k = b.k and p.v > b.weight"),
            new Workload(
                "A left join, 50% hits",
                "select count(*), count(b.kind), sum(coalesce(b.weight, p.v)) from p left join b on p.maybe = b.k"),
            new Workload(
                "A build of half the probe's rows",
                "select count(*), sum(p.v + big.weight) from p join big on p.wide = big.wide"),
            new Workload(
                "A star of three dimensions",
                "select count(*), sum(p.price * b.rate), max(shops.region + days.week_no) from p, b, shops, days"
                    + " where p.k = b.k and p.shop = shops.shop and p.sold = days.sold"
                    + " and shops.region < 10 and days.week_no < 26")));
  }

  /**
   * A grouping with many groups is summed up again, so that JDBC's transfer is not what is timed.
   */
  static Suite groups(int rows) {
    return Suite.of(
        "Groupings",
        data(rows),
        35,
        List.of(
            new Workload(
                "100 groups",
                "select shelf, count(*), sum(v), sum(price), max(v) from p group by shelf"),
            new Workload(
                "Many groups, random BIGINTs",
                "select count(*), max(s), max(n) from (select wide, sum(v) s, count(*) n from p group by wide) g"),
            new Workload(
                "Many groups, strings",
                "select count(*), max(s) from (select word, sum(price) s from p group by word) g"),
            new Workload(
                "After a join",
                "select b.kind, count(*), sum(p.price), avg(p.v) from p join b on p.k = b.k group by b.kind"),
            new Workload("COUNT DISTINCT", "select kind, count(distinct k) from p group by kind"),
            new Workload(
                "ROLLUP",
                "select kind, shelf, count(*), sum(price) from p group by rollup(kind, shelf)"),
            new Workload(
                "CASE with LIKE",
                "select shelf, sum(case when kind like 'PROMO%' then price else 0 end) from p group by shelf"),
            new Workload(
                "EXCEPT", "select count(*) from (select maybe from p except select k from b) e"),
            new Workload(
                "Top 10", "select price, k, word from p order by price desc, k limit 10")));
  }

  /** Joins in which every row matches, so that a join filter can only cost time. */
  static Suite allMatching(int rows) {
    Set<String> names =
        Set.of(
            "An INTEGER from the build",
            "String keys",
            "Two keys",
            "A build of half the probe's rows");
    Suite joins = joins(rows).only(workload -> names.contains(workload.name()));
    return Suite.of("Join filters when every row matches", joins.data(), 10, joins.workloads());
  }

  private static Dataset data(int rows) {
    int built = rows / 10;
    GeneratedTable p =
        GeneratedTable.seeded(
            "k INTEGER, maybe INTEGER, wide BIGINT, word VARCHAR, shop INTEGER, shelf INTEGER, sold INTEGER, kind VARCHAR, price DECIMAL(9,2), v BIGINT",
            rows,
            (row, random) -> {
              int k = random.nextInt(built);
              return new Object[] {
                k,
                random.nextInt(2 * built),
                Keys.wide(random.nextInt(rows / 2)),
                Keys.word(k),
                k % SHOPS,
                k / SHOPS,
                random.nextInt(DAYS),
                KINDS.get(random.nextInt(KINDS.size())),
                Keys.cents(random.nextInt(1_000_000)),
                random.nextLong(1000)
              };
            });
    GeneratedTable b =
        GeneratedTable.seeded(
            "k INTEGER, word VARCHAR, shop INTEGER, shelf INTEGER, kind VARCHAR, rate DECIMAL(5,2), weight INTEGER",
            built,
            (k, random) ->
                new Object[] {
                  k,
                  Keys.word(k),
                  k % SHOPS,
                  k / SHOPS,
                  KINDS.get(random.nextInt(KINDS.size())),
                  Keys.cents(random.nextInt(200)),
                  random.nextInt(1000)
                });
    return new Dataset(
        "sales-" + rows,
        Map.of(
            "p", p,
            "b", b,
            "big",
                GeneratedTable.seeded(
                    "wide BIGINT, weight INTEGER",
                    rows / 2,
                    (row, random) -> new Object[] {Keys.wide(row), random.nextInt(1000)}),
            "shops",
                GeneratedTable.seeded(
                    "shop INTEGER, region INTEGER",
                    SHOPS,
                    (row, random) -> new Object[] {row, random.nextInt(25)}),
            "days",
                GeneratedTable.seeded(
                    "sold INTEGER, week_no INTEGER",
                    DAYS,
                    (row, random) -> new Object[] {row, row / 7})));
  }
}
