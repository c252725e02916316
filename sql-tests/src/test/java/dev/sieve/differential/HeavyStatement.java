package dev.sieve.differential;

import java.util.List;

/**
 * A statement that holds, copies or repeats the strings of some {@link LongTexts}. It reads the
 * tables {@code A} and {@code B}, which have the same rows, and gives a count and a length.
 */
record HeavyStatement(String sql, long count, long length) {
  static HeavyStatement of(Dice dice, LongTexts texts) {
    // Most are light, so that many can run.
    int n = Math.max(2, dice.percent(20) ? texts.rows() : texts.rows() >> dice.below(8));
    long all = texts.length(n);
    int half = n / 2;
    long rest = all - texts.length(half);
    long one = texts.lengthOf(n / 70);
    int copies = (int) Math.min(n, (200L << 20) / one);
    String a = "(SELECT * FROM a WHERE id < " + n + ") a";
    String b = "(SELECT * FROM b WHERE id < " + n + ") b";
    String few = "(SELECT s FROM b WHERE id < " + half + ")";
    return dice.pick(
        List.of(
            totals("SELECT s FROM " + a + " WHERE s NOT LIKE '%y%'", n, all),
            totals("SELECT s FROM " + a + " GROUP BY s HAVING COUNT(*) = 1", n, all),
            totals("SELECT MAX(s) AS s FROM " + a + " GROUP BY id", n, all),
            totals("SELECT s FROM " + a + " GROUP BY CUBE(s, id, MOD(id, 3))", 4L * n, 4 * all),
            new HeavyStatement(
                "SELECT COUNT(DISTINCT s), COUNT(DISTINCT s || 'y') FROM " + a, n, n),
            totals(
                "SELECT b.s FROM " + a + " JOIN " + b + " ON a.s = b.s AND a.id <= b.id", n, all),
            totals(
                "SELECT UPPER(a.s || b.s) AS s FROM " + a + " JOIN " + b + " USING (id)",
                n,
                2 * all),
            totals(
                "SELECT COALESCE(a.s, b.s) AS s FROM "
                    + a
                    + " FULL JOIN "
                    + few
                    + " b ON a.s = b.s",
                n,
                all),
            totals(
                "SELECT UPPER(b.s || CAST(MOD(a.id, 10) AS CHAR(1))) AS s FROM "
                    + a
                    + " JOIN b ON b.id = a.id / "
                    + copies
                    + " + "
                    + n / 70
                    + " WHERE a.id < "
                    + copies,
                copies,
                copies * (one + 1)),
            totals("SELECT s FROM " + a + " WHERE s NOT IN " + few, n - half, rest),
            totals("SELECT s FROM " + a + " EXCEPT " + few, n - half, rest),
            totals("SELECT s FROM " + a + " UNION " + few, n, all),
            totals("SELECT s FROM " + a + " ORDER BY id DESC LIMIT " + (n - half), n - half, rest),
            totals("SELECT s FROM " + a + " ORDER BY s DESC LIMIT " + n, n, all),
            totals(
                "SELECT s FROM (SELECT s, COUNT(*) OVER () AS c FROM " + a + ") WHERE c = " + n,
                n,
                all),
            totals(
                "SELECT s FROM (SELECT s, RANK() OVER (PARTITION BY s ORDER BY id) AS r FROM "
                    + a
                    + ") WHERE r = 1",
                n,
                all),
            totals(
                "SELECT LEAD(s, " + half + ") OVER (ORDER BY id) AS s FROM " + a, n - half, rest),
            totals(
                "SELECT REPEAT('x', 100000 + MOD(id, 1)) AS s FROM a WHERE id < "
                    + Math.min(n, 1500),
                Math.min(n, 1500),
                100_000L * Math.min(n, 1500)),
            totals(
                "WITH RECURSIVE r(n, s) AS (SELECT 0, s FROM "
                    + a
                    + " UNION ALL SELECT n + 1, s FROM r WHERE n < 2) SELECT s FROM r",
                3L * n,
                3 * all),
            totals(
                "WITH RECURSIVE r(s) AS (SELECT s FROM "
                    + a
                    + " UNION SELECT s FROM r) SELECT s FROM r",
                n,
                all)));
  }

  String answer() {
    return count + "|" + length;
  }

  private static HeavyStatement totals(String rows, long count, long length) {
    return new HeavyStatement(
        "SELECT COUNT(s), SUM(CAST(CHAR_LENGTH(s) AS BIGINT)) FROM (" + rows + ")", count, length);
  }
}
