package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.scan.files.OpenFile;
import dev.sieve.runtime.scan.types.Origin;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;

/**
 * Notices that a mapped file has been cut short, as {@code cp} does to its target.
 *
 * <p>When Java code loads from a page that is gone, the JVM skips the load, and throws an {@link
 * InternalError} some time later. So a value that was read cannot be trusted until the file's last
 * bytes, which any cut takes, have been read after it.
 */
public final class MappingGuard {
  private final ByteBuffer tail;
  private final long expected;
  private volatile boolean retired;

  /** Guards a mapping by a view of its last eight bytes. */
  MappingGuard(ByteBuffer tail) {
    this.tail = tail;
    this.expected = tail.getLong(0);
  }

  /** Makes every later read fail, so that the mapping can be ended. */
  void retire() {
    retired = true;
  }

  /** Throws if the mapping may have ended, which only a scan that has been closed can find. */
  public void checkMapped(Origin origin) {
    if (retired) {
      throw origin.error("its scan has been closed");
    }
  }

  /** Throws unless the file is whole, and so was whole for the reads before this one. */
  void check(Origin origin) {
    if (tail.getLong(0) != expected) {
      throw OpenFile.changed(origin, null);
    }
  }

  /** As {@link #check}, and also throws if any load of this thread has been skipped. */
  public void verify(Origin origin) {
    checkMapped(origin);
    try {
      check(origin);
      raiseSkippedLoad();
    } catch (SieveException | InternalError e) {
      throw explain(e, origin);
    }
  }

  /** What to throw for a read that failed, which a cut file can make it do in any way. */
  public RuntimeException explain(Throwable failure, Origin origin) {
    checkMapped(origin);
    try {
      boolean whole = tail.getLong(0) == expected;
      raiseSkippedLoad();
      return whole && failure instanceof RuntimeException own
          ? own
          : OpenFile.changed(origin, failure);
    } catch (InternalError skipped) {
      return OpenFile.changed(origin, skipped);
    }
  }

  /**
   * Has the JVM throw now the error that it holds for a skipped load, so that it does not reach the
   * host's code. Java 17 does that on return from its runtime, which makes all nested arrays whose
   * length is not a constant.
   */
  @SuppressWarnings("ReachabilityFenceUsage") // It only keeps the array from being optimised away.
  private void raiseSkippedLoad() {
    Reference.reachabilityFence(new byte[tail.position()][0]);
  }
}
