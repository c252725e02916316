package dev.sieve.runtime.memory;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.linq4j.tree.Primitive;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that boxed values keep alive. An instance counts each large object once. */
public final class ObjectSizes {
  /** References are compressed in a heap below 32 GiB, unless ZGC collects it. */
  public static final int REFERENCE = HeapGauge.HEAP < 32L << 30 ? Integer.BYTES : Long.BYTES;

  private static final int HEADER = 16;

  /** A decimal of this many digits needs no {@code BigInteger}. */
  private static final int COMPACT_DIGITS = 18;

  /**
   * An object of a host may lead to the whole application, so its fields are followed only this
   * deep.
   */
  private static final int MAX_DEPTH = 4;

  /** And to this many objects of the host's. */
  private static final int MAX_OBJECTS = 256;

  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
              .flatMap(level -> Arrays.stream(level.getDeclaredFields()))
              .filter(
                  field ->
                      !java.lang.reflect.Modifier.isStatic(field.getModifiers())
                          && field.trySetAccessible())
              .toList();
        }
      };

  /** Remembering a smaller object costs more than counting it again. */
  private static final int LARGE_BYTES = 512;

  /** SQL's values are seldom nested this deep, so only from here on are cycles looked for. */
  private static final int UNCHECKED_NESTING = 3;

  private final boolean remembers;

  /** The large objects that have been counted. */
  private @Nullable Set<Object> counted;

  /** The deep or foreign objects of the value that is being measured. */
  private @Nullable Set<Object> seen;

  private int nesting;

  /** For values that are all kept, so that what they share is counted once. */
  public ObjectSizes() {
    this(true);
  }

  private ObjectSizes(boolean remembers) {
    this.remembers = remembers;
  }

  public static long of(@Nullable Object value) {
    long flat = ofFlat(value);
    return flat >= 0 ? flat : new ObjectSizes(false).ofNested(requireNonNull(value), 0);
  }

  /** The part of a value's size that has no fixed bound. */
  public static long ofContents(@Nullable Object value) {
    if (value instanceof String text) {
      return text.length();
    }
    return value == null || value instanceof Number || value instanceof Boolean ? 0 : of(value);
  }

  /** What a value adds to those that this object has counted. */
  public long add(@Nullable Object value) {
    seen = null;
    return ofAny(value, 0);
  }

  /** The size of a value that holds no other values, or -1. */
  private static long ofFlat(@Nullable Object value) {
    if (value instanceof String text) {
      return 44L + text.length();
    } else if (value instanceof Integer) {
      return HEADER;
    } else if (value == null || value instanceof Boolean) {
      return 0;
    } else if (value instanceof BigDecimal decimal) {
      return decimal.precision() <= COMPACT_DIGITS ? 40 : 96 + decimal.precision() / 2;
    } else if (value instanceof Number
        || value instanceof java.util.Date
        || value instanceof UUID
        || value instanceof Character) {
      return 24;
    } else if (value instanceof ByteString binary) {
      return 36L + binary.length();
    } else if (value instanceof byte[] bytes) {
      return HEADER + (long) bytes.length;
    } else if (value instanceof CharSequence text) {
      return 44L + 2L * text.length();
    } else if (value instanceof ByteBuffer buffer) {
      return 72L + (buffer.isDirect() ? 0 : buffer.capacity());
    }
    return value instanceof Enum ? 0 : -1;
  }

  private long ofAny(@Nullable Object value, int depth) {
    long bytes = ofFlat(value);
    if (bytes < 0) {
      nesting++;
      bytes = ofNested(requireNonNull(value), depth);
      nesting--;
    }
    if (bytes < LARGE_BYTES || !remembers) {
      return bytes;
    }
    if (counted == null) {
      counted = Sets.newIdentityHashSet();
    }
    return counted.add(value) ? bytes : 0;
  }

  private boolean isNew(Object value) {
    if (seen == null) {
      seen = Sets.newIdentityHashSet();
    }
    return seen.add(value);
  }

  private long ofNested(Object value, int depth) {
    if ((nesting >= UNCHECKED_NESTING || depth > 0) && !isNew(value)) {
      return 0;
    } else if (value instanceof Object[] items) {
      return HEADER + ofItems(Arrays.asList(items), depth);
    } else if (value.getClass().isArray()) {
      return HEADER
          + (long) java.lang.reflect.Array.getLength(value)
              * requireNonNull(Primitive.of(value.getClass().getComponentType())).size
              / Byte.SIZE;
    } else if (value instanceof Collection<?> items) {
      return 40 + ofItems(items, depth);
    } else if (value instanceof Map<?, ?> map) {
      return 64 + 32L * map.size() + ofItems(map.keySet(), depth) + ofItems(map.values(), depth);
    }
    long bytes = HEADER;
    boolean follow = depth < MAX_DEPTH && (seen == null || seen.size() <= MAX_OBJECTS);
    for (Field field : FIELDS.get(value.getClass())) {
      bytes +=
          Long.BYTES
              + (follow && !field.getType().isPrimitive()
                  ? ofAny(read(field, value), depth + 1)
                  : 0);
    }
    return bytes;
  }

  private long ofItems(Collection<?> items, int depth) {
    long bytes = 0;
    for (Object item : items) {
      bytes += REFERENCE + ofAny(item, depth);
    }
    return bytes;
  }

  private static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field + " was made accessible", e);
    }
  }
}
