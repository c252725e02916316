package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.Reducer;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function that has no kernel, such as a host's own, which runs through the code that its Calcite
 * implementor generates. That code decides what a NULL does.
 */
public record GeneratedFunction(Context.Slot<GeneratedState> prototype)
    implements AggregateFunction.Sequential {
  @Override
  public Reducer open(Context context) {
    return new Caller(context.get(prototype));
  }

  /**
   * The size of a host's state is not known, and walking it is slow. So a state is measured
   * whenever its rows have doubled, and is taken to grow between those times as the last one that
   * was measured did. Of the states with few rows, only some are measured.
   */
  private static final class Caller implements Reducer {
    private static final int FEW_ROWS = 64;
    private static final int SAMPLE_EVERY = 64;

    private final GeneratedState prototype;
    private Column[] columns = new Column[0];
    private int[] rows = Batch.ALL;
    private int states;
    private long bytesPerRow;

    /** What a fresh state refers to. It may be the host's, and shared by all. */
    private long freshBytes;

    Caller(GeneratedState prototype) {
      this.prototype = prototype;
    }

    @Override
    public void read(Batch batch) {
      columns = batch.columns();
      rows = batch.rows();
    }

    @Override
    public State newState() {
      return new Measured(states++ % SAMPLE_EVERY == 0);
    }

    private final class Measured implements State {
      private final GeneratedState state = prototype.another();
      private final boolean sampled;
      private long count;
      private long bytes;

      Measured(boolean sampled) {
        this.sampled = sampled;
        if (states == 1) {
          freshBytes = ObjectSizes.of(state.objects());
        }
      }

      @Override
      public long add(int position) {
        state.add(columns, rows[position]);
        long before = bytes;
        if (Long.bitCount(++count) == 1 && (sampled || count >= FEW_ROWS)) {
          bytes = Math.max(0, ObjectSizes.of(state.objects()) - freshBytes);
          bytesPerRow = bytes / count;
        } else {
          bytes += bytesPerRow;
        }
        return bytes - before;
      }

      @Override
      public @Nullable Object result() {
        Object value = state.result();
        // FUSION and the like give the very list that they go on adding to.
        return value != null && value.getClass() == ArrayList.class
            ? new ArrayList<>((List<?>) value)
            : value;
      }
    }
  }
}
