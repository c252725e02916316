package dev.sieve.prepare.cache;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Stands for one object of a host's without keeping it alive: a table that the host has dropped may
 * hold many rows. The host's own {@code equals} is not trusted to tell its users apart.
 */
final class Identity extends WeakReference<Object> {
  private final int hash;

  Identity(Object object) {
    super(object);
    this.hash = System.identityHashCode(object);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    Object object = get();
    return object != null && other instanceof Identity that && that.refersTo(object);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
