package dev.sieve.runtime.spill;

import static com.google.common.base.Preconditions.checkState;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.memory.MemoryBudget;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Blocks of bytes in one temporary file. Any thread may write and read. */
final class SpillFile implements Resource {
  /** The JDK keeps a direct buffer for each thread, as large as the thread's largest transfer. */
  private static final int MAX_TRANSFER = 1 << 18;

  private final SpillArea area;
  private final LongConsumer written;
  private @Nullable FileChannel channel;
  private long length;
  private final Resources buffers = new Resources();
  private int users;

  /** Where a block lies. */
  record Block(long position, int length) {}

  SpillFile(SpillArea area, int users, LongConsumer written) {
    this.area = area;
    this.users = users;
    this.written = written;
  }

  /** Has the memory of a run's buffer end with the file, even if the run is never closed. */
  synchronized MemoryBudget.Reservation closing(MemoryBudget.Reservation buffer) {
    buffers.add(buffer);
    return buffer;
  }

  Block write(byte[] bytes, int size) {
    try {
      Block block = allocate(size);
      FileChannel file = channel();
      for (int done = 0; done < size; ) {
        done +=
            file.write(
                ByteBuffer.wrap(bytes, done, Math.min(size - done, MAX_TRANSFER)),
                block.position() + done);
      }
      written.accept(size);
      return block;
    } catch (IOException e) {
      throw area.failure("write", e);
    }
  }

  ByteBuffer read(Block block) {
    byte[] bytes = new byte[block.length()];
    try {
      FileChannel file = channel();
      for (int done = 0; done < bytes.length; ) {
        int count =
            file.read(
                ByteBuffer.wrap(bytes, done, Math.min(bytes.length - done, MAX_TRANSFER)),
                block.position() + done);
        if (count < 0) {
          throw new EOFException("the file has lost its end");
        }
        done += count;
      }
    } catch (IOException e) {
      throw area.failure("read", e);
    }
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  /** Notes that one of the runs has no more use for the file. */
  synchronized void leave() {
    if (--users == 0) {
      close();
    }
  }

  @Override
  public synchronized void close() {
    buffers.close();
    area.release(this, length);
    length = 0;
    users = 0;
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw area.failure("close", e);
    }
  }

  private synchronized Block allocate(int size) throws IOException {
    checkState(users > 0, "the spill file is closed");
    area.claim(size);
    length += size;
    return new Block(length - size, size);
  }

  private synchronized FileChannel channel() throws IOException {
    checkState(users > 0, "the spill file is closed");
    if (channel == null) {
      channel = area.open();
    }
    return channel;
  }
}
