package dev.sieve.runtime.scan.table;

import dev.sieve.runtime.Resource;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** A resource with several holders, of whom the last closes it. Its maker is the first. */
public final class SharedResource implements Resource {
  private final Resource resource;
  private final AtomicInteger holders = new AtomicInteger(1);
  private final Resource first = holder();

  public SharedResource(Resource resource) {
    this.resource = resource;
  }

  /** Adds a holder, who closes the result. */
  public Resource retain() {
    holders.incrementAndGet();
    return holder();
  }

  @Override
  public void close() {
    first.close();
  }

  private Resource holder() {
    AtomicBoolean closed = new AtomicBoolean();
    return () -> {
      if (closed.compareAndSet(false, true) && holders.decrementAndGet() == 0) {
        resource.close();
      }
    };
  }
}
