package dev.sieve.runtime.scan.arrow.column;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.scan.files.OpenFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The mapping of one version of a file, which its scans share. It ends soon after the last of them,
 * since a mapping keeps a replaced file's disk space, and the collector may never get to it.
 */
public final class SharedMapping {
  /** How often an idle mapping is looked at. */
  private static final long TICK_MILLIS = 100;

  /** Faulting a large file's pages in again takes about as long as a scan, so it stays a while. */
  private static final int TICKS_OF_LARGE_FILE = 100;

  private static final long LARGE_FILE = 1 << 20;

  private static final Executor NEXT_TICK =
      CompletableFuture.delayedExecutor(TICK_MILLIS, TimeUnit.MILLISECONDS, Runnable::run);

  private @Nullable Region region;
  private BooleanSupplier isCurrent = () -> false;
  private int users;
  private int idleTicks;
  private boolean watched;

  /** The file's bytes, until it is closed. */
  public synchronized Region of(OpenFile file) {
    if (region == null) {
      try {
        region = Region.map(file.channel());
      } catch (IOException e) {
        throw OpenFile.failure(file.origin(), e);
      } catch (InternalError cutShort) {
        throw OpenFile.changed(file.origin(), cutShort);
      }
      isCurrent = file.isCurrent();
    }
    users++;
    file.holding(this::release);
    if (!watched) {
      watched = true;
      NEXT_TICK.execute(this::tick);
    }
    return region;
  }

  private synchronized void release() {
    users--;
    idleTicks = 0;
  }

  private synchronized void tick() {
    Region mapped = requireNonNull(region);
    if (users > 0
        || (mapped.length() >= LARGE_FILE
            && ++idleTicks < TICKS_OF_LARGE_FILE
            && isCurrent.getAsBoolean())) {
      NEXT_TICK.execute(this::tick);
      return;
    }
    region = null;
    watched = false;
    if (mapped.guard() != null) {
      mapped.guard().retire();
    }
    // One thread may have closed a result while another was in the middle of a read.
    NEXT_TICK.execute(() -> mapped.windows().forEach(SharedMapping::unmap));
  }

  /** Java 17 has no other way. Where it is refused, the mapping ends when it is collected. */
  private static void unmap(ByteBuffer window) {
    try {
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      java.lang.reflect.Field instance = unsafe.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      unsafe.getMethod("invokeCleaner", ByteBuffer.class).invoke(instance.get(null), window);
    } catch (ReflectiveOperationException | RuntimeException refused) {
      // See above.
    }
  }
}
