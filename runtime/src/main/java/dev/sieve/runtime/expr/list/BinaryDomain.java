package dev.sieve.runtime.expr.list;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sieve.runtime.vector.BytesVector;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * BINARY and VARBINARY. Members are {@link ByteString}s.
 *
 * @param width the length of a BINARY key, for items that {@code =} pads with zeros; otherwise null
 */
public record BinaryDomain(@Nullable Integer width) implements Domain {
  @Override
  public Object member(Object item) {
    checkArgument(item instanceof ByteString || item instanceof byte[]);
    byte[] bytes = BytesVector.encode(item);
    int length = bytes.length;
    while (width != null && length > width && bytes[length - 1] == 0) {
      length--;
    }
    return new ByteString(Arrays.copyOf(bytes, width == null ? length : Math.max(length, width)));
  }

  @Override
  public Lookup lookup(List<Object> members, SetOptions options) {
    return options.columnar()
        ? BytesLookup.of(members)
        : ObjectLookup.ofPlain(
            members, value -> value instanceof byte[] bytes ? new ByteString(bytes) : value);
  }

  @Override
  public String expected() {
    return "a binary string";
  }
}
