package dev.sieve.bench.jmh;

import dev.sieve.runtime.set.LongSet;
import dev.sieve.runtime.set.Strategy;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Time to test one integer key, and to build a set. Each contender gets its keys in the form that
 * suits it, already boxed or narrowed, and its answers are checked before it is timed.
 */
@State(Scope.Thread)
public class LongSetBenchmark {
  static final String CHOSEN = "Sieve";
  static final String FASTUTIL = "fastutil";
  static final String HASH_SET = "HashSet";
  static final int BATCH = 8192;

  /** A branch predictor can learn the outcomes of one batch by heart, but not of this many. */
  static final int BATCHES = 8;

  /** See {@link SetCase#parameter}. */
  @Param("32/64/0/50/0")
  public String workload = "";

  /** The name of a {@link Strategy} that admits the workload, of a baseline, or {@link #CHOSEN}. */
  @Param({"ONE_PROBE", "BYTE_INDEX", "HASH", FASTUTIL, HASH_SET})
  public String contender = "";

  private final Runnable[] batches = new Runnable[BATCHES];
  private final byte[] hits = new byte[BATCH];
  private SetCase setCase = new SetCase(0, 0, 0, 0, 0);
  private long[] members = {};
  private byte[] valid = {};
  private int turn;

  @Setup
  public void prepare() {
    setCase = SetCase.parse(workload);
    members = setCase.members();
    valid = setCase.validity(BATCH);
    long[] keys = setCase.keys(members, BATCH * BATCHES);
    Function<long[], Runnable> kernel = kernel(build());
    LongOpenHashSet expected = new LongOpenHashSet(members);
    for (int b = 0; b < BATCHES; b++) {
      long[] batch = Arrays.copyOfRange(keys, b * BATCH, (b + 1) * BATCH);
      batches[b] = kernel.apply(batch);
      batches[b].run();
      for (int i = 0; i < BATCH; i++) {
        if (hits[i] != (expected.contains(batch[i]) ? valid[i] : 0)) {
          throw new IllegalStateException(contender + " is wrong on the key " + batch[i]);
        }
      }
    }
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public byte[] probe() {
    batches[turn++ & (BATCHES - 1)].run();
    return hits;
  }

  @Benchmark
  public Object build() {
    return switch (contender) {
      case CHOSEN -> setCase.build(members, null);
      case HASH_SET -> new HashSet<>(Arrays.asList(box(members)));
      case FASTUTIL ->
          setCase.keyBits() == Long.SIZE
              ? new LongOpenHashSet(members)
              : new IntOpenHashSet(narrow(members));
      default -> setCase.build(members, Strategy.valueOf(contender));
    };
  }

  private Function<long[], Runnable> kernel(Object built) {
    if (built instanceof LongSet set) {
      return keys -> () -> test(set, keys);
    }
    if (built instanceof LongOpenHashSet set) {
      return keys -> () -> test(set, keys);
    }
    if (built instanceof IntOpenHashSet set) {
      return keys -> {
        int[] narrowed = narrow(keys);
        return () -> test(set, narrowed);
      };
    }
    return keys -> {
      Object[] boxed = box(keys);
      return () -> test((Set<?>) built, boxed);
    };
  }

  private void test(LongSet set, long[] keys) {
    byte[] hits = this.hits;
    byte[] valid = this.valid;
    set.test(keys, BATCH, hits);
    if (setCase.nullPercent() > 0) {
      for (int i = 0; i < BATCH; i++) {
        hits[i] &= valid[i];
      }
    }
  }

  private void test(LongOpenHashSet set, long[] keys) {
    for (int i = 0; i < BATCH; i++) {
      hits[i] = set.contains(keys[i]) ? valid[i] : 0;
    }
  }

  private void test(IntOpenHashSet set, int[] keys) {
    for (int i = 0; i < BATCH; i++) {
      hits[i] = set.contains(keys[i]) ? valid[i] : 0;
    }
  }

  private void test(Set<?> set, Object[] keys) {
    for (int i = 0; i < BATCH; i++) {
      hits[i] = set.contains(keys[i]) ? valid[i] : 0;
    }
  }

  private static int[] narrow(long[] values) {
    int[] narrowed = new int[values.length];
    Arrays.setAll(narrowed, i -> (int) values[i]);
    return narrowed;
  }

  private Object[] box(long[] values) {
    return setCase.keyBits() == Long.SIZE
        ? Arrays.stream(values).boxed().toArray()
        : Arrays.stream(narrow(values)).boxed().toArray();
  }
}
