package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.scan.types.Origin;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.nio.Buffer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A column in a mapped file. Each read fails if the file has been cut short. */
final class MappedColumn extends Column {
  private final Column base;
  private final MappingGuard guard;
  private final Origin origin;

  MappedColumn(Column base, MappingGuard guard, Origin origin) {
    this.base = base;
    this.guard = guard;
    this.origin = origin;
  }

  @Override
  public @Nullable Object get(int row) {
    guard.checkMapped(origin);
    try {
      Object value = base.get(row);
      guard.check(origin);
      return value;
    } catch (RuntimeException | InternalError e) {
      throw guard.explain(e, origin);
    }
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    guarded(() -> base.readLongs(rows, count, into));
  }

  @Override
  public boolean showIntegers(Consumer<Buffer> reader) {
    return guardedLong(() -> base.showIntegers(reader) ? 1 : 0) == 1;
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    guarded(() -> base.readDoubles(rows, count, into));
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    guarded(() -> base.readDecimals(rows, count, into));
  }

  @Override
  public void readBytes(int[] rows, int count, BytesVector into) {
    guarded(() -> base.readBytes(rows, count, into));
  }

  @Override
  public void readObjects(int[] rows, int count, @Nullable Object[] into, int offset) {
    guarded(() -> base.readObjects(rows, count, into, offset));
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    guarded(() -> base.readNulls(rows, count, into));
  }

  @Override
  public @Nullable Encoding encoding() {
    Encoding encoding = base.encoding();
    return encoding == null
        ? null
        : new Encoding(
            encoding.entries(),
            encoding.size(),
            new MappedColumn(encoding.indices(), guard, origin));
  }

  @Override
  public long maxBytes() {
    return type() == ValueType.OBJECT || type() == ValueType.TEXT || type() == ValueType.BINARY
        ? guardedLong(base::maxBytes)
        : 0;
  }

  @Override
  public long bytes(int[] rows, int count) {
    return guardedLong(() -> base.bytes(rows, count));
  }

  @Override
  public ValueType type() {
    return base.type();
  }

  private long guardedLong(LongSupplier read) {
    long[] result = {0};
    guarded(() -> result[0] = read.getAsLong());
    return result[0];
  }

  private void guarded(Runnable read) {
    guard.checkMapped(origin);
    try {
      read.run();
      guard.check(origin);
    } catch (RuntimeException | InternalError e) {
      throw guard.explain(e, origin);
    }
  }
}
