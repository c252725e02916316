package dev.sieve.runtime.expr.list.lookup;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.sieve.runtime.set.BytesSet;
import dev.sieve.runtime.set.ObjectSet;
import dev.sieve.runtime.set.Strategy;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ObjectVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.avatica.util.ByteString;

/**
 * Looks up character or binary strings in the form in which each batch has them: as Java objects,
 * or as bytes, which then need no decoding. The set of bytes is built when it is first needed.
 */
public record StringLookup(ObjectSet objects, Supplier<BytesSet> encoded) implements Lookup {
  /** For members that are all {@link String}s or all {@link ByteString}s. */
  public static Lookup of(List<Object> members) {
    return new StringLookup(
        ObjectSet.of(members),
        Suppliers.memoize(() -> BytesSet.of(Lists.transform(members, BytesVector::encode))));
  }

  @Override
  public Strategy strategy() {
    return objects.strategy();
  }

  /** The set of bytes takes about half as much as that of the objects. */
  @Override
  public long bytes() {
    return objects.bytes() * 3 / 2;
  }

  @Override
  public Prober newProber() {
    ObjectVector boxed = (ObjectVector) KeyType.Basic.OBJECT.newKeys();
    BytesVector bytes = new BytesVector();
    return (column, rows, count, hits) -> {
      if (column.type() == ValueType.OBJECT) {
        boxed.read(column, rows, count);
        objects.test(boxed.values(), count, hits);
        return boxed;
      }
      bytes.read(column, rows, count);
      encoded.get().test(bytes.data(), bytes.starts(), bytes.ends(), count, hits);
      return bytes;
    };
  }

  /** The code that {@link BytesSet#encode} gives a value. */
  public long code(Object value) {
    byte[] bytes = BytesVector.encode(value);
    long[] code = new long[1];
    encoded
        .get()
        .encode(
            Arrays.copyOf(bytes, bytes.length + BytesVector.SLACK),
            new int[] {0},
            new int[] {bytes.length},
            1,
            code);
    return code[0];
  }

  @Override
  public boolean contains(Object value) {
    return objects.contains(key(value));
  }

  @Override
  public Object key(Object value) {
    if (value instanceof byte[] bytes) {
      return new ByteString(bytes);
    }
    return value instanceof String || value instanceof ByteString ? value : value.toString();
  }
}
