package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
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
  public ValueType type() {
    return base.type();
  }

  private void guarded(Runnable read) {
    try {
      read.run();
      guard.check(origin);
    } catch (RuntimeException | InternalError e) {
      throw guard.explain(e, origin);
    }
  }
}
