package dev.sieve.bench.suite;

import com.google.common.collect.ImmutableList;
import dev.sieve.data.Dataset;
import dev.sieve.data.GeneratedTable;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A year of a web shop, as analysts meet it: skewed, with NULLs, long strings that share prefixes,
 * DOUBLEs, DECIMALs and timestamps.
 *
 * <ul>
 *   <li>{@code events} has the given number of rows, in the order of {@code id} and nearly in that
 *       of {@code ts}.
 *   <li>{@code users} and {@code visits} have a twentieth and a tenth as many. A visit is an
 *       interval of one user, of seconds to days.
 *   <li>{@code networks} cuts the addresses into ranges, {@code campaigns} overlap in time, {@code
 *       bands} divides the amounts, and {@code prices} has the changes of each product's price.
 * </ul>
 */
final class AnalystData {
  private static final long DAY = 86_400_000L;
  private static final long YEAR = 365 * DAY;

  /** The first of January 2024. */
  private static final long START = 19_723 * DAY;

  private static final long ADDRESSES = 1L << 32;
  private static final int PRODUCTS = 2000;
  private static final int CAMPAIGNS = 500;
  private static final int BANDS = 100;
  private static final ImmutableList<String> COUNTRIES =
      ImmutableList.copyOf(
          ("United States,Germany,India,United Kingdom,Brazil,France,Japan,Canada,Türkiye,Spain,"
                  + "Mexico,Italy,Australia,Netherlands,Poland,Sweden,Côte d'Ivoire,Chile,Kenya,Norway")
              .split(",", -1));
  private static final ImmutableList<String> KINDS =
      ImmutableList.of("view", "search", "click", "add_to_cart", "purchase", "refund");
  private static final ImmutableList<String> SECTIONS =
      ImmutableList.of("electronics", "home-and-garden", "books", "clothing", "sports", "toys");

  private AnalystData() {}

  static Dataset of(int rows) {
    int users = Math.max(1, rows / 20);
    return new Dataset(
        "analyst-" + rows,
        Map.of(
            "events", events(rows, users),
            "users", users(users),
            "visits", visits(Math.max(1, rows / 10), users),
            "networks", networks(users),
            "campaigns", campaigns(),
            "bands", bands(),
            "prices", prices(Math.max(1, rows / 10))));
  }

  private static GeneratedTable events(int rows, int users) {
    return GeneratedTable.seeded(
        "id BIGINT, user_id INTEGER, product INTEGER, kind VARCHAR, country VARCHAR NULL, url VARCHAR,"
            + " ts TIMESTAMP(3), sold DATE, amount DECIMAL(12,2) NULL, score DOUBLE NULL,"
            + " quantity INTEGER, flags INTEGER, ip BIGINT",
        rows,
        (row, random) -> {
          int product = skewed(PRODUCTS, random);
          long time = START + YEAR / rows * row + random.nextLong(3_600_000);
          return new @Nullable Object[] {
            (long) row,
            skewed(users, random),
            product,
            KINDS.get(skewed(KINDS.size(), random)),
            orNull(COUNTRIES.get(skewed(COUNTRIES.size(), random)), 3, random),
            "https://shop.example.com/catalog/"
                + SECTIONS.get(product % SECTIONS.size())
                + "/"
                + Keys.word(product)
                + (random.nextBoolean() ? "" : "?ref=" + Integer.toHexString(random.nextInt())),
            time,
            (int) (time / DAY),
            orNull(Keys.cents(skewed(1_000_000, random)), 10, random),
            orNull(Math.exp(random.nextGaussian()), 5, random),
            1 + skewed(20, random),
            1 << skewed(24, random),
            random.nextLong(ADDRESSES)
          };
        });
  }

  private static GeneratedTable users(int users) {
    return GeneratedTable.seeded(
        "user_id INTEGER, email VARCHAR, phone BIGINT NULL, country VARCHAR NULL,"
            + " referrer INTEGER NULL, joined TIMESTAMP(3)",
        users,
        (row, random) ->
            new @Nullable Object[] {
              row,
              "customer." + Keys.word(random.nextInt(4 * users)) + "@mail.example.com",
              orNull(4_000_000_000L + random.nextLong(4L * users), 30, random),
              orNull(COUNTRIES.get(skewed(COUNTRIES.size(), random)), 3, random),
              orNull(skewed(users, random), 60, random),
              START - random.nextLong(3 * YEAR)
            });
  }

  private static GeneratedTable visits(int rows, int users) {
    return GeneratedTable.seeded(
        "visit_id INTEGER, user_id INTEGER, began TIMESTAMP(3), ended TIMESTAMP(3) NULL",
        rows,
        (row, random) -> {
          long began = START + random.nextLong(YEAR);
          long length = (long) (300_000 * Math.exp(1.5 * random.nextGaussian()));
          return new @Nullable Object[] {
            row, skewed(users, random), began, orNull(began + length, 2, random)
          };
        });
  }

  private static GeneratedTable networks(int rows) {
    long width = ADDRESSES / rows;
    return GeneratedTable.seeded(
        "first_ip BIGINT, last_ip BIGINT, provider VARCHAR",
        rows,
        (row, random) ->
            new Object[] {
              row * width,
              row * width + width - 1 - skewed((int) Math.min(width, 1 << 30), random),
              "provider " + Keys.word(skewed(300, random))
            });
  }

  private static GeneratedTable campaigns() {
    return GeneratedTable.seeded(
        "campaign INTEGER, first_day DATE, last_day DATE, discount DOUBLE",
        CAMPAIGNS,
        (row, random) -> {
          int first = (int) (START / DAY) + random.nextInt(365);
          return new Object[] {row, first, first + skewed(10, random), random.nextDouble(0.3)};
        });
  }

  private static GeneratedTable bands() {
    return GeneratedTable.seeded(
        "band INTEGER, least_amount DECIMAL(12,2), next_amount DECIMAL(12,2)",
        BANDS,
        (row, random) ->
            new Object[] {
              row, Keys.cents(100L * row * row), Keys.cents(100L * (row + 1) * (row + 1))
            });
  }

  private static GeneratedTable prices(int rows) {
    return GeneratedTable.seeded(
        "product INTEGER, changed TIMESTAMP(3), price DECIMAL(9,2)",
        rows,
        (row, random) ->
            new Object[] {
              skewed(PRODUCTS, random),
              START + YEAR / rows * row,
              Keys.cents(100 + random.nextInt(50_000))
            });
  }

  /** A number below the bound. The lowest eighth of them get half of the draws. */
  private static int skewed(int bound, SplittableRandom random) {
    double uniform = random.nextDouble();
    return (int) (bound * uniform * uniform * uniform);
  }

  private static @Nullable Object orNull(Object value, int percent, SplittableRandom random) {
    return random.nextInt(100) < percent ? null : value;
  }
}
