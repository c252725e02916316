package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.ValueType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.apache.calcite.avatica.util.ByteString;

/** What the bytes of a value stand for. */
public enum Decoding {
  TEXT(ValueType.TEXT, bytes -> new String(bytes, StandardCharsets.UTF_8)),
  BINARY(ValueType.BINARY, ByteString::new),
  UUID(ValueType.OBJECT, Decoding::uuid);

  private final ValueType type;

  @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
  private final Function<byte[], Object> decode;

  Decoding(ValueType type, Function<byte[], Object> decode) {
    this.type = type;
    this.decode = decode;
  }

  ValueType type() {
    return type;
  }

  Object decode(byte[] bytes) {
    return decode.apply(bytes);
  }

  private static Object uuid(byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    return new java.util.UUID(buffer.getLong(), buffer.getLong());
  }
}
