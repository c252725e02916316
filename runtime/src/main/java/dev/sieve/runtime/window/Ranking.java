package dev.sieve.runtime.window;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.ValueType;
import org.jspecify.annotations.Nullable;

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

  @Override
  Evaluator open(Context context) {
    return new Evaluator() {
      private long groups;

      @Override
      public @Nullable Object at(SortedPartition partition, int position, FrameRows frame) {
        return switch (kind) {
          case ROW_NUMBER -> type.box(position + 1L);
          case RANK -> type.box(partition.peerStart(position) + 1L);
          case DENSE_RANK -> {
            groups =
                (position == 0 ? 0 : groups) + (partition.peerStart(position) == position ? 1 : 0);
            yield type.box(groups);
          }
          case PERCENT_RANK ->
              share(partition.peerStart(position), Math.max(partition.size() - 1, 1));
          case CUME_DIST -> share(partition.peerEnd(position), partition.size());
          case NTILE -> tile(partition, position);
        };
      }
    };
  }

  private Object share(int part, int whole) {
    return type.box(Double.doubleToRawLongBits((double) part / whole));
  }

  /** The first tiles have a row more than the others. */
  private @Nullable Object tile(SortedPartition partition, int position) {
    Long count = count("NTILE", partition.get(tiles, 0));
    if (count == null) {
      return null;
    }
    long small = partition.size() / count;
    long large = partition.size() % count;
    return type.box(
        1 + (position < large * (small + 1) ? position / (small + 1) : (position - large) / small));
  }
}
