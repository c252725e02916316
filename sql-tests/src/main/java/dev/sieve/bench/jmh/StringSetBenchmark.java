package dev.sieve.bench.jmh;

import static dev.sieve.bench.jmh.LongSetBenchmark.BATCH;
import static dev.sieve.bench.jmh.LongSetBenchmark.BATCHES;
import static dev.sieve.bench.jmh.LongSetBenchmark.HASH_SET;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.runtime.set.BytesSet;
import dev.sieve.runtime.set.ObjectSet;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Time to test one string key: a number behind a prefix that all keys share. */
@State(Scope.Thread)
public class StringSetBenchmark {
  static final String STRINGS = "BYTES on strings";
  static final String UTF8 = "BYTES on UTF-8";

  /** The numbers; see {@link SetCase#parameter}. */
  @Param("32/64/1000000/10/0")
  public String workload = "";

  @Param({STRINGS, UTF8, HASH_SET})
  public String contender = "";

  private final Runnable[] batches = new Runnable[BATCHES];
  private final byte[] hits = new byte[BATCH];
  private int turn;

  @Setup
  public void prepare() {
    SetCase setCase = SetCase.parse(workload);
    long[] numbers = setCase.members();
    List<String> members = spell(numbers);
    List<String> keys = spell(setCase.keys(numbers, BATCH * BATCHES));
    Set<String> plain = new HashSet<>(members);
    ObjectSet objects = ObjectSet.of(members);
    BytesSet bytes = BytesSet.of(members.stream().map(member -> member.getBytes(UTF_8)).toList());
    for (int b = 0; b < BATCHES; b++) {
      String[] batch = keys.subList(b * BATCH, (b + 1) * BATCH).toArray(String[]::new);
      batches[b] =
          switch (contender) {
            case STRINGS -> () -> objects.test(batch, BATCH, hits);
            case UTF8 -> onBuffer(bytes, batch);
            case HASH_SET -> () -> test(plain, batch);
            default -> throw new IllegalArgumentException("No contender is called " + contender);
          };
      batches[b].run();
      for (int i = 0; i < BATCH; i++) {
        if ((hits[i] == 1) != plain.contains(batch[i])) {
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

  private static List<String> spell(long[] numbers) {
    return Arrays.stream(numbers).mapToObj(number -> "customer-" + number).toList();
  }

  private Runnable onBuffer(BytesSet set, String[] keys) {
    byte[] data = (String.join("", keys) + " ".repeat(Long.BYTES)).getBytes(UTF_8);
    int[] starts = new int[BATCH];
    int[] ends = new int[BATCH];
    for (int i = 0; i < BATCH; i++) {
      starts[i] = i == 0 ? 0 : ends[i - 1];
      ends[i] = starts[i] + keys[i].length();
    }
    return () -> set.test(data, starts, ends, BATCH, hits);
  }

  private void test(Set<String> set, String[] keys) {
    for (int i = 0; i < BATCH; i++) {
      hits[i] = (byte) (set.contains(keys[i]) ? 1 : 0);
    }
  }
}
