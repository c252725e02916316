package dev.sieve.runtime.expr.list.membership;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A row value whose fields are numbers that stand for values. It is comparable so that a {@link
 * HashSet} can keep colliding ones in a tree.
 */
final class Tuple implements Comparable<Tuple> {
  /** The number of NULL, and of a field that is left out of a comparison. */
  static final int NULL = 0;

  /** About the heap of a tuple of a few fields, with its entry in a hash set. */
  static final int BYTES = 88;

  private final int[] fields;

  /** Takes over the array. */
  Tuple(int[] fields) {
    this.fields = fields;
  }

  BitSet nulls() {
    BitSet nulls = new BitSet();
    for (int i = 0; i < fields.length; i++) {
      nulls.set(i, fields[i] == NULL);
    }
    return nulls;
  }

  boolean hasNull() {
    return Ints.contains(fields, NULL);
  }

  /** This tuple with these fields set to {@link #NULL}. */
  Tuple without(BitSet dropped) {
    int[] rest = fields.clone();
    for (int i = dropped.nextSetBit(0); i >= 0; i = dropped.nextSetBit(i + 1)) {
      rest[i] = NULL;
    }
    return new Tuple(rest);
  }

  /** Whether the two are equal in every field that neither has as NULL. */
  boolean agreesWith(Tuple other) {
    for (int i = 0; i < fields.length; i++) {
      if (fields[i] != other.fields[i] && fields[i] != NULL && other.fields[i] != NULL) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Tuple that && Arrays.equals(fields, that.fields);
  }

  /** The fields are small and dense, which {@link Arrays#hashCode} would fold onto each other. */
  @Override
  public int hashCode() {
    int hash = 0;
    for (int field : fields) {
      hash = (hash + field) * 0x9E3779B1;
    }
    return hash;
  }

  @Override
  public int compareTo(Tuple other) {
    return Arrays.compare(fields, other.fields);
  }
}
