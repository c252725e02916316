package dev.sieve.runtime.scan.arrow;

import com.google.common.base.Strings;
import dev.sieve.runtime.scan.arrow.column.Origin;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Type;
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
  private FileSchema() {}

  static Schema of(org.apache.arrow.flatbuf.Schema stored, Origin origin) {
    if (stored.endianness() != Endianness.Little) {
      throw origin.error("it is big-endian, and Arrow for Java reads only little-endian data");
    }
    return new Schema(
        IntStream.range(0, stored.fieldsLength()).mapToObj(i -> field(stored.fields(i))).toList());
  }

  private static Field field(org.apache.arrow.flatbuf.Field stored) {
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
        IntStream.range(0, stored.childrenLength())
            .mapToObj(i -> field(stored.children(i)))
            .toList());
  }

  private static ArrowType type(org.apache.arrow.flatbuf.Field stored) {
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
