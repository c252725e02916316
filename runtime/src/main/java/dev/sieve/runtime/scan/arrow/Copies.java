package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.scan.arrow.column.Region;
import dev.sieve.runtime.scan.table.ScanMemory;
import dev.sieve.runtime.scan.table.ScanRun;
import dev.sieve.runtime.scan.types.Origin;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/**
 * Keeps the contents of buffers that are about to be freed or overwritten.
 *
 * <p>They go to the heap, where they cannot leak and cannot be freed under a reader. Only a buffer
 * that would crowd the heap stays outside it, until this is closed.
 */
final class Copies implements Resource {
  private static final long MAX_ON_HEAP =
      Math.min(Runtime.getRuntime().maxMemory() / 64, Region.MAX_SLICE);

  private final Resources offHeap = new Resources();
  private final ScanRun run;
  private final ScanMemory memory;

  Copies(ScanRun run) {
    this.run = run;
    this.memory = run.newMemory();
    offHeap.add(memory);
  }

  ScanRun run() {
    return run;
  }

  /** Counts a buffer on the heap until this is closed. */
  void count(long length, Origin origin) {
    memory.add(length, origin);
  }

  private static Region onHeap(ArrowBuf buffer, Origin origin) {
    if (buffer.writerIndex() > Region.MAX_SLICE) {
      throw origin.error("a buffer that must be copied to the heap is larger than 1 GiB");
    }
    byte[] bytes = new byte[(int) buffer.writerIndex()];
    buffer.getBytes(0, bytes);
    return Region.of(bytes);
  }

  /** Whether {@link #keep} puts a buffer of this length on the heap. */
  static boolean staysOnHeap(long length) {
    return length <= MAX_ON_HEAP;
  }

  /** A copy that is counted until this is closed, and stays readable after. */
  Region keepOnHeap(ArrowBuf buffer, Origin origin) {
    count(buffer.writerIndex(), origin);
    return onHeap(buffer, origin);
  }

  /** A copy that is readable until this is closed. */
  synchronized Region keep(ArrowBuf buffer, Origin origin) {
    long length = buffer.writerIndex();
    if (staysOnHeap(length)) {
      return keepOnHeap(buffer, origin);
    }
    BufferAllocator allocator = new RootAllocator();
    offHeap.add(allocator::close);
    ArrowBuf copy = allocator.buffer(length);
    offHeap.add(copy::close);
    copy.setBytes(0, buffer, 0, length);
    return Region.of(copy, origin).part(0, length);
  }

  @Override
  public synchronized void close() {
    offHeap.close();
  }
}
