package dev.sieve.runtime.expr.list;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.expr.list.lookup.StringLookup;
import dev.sieve.runtime.set.Strategy;
import dev.sieve.runtime.vector.BytesVector;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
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
    checkArgument(item instanceof ByteString || item instanceof byte[] || item instanceof UUID);
    // Some databases report a UUID column as BINARY(16).
    byte[] bytes =
        item instanceof UUID uuid
            ? Bytes.concat(
                Longs.toByteArray(uuid.getMostSignificantBits()),
                Longs.toByteArray(uuid.getLeastSignificantBits()))
            : BytesVector.encode(item);
    int length = bytes.length;
    while (width != null && length > width && bytes[length - 1] == 0) {
      length--;
    }
    return new ByteString(Arrays.copyOf(bytes, width == null ? length : Math.max(length, width)));
  }

  @Override
  public Lookup lookup(List<Object> members, @Nullable Strategy forced) {
    return StringLookup.of(members);
  }

  @Override
  public String expected() {
    return "a binary string";
  }
}
