package dev.sieve.runtime.set;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@link HashSet} behind the {@link Fingerprints} of its hash codes. A string caches its hash
 * code, so a miss never reads its characters. {@code HashSet} keeps colliding members in a tree,
 * which bounds what a crafted list can cost.
 */
final class FingerprintedSet implements ObjectSet {
  /** A node of the {@code HashSet}, and its share of the table. */
  private static final int ENTRY_BYTES = Footprint.OBJECT + 8;

  private final Set<Object> members;
  private final Fingerprints fingerprints;
  private final Strategy strategy;
  private final long bytes;

  FingerprintedSet(Collection<?> values) {
    members = new HashSet<>(values);
    fingerprints = new Fingerprints(members.size());
    long retained = fingerprints.bytes();
    boolean strings = true;
    for (Object member : members) {
      fingerprints.add(fingerprint(member));
      retained += ENTRY_BYTES + footprint(member);
      strings &= member instanceof String;
    }
    strategy = strings ? Strategy.BYTES : Strategy.HASH;
    bytes = retained;
  }

  private static long footprint(Object member) {
    int content = member instanceof String string ? string.length() : Long.BYTES;
    return (long) Footprint.OBJECT + Footprint.ARRAY + content;
  }

  /** The test for a string lets the JIT inline its hash code when other types come here too. */
  private static long fingerprint(Object key) {
    return key instanceof String string ? string.hashCode() : key.hashCode();
  }

  @Override
  public boolean contains(Object key) {
    return fingerprints.passes(fingerprint(key)) != 0 && members.contains(key);
  }

  /** Screens 64 keys without a branch on the outcome, then looks up the few that passed. */
  @Override
  public void test(@Nullable Object[] keys, int count, byte[] hits) {
    Arrays.fill(hits, 0, count, (byte) 0);
    for (int from = 0; from < count; from += Long.SIZE) {
      long passed = screen(keys, from, Math.min(count, from + Long.SIZE));
      for (; passed != 0; passed &= passed - 1) {
        int i = from + Long.numberOfTrailingZeros(passed);
        hits[i] = (byte) (members.contains(keys[i]) ? 1 : 0);
      }
    }
  }

  private long screen(@Nullable Object[] keys, int from, int to) {
    long passed = 0;
    for (int i = from; i < to; i++) {
      Object key = keys[i];
      if (key != null) {
        passed |= fingerprints.passes(fingerprint(key)) << i;
      }
    }
    return passed;
  }

  @Override
  public Strategy strategy() {
    return strategy;
  }

  @Override
  public int size() {
    return members.size();
  }

  @Override
  public long bytes() {
    return bytes;
  }
}
