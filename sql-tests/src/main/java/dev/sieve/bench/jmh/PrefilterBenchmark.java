package dev.sieve.bench.jmh;

import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.batch.Batch;
import dev.sieve.runtime.batch.Column;
import dev.sieve.runtime.batch.ColumnStore;
import dev.sieve.runtime.batch.IntegerType;
import dev.sieve.runtime.batch.KeyType;
import dev.sieve.runtime.batch.LongKeys;
import dev.sieve.runtime.batch.LongStore;
import dev.sieve.runtime.flow.Flow;
import dev.sieve.runtime.flow.Operator;
import dev.sieve.runtime.join.JoinType;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A join on batches of primitive keys, build included, with the prefilter and without. */
@State(Scope.Benchmark)
public class PrefilterBenchmark {
  static final String WITH = "With";
  static final String WITHOUT = "Without";

  @Param({})
  public String workload = "";

  @Param({"SEMI", "ANTI", "INNER"})
  public JoinType type = JoinType.SEMI;

  @Param({WITH, WITHOUT})
  public String contender = WITH;

  private Supplier<Flow> join =
      () -> {
        throw new IllegalStateException("not set up");
      };

  @Setup
  public void setUp() {
    JoinCase joinCase = JoinCase.parse(workload);
    Operator operator =
        JoinPlans.join(
            type, KeyType.Basic.INTEGER, input(joinCase.probeKeys()), input(joinCase.buildKeys()));
    PrefilterSettings on = PrefilterSettings.DEFAULT;
    Settings settings =
        new Settings(
            Settings.DEFAULT.batchSize(),
            1,
            Settings.FOLLOW_HEAP,
            new PrefilterSettings(
                contender.equals(WITH), on.maxSpan(), on.minPrunedRatio(), on.window()));
    join = () -> operator.open(JoinPlans.context(settings, List.of()));
  }

  @Benchmark
  public long join() {
    long count = 0;
    try (Flow flow = join.get()) {
      for (Batch batch = flow.next(); batch != null; batch = flow.next()) {
        count += batch.size();
      }
    }
    return count;
  }

  private static Operator input(long[] keys) {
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
    public void readLongs(int[] rows, int count, LongKeys into) {
      long[] values = into.values();
      for (int i = 0; i < count; i++) {
        values[i] = keys[from + rows[i]];
      }
    }

    @Override
    public ColumnStore newStore() {
      return new LongStore(IntegerType.LONG);
    }
  }
}
