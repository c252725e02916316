package dev.sieve.runtime.hash;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Lists;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.join.Fixtures;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The tables, with hash collisions forced, and on both sides of the direct table's threshold. */
class IdTableTest {
  private static final KeyHash ALL_COLLIDE = new KeyHash(0);
  private static final TableDemand IDS = new TableDemand(true, 0, Long.MAX_VALUE);

  private final MemoryBudget budget = new MemoryBudget(Settings.FOLLOW_HEAP);

  @Test
  void primitiveTableResolvesCollisionsInLaterRounds() {
    IdTable table =
        check(
            new LongTableBuilder(ALL_COLLIDE, IDS, budget, budget.reserve()),
            KeyType.Basic.INTEGER,
            i -> i * 1_000_003L,
            200);
    assertEquals("PRIMITIVE", table.strategy());
  }

  @ParameterizedTest
  @EnumSource(KeyType.Basic.class)
  void generalTableResolvesCollisions(KeyType.Basic type) {
    boolean text = type == KeyType.Basic.OBJECT || type == KeyType.Basic.BYTES;
    check(general(ALL_COLLIDE, type), type, i -> text ? "a longer key " + i : (Object) i, 200);
  }

  /** Every length on both sides of an entry's two words, with each byte in turn not zero. */
  @Test
  void stringsThatDifferInOneByteOrInLengthStayApart() {
    List<String> texts = new ArrayList<>();
    for (int length = 0; texts.size() < 600; length++) {
      texts.add("\0".repeat(length));
      for (int at = 0; at < length; at++) {
        texts.add("\0".repeat(at) + "x" + "\0".repeat(length - at - 1));
      }
    }
    for (KeyHash hash : List.of(ALL_COLLIDE, KeyHash.random())) {
      check(general(hash, KeyType.Basic.BYTES), KeyType.Basic.BYTES, texts::get, 300);
    }
  }

  @Test
  void stringsWithOneHashCodeAreNotComparedPairwise() {
    AtomicLong comparisons = new AtomicLong();
    record Colliding(int value, AtomicLong comparisons) {
      @Override
      public boolean equals(Object other) {
        comparisons.incrementAndGet();
        return other instanceof Colliding that && that.value == value;
      }

      @Override
      public int hashCode() {
        return 42;
      }

      @Override
      public String toString() {
        return "key " + value;
      }
    }
    check(
        general(KeyHash.random(), KeyType.Basic.OBJECT),
        KeyType.Basic.OBJECT,
        i -> new Colliding(i, comparisons),
        4000);
    assertTrue(comparisons.get() < 3 * 4000, comparisons + " comparisons");
  }

  @Test
  void evenlySpacedKeysDoNotClump() {
    Random random = new Random(3);
    int count = 2000;
    for (int trial = 0; trial < 900; trial++) {
      KeyHash hash = new KeyHash(random.nextLong() | 1);
      Slots slots = new Slots(count);
      long moved = 0;
      for (long i = 1; i <= count; i++) {
        long key = trial % 3 == 0 ? Double.doubleToLongBits((double) i) : i << (trial % 52);
        int place = slots.place(hash.of(key));
        moved += Math.floorMod(slots.put(place, key) - Slots.home(place), Slots.count(count));
      }
      assertTrue(moved < count / 2, "trial " + trial + " moved keys by " + moved + " slots");
    }
  }

  @Test
  void denseKeysGetADirectTable() {
    assertEquals("DIRECT", strategy(2, 1023));
    assertEquals("PRIMITIVE", strategy(2, 1024));
    assertEquals("DIRECT", strategy(2000, 4));
    assertEquals("PRIMITIVE", strategy(2000, 5));
  }

  @Test
  void aMillionKeysTakeAtMost32BytesEach() {
    for (int count : List.of(1_000_000, (1 << 20) + 1, 1_320_000)) {
      Random random = new Random(count);
      List<Long> keys = random.longs(count).boxed().toList();
      Context context = Fixtures.context(Settings.DEFAULT);
      try (KeyTable table =
          KeyTable.forMembers(
              List.of(new KeyTable.Key(KeyType.Basic.INTEGER, false)), 0, context)) {
        for (List<Long> batch : Lists.partition(keys, 1024)) {
          assertTrue(
              table.tryAdd(
                  new Column[] {new ValueColumn(batch.toArray())},
                  Batch.ALL,
                  batch.size(),
                  new int[1024]));
        }
        table.finish();
        long bytes = context.execution().memory().used();
        assertTrue(bytes >= 8L * count && bytes <= 32L * count, bytes + " bytes");
      }
    }
  }

  private String strategy(int count, long step) {
    return check(
            new LongTableBuilder(KeyHash.random(), IDS, budget, budget.reserve()),
            KeyType.Basic.INTEGER,
            i -> Long.MIN_VALUE + i * step,
            count)
        .strategy();
  }

  private GeneralTable general(KeyHash hash, KeyType type) {
    return new GeneralTable(hash, IDS, new Vector[] {type.newKeys()}, budget, budget.reserve());
  }

  /** Inserts the first {@code count} keys twice over, and looks up twice as many. */
  private static IdTable check(
      IdTable.Builder builder, KeyType type, IntFunction<Object> key, int count) {
    int[] ids = new int[2 * count];
    builder.insert(keys(type, true, i -> key.apply(i % count), 2 * count), ids, Claim.NEED);
    assertArrayEquals(IntStream.range(0, 2 * count).map(i -> i % count).toArray(), ids);
    IdTable table = builder.finish();
    table.find(keys(type, false, key, 2 * count), ids);
    assertArrayEquals(
        IntStream.range(0, 2 * count).map(i -> i < count ? i : KeyTable.ABSENT).toArray(), ids);
    return table;
  }

  private static KeyBatch keys(KeyType type, boolean members, IntFunction<Object> key, int count) {
    KeyBatch batch =
        new KeyBatch(
            new Vector[] {members ? type.newMemberKeys() : type.newKeys()}, new boolean[1]);
    batch.read(
        new Column[] {new ValueColumn(IntStream.range(0, count).mapToObj(key).toArray())},
        Batch.ALL,
        count);
    return batch;
  }
}
