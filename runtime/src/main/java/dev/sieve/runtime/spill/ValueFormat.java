package dev.sieve.runtime.spill;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.ComparableItems;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.ValueType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.io.StreamCorruptedException;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Writes boxed values of any class, each after a tag, so that they come back as what they were.
 * What is none of SQL's own classes goes through Java's serialization, and only the classes that
 * were written are ever read. An object that the host holds anyway is written as its number in a
 * list, and so is a host's list or map that cannot be serialized.
 */
@SuppressWarnings("ByteBufferBackingArray") // A block is always a whole array.
final class ValueFormat {
  private static final byte NULL = 0;
  private static final byte STRING = 1;
  private static final byte INTEGER = 2;
  private static final byte LONG = 3;
  private static final byte DOUBLE = 4;
  private static final byte BOOLEAN = 5;
  private static final byte NARROW_DECIMAL = 6;
  private static final byte WIDE_DECIMAL = 7;
  private static final byte BINARY = 8;
  private static final byte ARRAY = 9;
  private static final byte LIST = 10;
  private static final byte MAP = 11;
  private static final byte SHORT = 12;
  private static final byte BYTE = 13;
  private static final byte FLOAT = 14;
  private static final byte COMPARABLE_LIST = 15;
  private static final byte SERIALIZED = 16;
  private static final byte VARIANT = 17;
  private static final byte KEPT = 18;
  private static final byte ARRAY_LIST = 19;
  private static final byte BYTES = 20;

  private final Map<String, Class<?>> classes = new ConcurrentHashMap<>();

  private final List<Object> kept = new ArrayList<>();
  private final ObjectSizes keptSizes = new ObjectSizes();
  private final MemoryBudget.Reservation keptMemory;
  private long keptBytes;
  private volatile @Nullable Variants variants;

  ValueFormat(MemoryBudget.Reservation keptMemory) {
    this.keptMemory = keptMemory;
  }

  /** {@code held} says that the host is known to keep the value alive. */
  void write(@Nullable Object value, boolean held, BlockWriter out) throws IOException {
    ByteBuffer to = out.room(1 + Integer.BYTES + Long.BYTES);
    if (value == null) {
      to.put(NULL);
    } else if (value instanceof String) {
      to.put(STRING);
      out.putSized(BytesVector.encode(value));
    } else if (value instanceof Integer number) {
      to.put(INTEGER).putInt(number);
    } else if (value instanceof Long number) {
      to.put(LONG).putLong(number);
    } else if (value instanceof Double number) {
      to.put(DOUBLE).putDouble(number);
    } else if (value instanceof BigDecimal number) {
      writeDecimal(number, out);
    } else if (value instanceof Boolean truth) {
      to.put(BOOLEAN).put((byte) (truth ? 1 : 0));
    } else if (value instanceof Short number) {
      to.put(SHORT).putShort(number);
    } else if (value instanceof Byte number) {
      to.put(BYTE).put(number);
    } else if (value instanceof Float number) {
      to.put(FLOAT).putFloat(number);
    } else if (value instanceof ByteString binary) {
      to.put(BINARY);
      out.putSized(binary.getBytes());
    } else if (value instanceof byte[] bytes) {
      to.put(BYTES);
      out.putSized(bytes);
    } else if (value.getClass() == Object[].class) {
      to.put(ARRAY);
      writeItems(Arrays.asList((Object[]) value), held, out);
    } else if (value instanceof List<?> items
        && (isPlain(items) || items.getClass() == ArrayList.class)) {
      to.put(
          items instanceof Comparable
              ? COMPARABLE_LIST
              : items instanceof ArrayList ? ARRAY_LIST : LIST);
      writeItems(items, held, out);
    } else if (value instanceof Map<?, ?> map
        && (isPlain(map) || map.getClass().isAssignableFrom(LinkedHashMap.class))) {
      to.put(MAP);
      writeItems(map.keySet(), held, out);
      writeItems(map.values(), held, out);
    } else if (Variants.hasFields(value)) {
      to.put(VARIANT);
      writeVariant(value, held, out);
    } else {
      writeForeign(value, held, out);
    }
  }

  /** Whether a collection's class is one that a host would not ask for, as it does for its own. */
  private static boolean isPlain(Object collection) {
    Class<?> type = collection.getClass();
    return type == ComparableItems.class
        || type.getName().startsWith("org.apache.calcite.")
        || (type.getName().startsWith("java.")
            && !Modifier.isPublic(type.getModifiers())
            && !(collection instanceof SortedMap));
  }

  private void writeVariant(Object value, boolean held, BlockWriter out) throws IOException {
    Variants format = variants == null ? new Variants(value.getClass()) : variants;
    variants = format;
    writeItems(format.fields(value), held, out);
  }

  private void writeForeign(Object value, boolean held, BlockWriter out) throws IOException {
    if (held
        || (!(value instanceof Serializable)
            && (value instanceof List || value instanceof Map || Variants.isJsonNull(value)))) {
      out.room(1 + Integer.BYTES).put(KEPT).putInt(keep(value, held));
    } else {
      out.room(1).put(SERIALIZED);
      out.putSized(serialize(value));
    }
  }

  private synchronized int keep(Object value, boolean held) {
    keptBytes += held ? 0 : keptSizes.add(value);
    keptMemory.setBoxed(keptBytes);
    keptMemory.overdraw(keptBytes + 2L * ObjectSizes.REFERENCE * kept.size());
    kept.add(value);
    return kept.size() - 1;
  }

  private synchronized Object kept(int index) {
    return kept.get(index);
  }

  @Nullable Object read(ByteBuffer in) throws IOException, ClassNotFoundException {
    byte tag = in.get();
    return switch (tag) {
      case NULL -> null;
      case STRING, BINARY -> {
        int start = skipSized(in);
        yield (tag == STRING ? ValueType.TEXT : ValueType.BINARY)
            .box(in.array(), start, in.position());
      }
      case INTEGER -> Integer.valueOf(in.getInt());
      case LONG -> Long.valueOf(in.getLong());
      case DOUBLE -> Double.valueOf(in.getDouble());
      case BOOLEAN -> Boolean.valueOf(in.get() != 0);
      case SHORT -> Short.valueOf(in.getShort());
      case BYTE -> Byte.valueOf(in.get());
      case FLOAT -> Float.valueOf(in.getFloat());
      case NARROW_DECIMAL -> BigDecimal.valueOf(in.getLong(), in.getInt());
      case WIDE_DECIMAL -> {
        int start = skipSized(in);
        yield new BigDecimal(new BigInteger(in.array(), start, in.position() - start), in.getInt());
      }
      case BYTES -> Arrays.copyOfRange(in.array(), skipSized(in), in.position());
      case ARRAY -> readItems(in);
      case LIST -> Arrays.asList(readItems(in));
      case COMPARABLE_LIST -> {
        ComparableItems items = new ComparableItems();
        items.addAll(Arrays.asList(readItems(in)));
        yield items;
      }
      case ARRAY_LIST -> new ArrayList<>(Arrays.asList(readItems(in)));
      case MAP -> readMap(in);
      case VARIANT -> requireNonNull(variants).rebuild(readItems(in));
      case KEPT -> kept(in.getInt());
      case SERIALIZED -> deserialize(in);
      default -> throw new StreamCorruptedException("tag " + tag);
    };
  }

  private static void writeDecimal(BigDecimal number, BlockWriter out) {
    if (number.precision() <= DecimalVector.NARROW_DIGITS) {
      out.room(1 + Long.BYTES)
          .put(NARROW_DECIMAL)
          .putLong(number.scaleByPowerOfTen(number.scale()).longValue());
    } else {
      out.room(1).put(WIDE_DECIMAL);
      out.putSized(number.unscaledValue().toByteArray());
    }
    out.room(Integer.BYTES).putInt(number.scale());
  }

  private void writeItems(Collection<?> items, boolean held, BlockWriter out) throws IOException {
    out.room(Integer.BYTES).putInt(items.size());
    for (Object item : items) {
      write(item, held, out);
    }
  }

  private @Nullable Object[] readItems(ByteBuffer in) throws IOException, ClassNotFoundException {
    @Nullable Object[] items = new Object[in.getInt()];
    for (int i = 0; i < items.length; i++) {
      items[i] = read(in);
    }
    return items;
  }

  private Map<?, ?> readMap(ByteBuffer in) throws IOException, ClassNotFoundException {
    @Nullable Object[] keys = readItems(in);
    @Nullable Object[] values = readItems(in);
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keys.length; i++) {
      map.put(keys[i], values[i]);
    }
    return map;
  }

  /** Moves past bytes that follow their length, and returns where they start. */
  private static int skipSized(ByteBuffer in) {
    int length = in.getInt();
    in.position(in.position() + length);
    return in.position() - length;
  }

  private byte[] serialize(Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          @Override
          protected void annotateClass(Class<?> type) {
            classes.put(type.getName(), type);
          }
        }) {
      out.writeObject(value);
    }
    return bytes.toByteArray();
  }

  private Object deserialize(ByteBuffer in) throws IOException, ClassNotFoundException {
    int start = skipSized(in);
    try (ObjectInputStream objects =
        new ObjectInputStream(new ByteArrayInputStream(in.array(), start, in.position() - start)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass description)
              throws ClassNotFoundException {
            Class<?> type = classes.get(description.getName());
            if (type == null) {
              throw new ClassNotFoundException(description.getName());
            }
            return type;
          }
        }) {
      return objects.readObject();
    }
  }
}
