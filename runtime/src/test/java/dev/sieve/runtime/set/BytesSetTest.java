package dev.sieve.runtime.set;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BytesSetTest {
  private static final byte[] ALPHABET = {0, 'a', (byte) 0xFF};

  @Test
  void agreesWithAPlainSetOnRandomLists() {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 300; round++) {
      int maxLength = 1 + random.nextInt(40);
      List<byte[]> members = randomValues(random, random.nextInt(300), maxLength);
      List<byte[]> keys = randomValues(random, random.nextInt(200), maxLength);
      keys.addAll(members);
      assertHolds(members, BytesSet.of(members), keys);
    }
  }

  private static List<byte[]> randomValues(SplittableRandom random, int count, int maxLength) {
    List<byte[]> values = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      byte[] value = new byte[random.nextInt(maxLength + 1)];
      for (int at = 0; at < value.length; at++) {
        value[at] = ALPHABET[random.nextInt(ALPHABET.length)];
      }
      values.add(value);
    }
    return values;
  }

  @Test
  void everyByteAndTheLengthCount() {
    List<byte[]> keys = zerosWithAtMostOneByteSet();
    for (int length = 0; length <= 40; length++) {
      List<byte[]> members = List.of(new byte[length]);
      assertHolds(members, BytesSet.of(members), keys);
    }
  }

  /** With seeds of zero, every value whose first or last word is zero has the same hash. */
  @Test
  void collidingMembersAreToldApart() {
    List<byte[]> keys = zerosWithAtMostOneByteSet();
    for (int remainder = 0; remainder < 3; remainder++) {
      List<byte[]> members = new ArrayList<>();
      for (int i = remainder; i < keys.size(); i += 3) {
        members.add(keys.get(i));
      }
      assertHolds(members, new WordSet(members, 0, 0), keys);
    }
  }

  private static List<byte[]> zerosWithAtMostOneByteSet() {
    List<byte[]> values = new ArrayList<>();
    for (int length = 0; length <= 40; length++) {
      values.add(new byte[length]);
      for (int at = 0; at < length; at++) {
        byte[] value = new byte[length];
        value[at] = (byte) 0x80;
        values.add(value);
      }
    }
    return values;
  }

  @Test
  void takesManyMembersThatDifferOnlyInTheMiddle() {
    List<byte[]> keys =
        IntStream.range(1_000_000, 1_200_000)
            .mapToObj(i -> ("https://example.org/" + i + "/index.html").getBytes(UTF_8))
            .toList();
    List<byte[]> members = keys.subList(0, 150_000);
    BytesSet set = BytesSet.of(members);
    assertHolds(members, set, keys);
    assertTrue(set.bytes() > 38L * members.size() && set.bytes() < 128L * members.size());
  }

  @Test
  void doesNotRetainItsInput() {
    byte[] value = new byte[30];
    BytesSet set = BytesSet.of(List.of(value));
    Arrays.fill(value, (byte) 1);
    assertHolds(List.of(new byte[30]), set, List.of(value, new byte[30]));
  }

  /** Lays the keys end to end, with exactly the promised slack, which is not zero. */
  private static void assertHolds(List<byte[]> members, BytesSet set, List<byte[]> keys) {
    Set<ByteBuffer> expected = new HashSet<>(members.stream().map(ByteBuffer::wrap).toList());
    int count = keys.size();
    ByteBuffer data = ByteBuffer.allocate(keys.stream().mapToInt(key -> key.length).sum() + 8);
    int[] starts = new int[count];
    int[] ends = new int[count];
    byte[] wanted = new byte[count + 1];
    for (int i = 0; i < count; i++) {
      starts[i] = data.position();
      ends[i] = data.put(keys.get(i)).position();
      wanted[i] = (byte) (expected.contains(ByteBuffer.wrap(keys.get(i))) ? 1 : 0);
    }
    byte[] hits = new byte[count + 1];
    Arrays.fill(hits, (byte) 7);
    wanted[count] = 7;
    set.test(data.putLong(-1).array(), starts, ends, count, hits);
    assertArrayEquals(wanted, hits);
    assertEquals(expected.size(), set.size());
    assertEquals(Strategy.BYTES, set.strategy());
  }
}
