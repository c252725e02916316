package dev.sieve.runtime;

import java.util.ArrayDeque;
import java.util.Deque;

/** Closes several resources, the last added first, even if some of them throw. */
public final class Resources implements Resource {
  private final Deque<Resource> stack = new ArrayDeque<>(4);

  public void add(Resource resource) {
    stack.push(resource);
  }

  @Override
  public void close() {
    for (Resource top = stack.poll(); top != null; top = stack.poll()) {
      try {
        top.close();
      } catch (RuntimeException e) {
        closeAfter(e, this);
        throw e;
      }
    }
  }

  /** Closes a resource on the way out of a failure, which stays the one that is reported. */
  public static void closeAfter(Throwable failure, Resource resource) {
    try {
      resource.close();
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
    }
  }
}
