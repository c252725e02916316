package dev.sieve.runtime.expr.list;

import dev.sieve.runtime.set.BytesSet;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;

/** Looks up strings or binaries as bytes, which a columnar input gives without decoding them. */
record BytesLookup(BytesSet set) implements Lookup {
  static BytesLookup of(List<Object> members) {
    return new BytesLookup(BytesSet.of(members.stream().map(BytesVector::encode).toList()));
  }

  @Override
  public Vector newKeys() {
    return new BytesVector();
  }

  @Override
  public void test(Vector keys, byte[] hits) {
    BytesVector bytes = (BytesVector) keys;
    set.test(bytes.data(), bytes.starts(), bytes.ends(), keys.size(), hits);
  }

  @Override
  public boolean contains(Object value) {
    byte[] bytes = BytesVector.encode(value);
    byte[] padded = Arrays.copyOf(bytes, bytes.length + BytesVector.SLACK);
    byte[] hit = new byte[1];
    set.test(padded, new int[] {0}, new int[] {bytes.length}, 1, hit);
    return hit[0] != 0;
  }

  @Override
  public Object key(Object value) {
    return new ByteString(BytesVector.encode(value));
  }
}
