package dev.sieve.runtime.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A column whose rows a {@link Gather} has rearranged. */
final class GatheredColumn extends Column {
  final Column base;
  final Gather gather;

  GatheredColumn(Column base, Gather gather) {
    this.base = base;
    this.gather = gather;
  }

  @Override
  public @Nullable Object get(int row) {
    int source = gather.source(row);
    return source < 0 ? null : base.get(source);
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    int[] sources = gather.select(rows, count);
    if (sources != null) {
      base.readLongs(sources, count, into);
    }
    gather.markGaps(rows, count, into);
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    int[] sources = gather.select(rows, count);
    if (sources != null) {
      base.readDoubles(sources, count, into);
    }
    gather.markGaps(rows, count, into);
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    int[] sources = gather.select(rows, count);
    if (sources != null) {
      base.readDecimals(sources, count, into);
    }
    gather.markGaps(rows, count, into);
  }

  @Override
  public void readBytes(int[] rows, int count, BytesVector into) {
    int[] sources = gather.select(rows, count);
    if (sources == null) {
      super.readBytes(rows, count, into);
    } else {
      base.readBytes(sources, count, into);
      gather.markGaps(rows, count, into);
    }
  }

  @Override
  public void readObjects(int[] rows, int count, @Nullable Object[] into, int offset) {
    int[] sources = gather.hasGaps() ? null : gather.select(rows, count);
    if (sources == null) {
      super.readObjects(rows, count, into, offset);
    } else {
      base.readObjects(sources, count, into, offset);
    }
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    int[] sources = gather.select(rows, count);
    if (sources == null) {
      Arrays.fill(into, 0, count, (byte) 1);
    } else {
      base.readNulls(sources, count, into);
      gather.markGaps(rows, count, into);
    }
  }

  @Override
  public @Nullable Encoding encoding() {
    Encoding encoding = base.encoding();
    return encoding == null
        ? null
        : new Encoding(
            encoding.entries(), encoding.size(), new GatheredColumn(encoding.indices(), gather));
  }

  @Override
  public ValueType type() {
    return base.type();
  }
}
