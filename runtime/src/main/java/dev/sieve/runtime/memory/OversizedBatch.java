package dev.sieve.runtime.memory;

import org.jspecify.annotations.Nullable;

/**
 * Stops an expression whose results for one batch have grown too large, as those of {@code REPEAT}
 * or of a long constant can however short the rows are. Whoever evaluates it goes on with fewer
 * rows at a time. It is never thrown for one row.
 */
public final class OversizedBatch extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** A few times what a bounded batch has, so that joining its strings does not come to this. */
  private static final long MAX_BYTES = 4L * (1 << 20);

  /** A host's function is called again for a row only where the heap would be at risk. */
  private static final long MAX_BYTES_OF_HOST = Math.max(MAX_BYTES, HeapGauge.HEAP / 16);

  private final boolean pure;

  private OversizedBatch(boolean pure) {
    super("The results of a batch are too large", null, false, false);
    this.pure = pure;
  }

  /** Whether evaluating rows again costs only time. */
  public boolean isPure() {
    return pure;
  }

  /** Throws if the results of a pure function for a batch of so many rows take too many bytes. */
  public static void check(long bytes, int rows) {
    if (bytes > MAX_BYTES && rows > 1) {
      throw new OversizedBatch(true);
    }
  }

  /** Adds a result to the bytes of those before it, and throws if they are too many. */
  public static long add(long bytes, @Nullable Object result, int rows, boolean pure) {
    long sum = bytes;
    if (result instanceof Object[] fields) {
      for (Object field : fields) {
        sum += ObjectSizes.ofContents(field);
      }
    } else {
      sum += ObjectSizes.ofContents(result);
    }
    if (sum > (pure ? MAX_BYTES : MAX_BYTES_OF_HOST) && rows > 1) {
      throw new OversizedBatch(pure);
    }
    return sum;
  }
}
