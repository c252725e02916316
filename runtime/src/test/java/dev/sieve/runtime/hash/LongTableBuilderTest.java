package dev.sieve.runtime.hash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.set.KeyBitmap;
import dev.sieve.runtime.set.KeyRange;
import dev.sieve.runtime.set.PrefilterGate;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueColumn;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random builds on one integer key beside a map, through every change of table. */
class LongTableBuilderTest {
  private static final long[] STARTS = {0, -40, -70_000, Long.MIN_VALUE, Long.MAX_VALUE - 500};
  private static final long[] SPANS = {1, 64, 1000, 5000, 90_000, 3_000_000, Long.MAX_VALUE};

  private final MemoryBudget budget = new MemoryBudget(Settings.FOLLOW_HEAP);

  @Test
  void findsExactlyTheKeysThatWereInserted() {
    Set<String> strategies = new HashSet<>();
    for (int seed = 0; seed < 600; seed++) {
      strategies.add(check(new Random(seed), "seed " + seed));
    }
    assertEquals(Set.of("DIRECT", "PRIMITIVE"), strategies);
  }

  @Test
  void aWrongGuessAtTheNumberOfKeysIsGivenBack() {
    MemoryBudget.Reservation memory = budget.reserve();
    LongTableBuilder builder =
        new LongTableBuilder(
            KeyHash.random(), new TableDemand(false, 250_000, budget), budget, memory);
    Random random = new Random(1);
    for (int i = 0; i < 20; i++) {
      builder.insert(
          keys(random.longs(1000).boxed().toArray(Long[]::new)), new int[1000], Claim.NEED);
    }
    assertTrue(memory.bytes() >= 16 * 250_000, "it has made room for every row");
    assertEquals(20_000, builder.finish().size());
    assertTrue(memory.bytes() <= 32 * 20_000, memory.bytes() + " bytes");
  }

  private String check(Random random, String seed) {
    long start = STARTS[random.nextInt(STARTS.length)];
    List<Long[]> batches =
        Stream.generate(() -> draw(random, start)).limit(1 + random.nextInt(8)).toList();
    int rows = batches.stream().mapToInt(batch -> batch.length).sum();
    boolean numbered = random.nextBoolean();
    boolean exact = random.nextInt(3) == 0;
    TableDemand demand =
        new TableDemand(
            numbered, exact ? rows : random.nextInt(2 * rows), random.nextBoolean() ? 0 : 1 << 24);
    LongTableBuilder builder =
        new LongTableBuilder(new KeyHash(random.nextLong() | 1), demand, budget, budget.reserve());

    Map<Long, Integer> expected = new HashMap<>();
    for (Long[] batch : batches) {
      int[] ids = new int[batch.length];
      builder.insert(keys(batch), ids, Claim.NEED);
      for (int i = 0; i < batch.length; i++) {
        int id = expected.computeIfAbsent(batch[i], key -> expected.size());
        assertTrue(!numbered || id == ids[i], seed);
      }
    }
    IdTable table = builder.finish();
    checkBitmap(builder.range(), (LongTable) table, expected.keySet(), seed);
    assertEquals(expected.size(), table.size(), seed);
    for (Long[] batch :
        Iterables.concat(batches, List.of(draw(random, start), draw(random, -40)))) {
      KeyBatch probe = keys(batch);
      probe.screenGate = random.nextBoolean() ? new PrefilterGate(1, 0) : null;
      int[] ids = new int[batch.length];
      table.find(probe, ids);
      for (int i = 0; i < batch.length; i++) {
        int id = expected.getOrDefault(batch[i], KeyTable.ABSENT);
        assertTrue(numbered ? id == ids[i] : id < 0 == ids[i] < 0, seed);
      }
    }
    return table.strategy();
  }

  private static void checkBitmap(KeyRange range, LongTable table, Set<Long> keys, String seed) {
    if (range != null && range.span() < 1 << 23) {
      KeyBitmap bitmap = new KeyBitmap(range);
      table.addTo(bitmap);
      Set<Long> bits = new HashSet<>();
      bitmap.forEach(bits::add);
      assertEquals(Sets.filter(keys, Objects::nonNull), bits, seed);
    }
  }

  private static Long[] draw(Random random, long start) {
    long span = SPANS[random.nextInt(random.nextBoolean() ? 4 : SPANS.length)];
    int nullPercent = List.of(0, 0, 0, 5, 100).get(random.nextInt(5));
    return Stream.generate(
            () -> random.nextInt(100) < nullPercent ? null : start + random.nextLong(span))
        .limit(1 + random.nextInt(random.nextBoolean() ? 10 : 1500))
        .toArray(Long[]::new);
  }

  private static KeyBatch keys(Long[] values) {
    KeyBatch batch =
        new KeyBatch(
            new dev.sieve.runtime.vector.Vector[] {new LongVector()}, new boolean[] {true});
    batch.read(new Column[] {new ValueColumn(values)}, Batch.ALL, values.length);
    return batch;
  }
}
