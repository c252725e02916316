package dev.sieve.runtime.vector;

import java.text.Collator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A string that equals another exactly when a collator's {@code compare} says so, which is what
 * Calcite's {@code =} asks. The JDK's collation keys will not do: they can be equal for strings
 * that {@code compare} tells apart.
 */
public final class CollatedKey implements Comparable<CollatedKey> {
  private final String text;
  private final Collator collator;
  private final int hash;

  private CollatedKey(String text, Collator collator, int hash) {
    this.text = text;
    this.collator = collator;
    this.hash = hash;
  }

  /** Makes keys of strings. Threads may share the function, but then wait for each other. */
  public static UnaryOperator<Object> under(Collator collator) {
    Collator own = (Collator) collator.clone();
    // Strings that are equal at any strength have the same base letters.
    Collator letters = (Collator) collator.clone();
    letters.setStrength(Collator.PRIMARY);
    return value -> {
      String text = value.toString();
      return new CollatedKey(text, own, letters.getCollationKey(text).hashCode());
    };
  }

  @Override
  public int compareTo(CollatedKey other) {
    return collator.compare(text, other.text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CollatedKey that
        && hash == that.hash
        && (text.equals(that.text) || compareTo(that) == 0);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** The string that the key was made of. */
  @Override
  public String toString() {
    return text;
  }
}
