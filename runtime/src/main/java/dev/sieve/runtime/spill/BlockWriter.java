package dev.sieve.runtime.spill;

import com.google.common.primitives.Ints;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A buffer that grows as a block is written to it. */
final class BlockWriter {
  private ByteBuffer buffer;

  BlockWriter(long expectedBytes) {
    this.buffer = allocate(expectedBytes + 64L);
  }

  /** The buffer, with room for this many more bytes. */
  ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = allocate(2L * buffer.position() + bytes).put(buffer.flip());
    }
    return buffer;
  }

  void putLongs(long[] words, int count) {
    room(Long.BYTES * count).asLongBuffer().put(words, 0, count);
    buffer.position(buffer.position() + Long.BYTES * count);
  }

  /** Writes bytes after their length. */
  void putSized(byte[] bytes) {
    room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
  }

  private static ByteBuffer allocate(long bytes) {
    return ByteBuffer.allocate(Ints.saturatedCast(bytes)).order(ByteOrder.nativeOrder());
  }
}
