package dev.sieve.runtime.scan.arrow;

import com.google.common.base.Strings;
import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.scan.types.Origin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file's schema. Arrow's own conversion refuses Decimal32, Decimal64 and a list whose child
 * has no name, and its result depends on the extension types that the JVM has registered so far.
 */
final class FileSchema {
  /** A field takes at least this many bytes of the message, so a larger count is damage. */
  private static final int FIELD_BYTES = 8;

  private final Origin origin;
  private int fieldsLeft;

  private FileSchema(int fieldsLeft, Origin origin) {
    this.fieldsLeft = fieldsLeft;
    this.origin = origin;
  }

  static Schema of(org.apache.arrow.flatbuf.Schema stored, Origin origin) {
    if (stored.endianness() != Endianness.Little) {
      throw origin.error("it is big-endian, and Arrow for Java reads only little-endian data");
    }
    FileSchema reader = new FileSchema(stored.getByteBuffer().capacity() / FIELD_BYTES, origin);
    return new Schema(reader.fields(stored.fieldsLength(), stored::fields, 0));
  }

  private List<Field> fields(int count, IntFunction<org.apache.arrow.flatbuf.Field> at, int depth) {
    if (count < 0 || count > fieldsLeft || depth > DataType.MAX_DEPTH) {
      throw origin.error("it is damaged: its schema claims " + count + " fields at depth " + depth);
    }
    fieldsLeft -= count;
    return IntStream.range(0, count).mapToObj(i -> field(at.apply(i), depth)).toList();
  }

  private Field field(org.apache.arrow.flatbuf.Field stored, int depth) {
    Map<String, String> extension = new HashMap<>();
    for (int i = 0; i < stored.customMetadataLength(); i++) {
      KeyValue entry = stored.customMetadata(i);
      if (ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME.equals(entry.key())) {
        extension.put(entry.key(), Strings.nullToEmpty(entry.value()));
      }
    }
    return new Field(
        Strings.nullToEmpty(stored.name()),
        new FieldType(stored.nullable(), type(stored), encoding(stored.dictionary()), extension),
        fields(stored.childrenLength(), stored::children, depth + 1));
  }

  private ArrowType type(org.apache.arrow.flatbuf.Field stored) {
    if (stored.typeType() == Type.Union
        && ((Union) stored.type(new Union())).typeIdsLength() > Byte.MAX_VALUE + 1) {
      throw origin.error("it is damaged: a union claims more types than one can have");
    }
    if (stored.typeType() != Type.Decimal) {
      return ArrowType.getTypeForField(stored);
    }
    Decimal decimal = (Decimal) stored.type(new Decimal());
    return new ArrowType.Decimal(decimal.precision(), decimal.scale(), decimal.bitWidth());
  }

  private static @Nullable DictionaryEncoding encoding(
      org.apache.arrow.flatbuf.@Nullable DictionaryEncoding stored) {
    if (stored == null) {
      return null;
    }
    org.apache.arrow.flatbuf.Int index = stored.indexType();
    return new DictionaryEncoding(
        stored.id(),
        stored.isOrdered(),
        index == null ? null : new ArrowType.Int(index.bitWidth(), index.isSigned()));
  }
}
