package dev.sieve.bench.suite;

import com.google.common.primitives.Ints;
import dev.sieve.bench.Tpc;
import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Suite;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A part of the benchmark, as the command names it. */
public enum Part {
  TPCH,
  TPCDS,
  /** TPC-H at ten times the scale. */
  LARGE,
  /** The same on Parquet files. */
  PARQUET,
  LISTS,
  MATCH,
  JOINS,
  GROUPS,
  SORTS,
  WINDOWS,
  RANGES,
  FUNCTIONS,
  RESULTS,
  AGGREGATES,
  SNOWFLAKES,
  PLANNING,
  PREFILTER,
  SPILL,
  THREADS,
  GROWTH,
  /** Small statements and a small TPC-H, new and repeated. */
  OVERHEAD,
  /** Sixteen clients at once. It has no suite of its own. */
  CLIENTS,
  /** Short for lists, match, joins and groups. */
  SQL,
  /** The JMH benchmark of the set kernels. It has no SQL, and runs only when it is named. */
  SETS;

  /** The seeded tables have a million rows at scale 0.1. */
  private static final double ROWS_PER_SCALE = 10_000_000;

  /** What a run with no part named does. */
  public static Set<Part> all() {
    return EnumSet.range(TPCH, CLIENTS);
  }

  public List<Suite> suites(double scale) {
    int rows = Ints.checkedCast(Math.round(scale * ROWS_PER_SCALE));
    double tenfold = BigDecimal.valueOf(scale).movePointRight(1).doubleValue();
    return switch (this) {
      case TPCH -> List.of(TpcSuites.tpch(scale));
      case TPCDS -> List.of(TpcSuites.tpcds(scale));
      case LARGE -> List.of(TpcSuites.largeTpch(tenfold));
      case PARQUET -> List.of(TpcSuites.parquet(tenfold));
      case LISTS -> List.of(ListSuite.of(rows));
      case MATCH -> List.of(MatchSuite.of(rows));
      case JOINS -> List.of(SalesSuites.joins(rows));
      case GROUPS -> List.of(SalesSuites.groups(rows));
      case SORTS -> List.of(AnalystSuites.sorts(rows));
      case WINDOWS -> List.of(AnalystSuites.windows(rows));
      case RANGES -> List.of(AnalystSuites.ranges(rows));
      case FUNCTIONS -> List.of(FunctionSuite.of(rows));
      case RESULTS -> List.of(ResultSuite.of(rows));
      case AGGREGATES -> List.of(AggregateSuite.of(rows));
      case SNOWFLAKES -> List.of(ShapeSuites.snowflakes(rows));
      case PLANNING -> List.of(ShapeSuites.planning(), TpcSuites.fromOrder(scale));
      case PREFILTER ->
          List.of(onAndOff(TpcSuites.joinFilters(scale)), onAndOff(SalesSuites.allMatching(rows)));
      case SPILL -> List.of(SizeSuites.spilling(rows));
      case THREADS -> List.of(SizeSuites.threads(rows));
      case GROWTH -> List.of(SizeSuites.growth(rows));
      case OVERHEAD ->
          List.of(
              MatchSuite.overhead(),
              TpcSuites.smallTpch(
                  Math.max(
                      Tpc.H.minScale(), BigDecimal.valueOf(scale).movePointLeft(1).doubleValue())));
      case SQL ->
          EnumSet.range(LISTS, GROUPS).stream()
              .flatMap(part -> part.suites(scale).stream())
              .toList();
      case CLIENTS, SETS -> List.of();
    };
  }

  private static Suite onAndOff(Suite suite) {
    return suite
        .on(Contender.ROWS, Contender.ROWS_UNFILTERED, Contender.ARROW, Contender.ARROW_UNFILTERED)
        .comparing(
            new Suite.Gain("Gain on rows", Contender.ROWS, Contender.ROWS_UNFILTERED),
            new Suite.Gain("Gain on Arrow", Contender.ARROW, Contender.ARROW_UNFILTERED));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
