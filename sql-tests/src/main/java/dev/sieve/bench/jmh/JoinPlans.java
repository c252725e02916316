package dev.sieve.bench.jmh;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.join.BuildSide;
import dev.sieve.runtime.join.HashJoinOperator;
import dev.sieve.runtime.join.JoinInput;
import dev.sieve.runtime.join.JoinKey;
import dev.sieve.runtime.join.JoinType;
import dev.sieve.runtime.join.NullMode;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.StopSignal;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.IntStream;

/** Puts the runtime's join together by hand, on one key, building the right input. */
final class JoinPlans {
  private JoinPlans() {}

  static Operator join(JoinType type, KeyType key, Operator probe, Operator build) {
    return new HashJoinOperator(
        0,
        type,
        new JoinInput(probe, 1, List.of(0), 0),
        new JoinInput(build, 1, List.of(0), 0),
        List.of(new JoinKey(0, 0, key, NullMode.STRICT)),
        null,
        BuildSide.RIGHT,
        false);
  }

  static Context context(Settings settings, List<Object> generated) {

    return new Context(
        new Execution(settings, StopSignal.interruptOnly(), false),
        generated,
        name -> {
          throw new IllegalArgumentException("No variable " + name);
        },
        false);
  }

  /** Counts the rows of a flow, and closes it. */
  static int count(Flow flow) {
    int count = 0;
    try (flow) {
      for (Batch batch = flow.next(); batch != null; batch = flow.next()) {
        count += batch.size();
      }
    }
    return count;
  }

  static Operator batches(long[] keys) {
    int size = Settings.DEFAULT.batchSize();
    List<Batch> batches =
        IntStream.iterate(0, from -> from < keys.length, from -> from + size)
            .mapToObj(
                from ->
                    new Batch(
                        new Column[] {new KeyColumn(keys, from)},
                        Math.min(size, keys.length - from)))
            .toList();
    return context -> Flow.of(context, new ArrayDeque<>(batches)::poll, () -> {});
  }

  private static final class KeyColumn extends Column {
    private final long[] keys;
    private final int from;

    KeyColumn(long[] keys, int from) {
      this.keys = keys;
      this.from = from;
    }

    @Override
    public Object get(int row) {
      return keys[from + row];
    }

    @Override
    public void readLongs(int[] rows, int count, LongVector into) {
      long[] values = into.values();
      for (int i = 0; i < count; i++) {
        values[i] = keys[from + rows[i]];
      }
    }

    @Override
    public ValueType type() {
      return ValueType.LONG;
    }
  }
}
