package dev.sieve.bench.jmh;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The keys of a join benchmark.
 *
 * @param step the distance between neighbouring build keys; 1 is dense
 * @param fanOut how many build rows have each key
 */
record JoinCase(int buildRows, int step, int fanOut, int hitPercent, Shape shape) {
  private static final int PROBE_ROWS = 1_000_000;
  private static final int ONE_BATCH = 1024;
  private static final int CLUSTER = 50_000;

  /** How the probe's keys are laid out. */
  enum Shape {
    INTERLEAVED,
    /** The hits of each 50,000 rows come together. */
    CLUSTERED,
    /** Every row of the first half hits. */
    FALLING,
    /** Most hits are on few keys. */
    SKEWED,
    ONE_BATCH,
    STRINGS
  }

  static JoinCase parse(String parameter) {
    List<String> parts = Splitter.on('/').splitToList(parameter);
    int[] numbers = parts.stream().limit(4).mapToInt(Integer::parseInt).toArray();
    return new JoinCase(
        numbers[0], numbers[1], numbers[2], numbers[3], Shape.valueOf(parts.get(4)));
  }

  String parameter() {
    return Joiner.on('/').join(buildRows, step, fanOut, hitPercent, shape);
  }

  String label() {
    return String.format(Locale.ROOT, "%d%% density, %d%% hits", 100 / step, hitPercent)
        + (fanOut == 1 ? "" : ", fan-out " + fanOut)
        + (shape == Shape.INTERLEAVED
            ? ""
            : ", " + shape.name().toLowerCase(Locale.ROOT).replace('_', ' '));
  }

  long[] buildKeys() {
    return IntStream.range(0, buildRows)
        .mapToLong(row -> (long) (row % (buildRows / fanOut)) * step)
        .toArray();
  }

  /** A key that misses falls between the build's keys if there is room, and else beyond them. */
  long[] probeKeys() {
    Random random = new Random(7);
    int distinct = buildRows / fanOut;
    long[] keys = new long[shape == Shape.ONE_BATCH ? ONE_BATCH : PROBE_ROWS];
    for (int row = 0; row < keys.length; row++) {
      double draw = random.nextDouble();
      long rank = (long) ((shape == Shape.SKEWED ? Math.pow(draw, 8) : draw) * distinct);
      long key = rank * step;
      keys[row] = hits(row, random) ? key : step > 1 ? key + 1 : key + distinct;
    }
    return keys;
  }

  private boolean hits(int row, Random random) {
    if (shape == Shape.CLUSTERED) {
      return row % CLUSTER < CLUSTER / 100 * hitPercent;
    }
    return (shape == Shape.FALLING && row < PROBE_ROWS / 2) || random.nextInt(100) < hitPercent;
  }
}
