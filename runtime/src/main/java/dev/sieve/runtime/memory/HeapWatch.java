package dev.sieve.runtime.memory;

import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/**
 * Notices that the heap is about to run out, before any thread gets an {@link OutOfMemoryError}.
 *
 * <p>Once a query holds a sizeable share of the heap, it keeps some ballast behind a soft
 * reference. The collector clears that only as a last resort, which both gives the warning and
 * frees the room to act on it. Unlike a look at the free memory, this is not misled by garbage.
 */
final class HeapWatch {
  /** Small enough that no collector treats a piece as a humongous object. */
  private static final int PIECE = 1 << 18;

  private static final long MAX_BALLAST = 64 << 20;

  private final long heap;
  private final long ballastBytes;
  private @Nullable SoftReference<byte[][]> ballast;

  HeapWatch(long heap) {
    this.heap = heap;
    this.ballastBytes = Math.min(heap / 32, MAX_BALLAST);
  }

  boolean isNearlyFull(long heldByQuery) {
    if (ballast == null ? heldByQuery < heap / 8 : ballast.get() != null) {
      return false;
    }
    Runtime runtime = Runtime.getRuntime();
    long free = heap - runtime.totalMemory() + runtime.freeMemory();
    if (ballast != null && free < 3 * ballastBytes) {
      return true;
    }
    ballast = new SoftReference<>(new byte[(int) (ballastBytes / PIECE)][PIECE]);
    return false;
  }

  void release() {
    if (ballast != null) {
      ballast.clear();
      ballast = null;
    }
  }
}
