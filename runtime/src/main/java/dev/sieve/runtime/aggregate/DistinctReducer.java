package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.aggregate.state.Reducer;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hands a reducer only the first row with each value of a call's arguments. */
public final class DistinctReducer implements Reducer {
  private static final int BYTES_PER_ENTRY = 48;

  private final Reducer reducer;
  private final Measure measure;
  private Column[] columns = new Column[0];
  private int[] rows = Batch.ALL;

  public DistinctReducer(Reducer reducer, Measure measure) {
    this.reducer = reducer;
    this.measure = measure;
  }

  @Override
  public void read(Batch batch) {
    reducer.read(batch);
    columns = batch.columns();
    rows = batch.rows();
  }

  @Override
  public State newState() {
    State state = reducer.newState();
    Set<@Nullable Object> seen = new HashSet<>();
    return new State() {
      @Override
      public long add(int position) {
        Object key = measure.distinctKey(columns, rows[position]);
        return seen.add(key) ? BYTES_PER_ENTRY + ObjectSizes.of(key) + state.add(position) : 0;
      }

      @Override
      public @Nullable Object result() {
        return state.result();
      }
    };
  }
}
