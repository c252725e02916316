package dev.sieve.runtime;

import com.google.common.base.Throwables;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Closes several resources, the last added first, even if some of them throw. */
public final class Resources implements Resource {
  private final Deque<Resource> stack = new ArrayDeque<>(4);

  public void add(Resource resource) {
    stack.push(resource);
  }

  /** It allocates nothing, so it works in a full heap. */
  @Override
  public void close() {
    Throwable failure = null;
    for (Resource top = stack.poll(); top != null; top = stack.poll()) {
      failure = closeAfter(failure, top);
    }
    rethrow(failure);
  }

  /** Throws a failure that was caught earlier, if there is one. */
  public static void rethrow(@Nullable Throwable failure) {
    if (failure != null) {
      Throwables.throwIfUnchecked(failure);
      throw new IllegalStateException(failure);
    }
  }

  /**
   * Closes a resource, perhaps on the way out of a failure, which stays the one that is reported.
   *
   * @return the first failure, if there is one
   */
  public static @Nullable Throwable closeAfter(@Nullable Throwable failure, Resource resource) {
    try {
      resource.close();
    } catch (Throwable next) {
      if (failure == null) {
        return next;
      }
      suppress(failure, next);
    }
    return failure;
  }

  private static void suppress(Throwable failure, Throwable next) {
    try {
      failure.addSuppressed(next);
    } catch (IllegalArgumentException | OutOfMemoryError e) {
      // The two are one object, or there is no room for the second. The first says enough.
    }
  }
}
