package dev.sieve.runtime.set;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ObjectSetTest {
  @Test
  void agreesWithAPlainSetOnRandomLists() {
    List<IntFunction<Object>> types =
        List.of(i -> "é" + i, i -> BigDecimal.valueOf(i, 2), i -> new UUID(i % 7, i));
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 300; round++) {
      IntFunction<Object> type = types.get(round % types.size());
      List<Object> members = random.ints(random.nextInt(300), 0, 500).mapToObj(type).toList();
      @Nullable Object[] keys = new Object[random.nextInt(200)];
      for (int i = 0; i < keys.length; i++) {
        keys[i] = random.nextInt(10) == 0 ? null : type.apply(random.nextInt(500));
      }
      assertHolds(members, keys);
    }
  }

  @Test
  void namesItsStrategyByTheMembers() {
    assertEquals(Strategy.BYTES, ObjectSet.of(List.of("a", "")).strategy());
    assertEquals(Strategy.HASH, ObjectSet.of(List.of(BigDecimal.ONE)).strategy());
  }

  @Test
  void stringsWithOneHashCodeAreToldApart() {
    List<String> colliding =
        IntStream.range(1 << 11, 1 << 12)
            .mapToObj(i -> Integer.toBinaryString(i).replace("0", "Aa").replace("1", "BB"))
            .toList();
    assertEquals(1, colliding.stream().mapToInt(String::hashCode).distinct().count());
    assertHolds(colliding.subList(0, 1000), colliding.toArray());
  }

  private record Colliding(int id, AtomicLong comparisons) implements Comparable<Colliding> {
    @Override
    public int compareTo(Colliding other) {
      comparisons.incrementAndGet();
      return Integer.compare(id, other.id);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Colliding colliding && compareTo(colliding) == 0;
    }

    @Override
    public int hashCode() {
      return 0;
    }
  }

  @Test
  void collisionsCostLogarithmicTime() {
    int size = 20_000;
    AtomicLong comparisons = new AtomicLong();
    ObjectSet set =
        ObjectSet.of(
            IntStream.range(0, size).mapToObj(i -> new Colliding(i, comparisons)).toList());
    for (int i = 0; i < 2 * size; i += 2) {
      assertEquals(i < size, set.contains(new Colliding(i, comparisons)));
    }
    assertTrue(comparisons.get() < 200L * size, comparisons + " comparisons");
  }

  @Test
  void countsTheCharactersOfItsStrings() {
    assertTrue(ObjectSet.of(List.of("x".repeat(100_000))).bytes() > 100_000);
  }

  @Test
  void doesNotRetainItsInput() {
    List<String> values = new ArrayList<>(List.of("a"));
    ObjectSet set = ObjectSet.of(values);
    values.set(0, "b");
    assertTrue(set.contains("a"));
    assertFalse(set.contains("b"));
  }

  private static void assertHolds(List<?> members, @Nullable Object[] keys) {
    Set<?> expected = new HashSet<>(members);
    ObjectSet set = ObjectSet.of(members);
    byte[] wanted = new byte[keys.length + 1];
    for (int i = 0; i < keys.length; i++) {
      Object key = keys[i];
      if (key != null) {
        assertEquals(expected.contains(key), set.contains(key));
        wanted[i] = (byte) (expected.contains(key) ? 1 : 0);
      }
    }
    byte[] hits = new byte[keys.length + 1];
    Arrays.fill(hits, (byte) 7);
    wanted[keys.length] = 7;
    set.test(keys, keys.length, hits);
    assertArrayEquals(wanted, hits);
    assertEquals(expected.size(), set.size());
  }
}
