package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.scan.arrow.column.ArrayData;
import dev.sieve.runtime.scan.arrow.column.Region;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.DictionaryEntries;
import dev.sieve.runtime.scan.types.Origin;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;

/** Takes a host's vectors apart into arrays. */
final class Vectors {
  private Vectors() {}

  /** Gives a scan the contents of a buffer, by viewing it or by copying it. */
  @FunctionalInterface
  interface Access {
    Region to(ArrowBuf buffer, Origin origin);
  }

  /** The root's schema, with the type of its values for each dictionary-encoded field. */
  static Schema schema(VectorSchemaRoot root, DictionaryProvider dictionaries, Origin origin) {
    List<Field> fields = new ArrayList<>();
    for (FieldVector vector : root.getFieldVectors()) {
      Field field = vector.getField();
      DictionaryEncoding encoding = field.getDictionary();
      if (encoding != null && dictionaries.lookup(encoding.getId()) == null) {
        throw origin
            .column(field.getName())
            .error("its dictionary " + encoding.getId() + " is not in the DictionaryProvider");
      } else if (encoding != null && !field.getType().equals(encoding.getIndexType())) {
        throw origin
            .column(field.getName())
            .error("its vector is " + field.getType() + ", not its index type");
      }
      fields.add(asStored(DictionaryUtility.toMessageFormat(field, dictionaries, new HashSet<>())));
    }
    return new Schema(fields);
  }

  /**
   * The field with an extension as its storage type and its name. A reader gives either form, by
   * whether the JVM has registered the extension yet.
   */
  static Field asStored(Field field) {
    ArrowType type = field.getType();
    String key = ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME;
    String name = field.getMetadata().get(key);
    if (type instanceof ArrowType.ExtensionType extension) {
      name = extension.extensionName();
      type = extension.storageType();
    }
    return new Field(
        field.getName(),
        new FieldType(
            field.isNullable(),
            type,
            field.getDictionary(),
            name == null ? Map.of() : Map.of(key, name)),
        field.getChildren().stream().map(Vectors::asStored).toList());
  }

  /** The columns of the root's rows. {@code memory} is closed if this fails. */
  static Chunk chunk(
      VectorSchemaRoot root,
      List<ArrowColumn> columns,
      BiFunction<ArrowColumn, Field, DictionaryEntries> dictionaries,
      Access access,
      Resource memory) {
    try {
      List<Chunk.Values> values = new ArrayList<>(columns.size());
      long bytes = 0;
      for (ArrowColumn column : columns) {
        FieldVector vector = root.getVector(column.index());
        if (vector.getValueCount() < root.getRowCount()) {
          throw column
              .origin()
              .error(
                  "its vector has %d values for %d rows. Was it closed?"
                      .formatted(vector.getValueCount(), root.getRowCount()));
        }
        ArrayData array =
            array(
                vector,
                column.field(),
                field -> dictionaries.apply(column, field),
                access,
                column.origin());
        values.add(column.values(array));
        bytes += array.bytes();
      }
      return new Chunk(root.getRowCount(), bytes, false, values, null, memory);
    } catch (RuntimeException | Error e) {
      Resources.closeAfter(e, memory);
      throw e;
    }
  }

  static FieldVector dictionary(Field field, DictionaryProvider dictionaries) {
    return dictionaries.lookup(field.getDictionary().getId()).getVector();
  }

  /** The array of a vector, whose field is as {@link #schema} gives it. */
  static ArrayData array(
      FieldVector vector,
      Field field,
      Function<Field, DictionaryEntries> dictionaries,
      Access access,
      Origin origin) {
    if (vector.getValueCount() == 0) {
      return ArrayData.EMPTY;
    }
    List<Region> regions = new ArrayList<>();
    for (ArrowBuf buffer : buffers(vector)) {
      regions.add(access.to(buffer, origin));
    }
    boolean encoded = field.getDictionary() != null;
    List<ArrayData> children = new ArrayList<>();
    for (int i = 0; !encoded && i < field.getChildren().size(); i++) {
      FieldVector child = vector.getChildrenFromFields().get(i);
      children.add(array(child, field.getChildren().get(i), dictionaries, access, origin));
    }
    return new ArrayData(
        vector.getValueCount(),
        vector.getNullCount(),
        regions,
        children,
        encoded ? dictionaries.apply(field) : null);
  }

  static List<ArrowBuf> buffers(FieldVector vector) {
    return vector instanceof ExtensionTypeVector<?> extension
        ? extension.getUnderlyingVector().getFieldBuffers()
        : vector.getFieldBuffers();
  }
}
