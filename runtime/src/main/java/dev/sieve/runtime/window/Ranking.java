package dev.sieve.runtime.window;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DoubleColumn;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.ValueType;

/** A function of a row's place in its partition. */
public final class Ranking extends WindowFunction {
  /** Named as in SQL. */
  public enum Kind {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE
  }

  private final Kind kind;
  private final int tiles;
  private final ValueType type;

  /**
   * Creates the function.
   *
   * @param tiles the column of NTILE's argument
   * @param type that of the result
   */
  public Ranking(Kind kind, int tiles, ValueType type) {
    this.kind = kind;
    this.tiles = tiles;
    this.type = type;
  }

  Kind kind() {
    return kind;
  }

  /** Whether a row's result depends only on the rows before it. */
  public boolean countsEarlierRows() {
    return kind == Kind.ROW_NUMBER || kind == Kind.RANK || kind == Kind.DENSE_RANK;
  }

  @Override
  Evaluator open(OrderedRows rows, FrameFinders frames, Context context) {
    return switch (kind) {
      case ROW_NUMBER, RANK -> this::places;
      case DENSE_RANK -> new DenseRanks();
      case PERCENT_RANK, CUME_DIST -> this::shares;
      case NTILE -> stretch -> tiles(rows, stretch);
    };
  }

  private Column places(Stretch stretch) {
    long[] places = new long[stretch.count()];
    int[] starts = stretch.partitionStarts();
    if (kind == Kind.RANK) {
      int[] peers = stretch.peerStarts();
      for (int i = 0; i < places.length; i++) {
        places[i] = peers[i] - starts[i] + 1L;
      }
    } else {
      for (int i = 0, from = stretch.from(); i < places.length; i++) {
        places[i] = from + 1L + i - starts[i];
      }
    }
    return new LongColumn(type, places, null);
  }

  private Column shares(Stretch stretch) {
    long[] bits = new long[stretch.count()];
    int[] starts = stretch.partitionStarts();
    int[] ends = stretch.partitionEnds();
    int[] reached = kind == Kind.CUME_DIST ? stretch.peerEnds() : stretch.peerStarts();
    int own = kind == Kind.CUME_DIST ? 0 : 1;
    for (int i = 0; i < bits.length; i++) {
      double share = (double) (reached[i] - starts[i]) / Math.max(ends[i] - starts[i] - own, 1);
      bits[i] = Double.doubleToRawLongBits(type == ValueType.FLOAT ? (float) share : share);
    }
    return new DoubleColumn(type, bits, null);
  }

  /**
   * The first tiles have a row more than the others. A partition's first row gives their number.
   */
  private Column tiles(OrderedRows rows, Stretch stretch) {
    long[] numbers = new long[stretch.count()];
    byte[] nulls = new byte[numbers.length];
    int[] starts = stretch.partitionStarts();
    int[] ends = stretch.partitionEnds();
    int count = 0;
    int small = 0;
    int large = 0;
    for (int i = 0; i < numbers.length; i++) {
      if (i == 0 || starts[i] != starts[i - 1]) {
        int size = ends[i] - starts[i];
        count = (int) Math.min(size, count("NTILE", rows.get(tiles, starts[i])));
        small = size / Math.max(count, 1);
        large = size % Math.max(count, 1);
      }
      int place = stretch.from() + i - starts[i];
      nulls[i] = (byte) (count == 0 ? 1 : 0);
      numbers[i] =
          1L + (place < large * (small + 1) ? place / (small + 1) : (place - large) / small);
    }
    return new LongColumn(type, numbers, nulls);
  }

  private final class DenseRanks implements Evaluator {
    private long groups;

    @Override
    public Column evaluate(Stretch stretch) {
      long[] ranks = new long[stretch.count()];
      int[] starts = stretch.partitionStarts();
      int[] peers = stretch.peerStarts();
      long rank = groups;
      for (int i = 0, position = stretch.from(); i < ranks.length; i++, position++) {
        rank = (starts[i] == position ? 0 : rank) + (peers[i] == position ? 1 : 0);
        ranks[i] = rank;
      }
      groups = rank;
      return new LongColumn(type, ranks, null);
    }
  }
}
