package dev.sieve.embedding;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every form of join between the 1,000 rows of {@code SMALL} and the many of {@code BIG}. */
final class Lopsided {
  private static final int SMALL = 1000;

  private Lopsided() {}

  /** Half of the small table's keys are in the big table, whose keys are sparse. */
  static Map<String, Numbers> tables(long big, boolean statistics) {
    return Map.of(
        "SMALL",
        new Numbers(SMALL).keyed(i -> i * (big / SMALL) * 1002 + i % 2).withStatistics(statistics),
        "BIG",
        new Numbers(big).keyed(i -> i * 1002).withStatistics(statistics));
  }

  /** Queries, each with the count that it must give. */
  static Map<String, Long> queries(long big) {
    Map<String, Long> queries = new LinkedHashMap<>();
    add(queries, "small", SMALL, "big");
    add(queries, "big", big, "small");
    return queries;
  }

  private static void add(Map<String, Long> queries, String l, long left, String r) {
    long both = SMALL / 2;
    String join = "select count(l.v + r.v) from " + l + " l %s join " + r + " r on l.k = r.k";
    for (String type : List.of("inner", "left", "right", "full")) {
      queries.put(join.formatted(type), both);
    }
    queries.put(join.formatted("inner").replace("=", "is not distinct from"), both);
    queries.put(join.formatted("left") + " and l.v + r.v >= 0", both);
    String where = "select count(*) from " + l + " l where ";
    String in = " in (select k from " + r + ")";
    String exists = "exists (select 1 from " + r + " r where r.k = l.k";
    queries.put(where + "k" + in, both);
    queries.put(where + "k not" + in, left - both);
    queries.put(where + exists + ")", both);
    queries.put(where + "not " + exists + ")", left - both);
    queries.put(where + exists + " and r.v + l.v >= 0)", both);
    queries.put(where + "v < 0 or k" + in, both);
    queries.put(where + "v < 0 or not " + exists + ")", left - both);
    queries.put(where + "(k, k + 1) not in (select k, k + 1 from " + r + ")", left - both);
    queries.put(
        where + "k not in (select k from " + r + " r where r.k + 1 = l.k + 1)", left - both);
    queries.put("select count(case when k" + in + " then 1 end) from " + l, both);
  }
}
