package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.BytesVector;
import java.nio.ByteBuffer;
import java.util.List;

/** Arrow's view layout: 16 bytes a row, which hold a short value or point to a longer one. */
final class ViewBytesColumn extends BytesColumn {
  private static final int VIEW_BYTES = 16;
  private static final int MAX_INLINE = 12;

  // The places of a view's parts, after its length.
  private static final int INLINE = 4;
  private static final int BUFFER = 8;
  private static final int OFFSET = 12;

  private final Region region;
  private final ByteBuffer views;
  private final List<Region> data;

  ViewBytesColumn(Slice slice, Decoding decoding) {
    super(slice, decoding);
    this.region = slice.bytes(VIEW_BYTES);
    this.views = region.slice(0, region.length());
    this.data = slice.buffers().subList(1, slice.buffers().size());
  }

  @Override
  public long maxBytes() {
    return data.isEmpty() ? MAX_INLINE : UNKNOWN_BYTES;
  }

  @Override
  int length(int row) {
    int view = row * VIEW_BYTES;
    int length = views.getInt(view);
    if (isInline(length)) {
      return length;
    }
    int buffer = views.getInt(view + BUFFER);
    if (buffer < 0 || buffer >= data.size()) {
      throw origin.error("a view points to buffer " + buffer + " of " + data.size());
    }
    return checkedLength(data.get(buffer), views.getInt(view + OFFSET), length);
  }

  @Override
  void copy(int row, byte[] into, int offset, int length) {
    int view = row * VIEW_BYTES;
    if (isInline(length)) {
      region.copy((long) view + INLINE, into, offset, length);
    } else {
      data.get(views.getInt(view + BUFFER)).copy(views.getInt(view + OFFSET), into, offset, length);
    }
  }

  @Override
  boolean readInBulk(int[] rows, int count, BytesVector into) {
    int base = copyIfDense(region, count, views.limit() / VIEW_BYTES, into);
    if (base < 0) {
      return false;
    }
    int[] starts = into.starts();
    int[] ends = into.ends();
    for (int i = 0; i < count; i++) {
      int view = rows[i] * VIEW_BYTES;
      int length = views.getInt(view);
      if (isInline(length)) {
        starts[i] = base + view + INLINE;
        ends[i] = starts[i] + length;
      } else {
        readOne(rows[i], i, into);
      }
    }
    return true;
  }

  private static boolean isInline(int length) {
    return length >= 0 && length <= MAX_INLINE;
  }
}
