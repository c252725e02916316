package dev.sieve.runtime.filter;

import dev.sieve.runtime.batch.ByteKeys;
import dev.sieve.runtime.batch.Keys;
import dev.sieve.runtime.set.BytesSet;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;

/** Looks up strings or binaries as bytes, which a columnar input gives without decoding them. */
record BytesLookup(BytesSet set) implements Lookup {
  static BytesLookup of(List<Object> members) {
    return new BytesLookup(BytesSet.of(members.stream().map(ByteKeys::encode).toList()));
  }

  @Override
  public Keys newKeys() {
    return new ByteKeys();
  }

  @Override
  public void test(Keys keys, byte[] hits) {
    ByteKeys bytes = (ByteKeys) keys;
    set.test(bytes.data(), bytes.starts(), bytes.ends(), keys.size(), hits);
  }

  @Override
  public boolean contains(Object value) {
    byte[] bytes = ByteKeys.encode(value);
    byte[] padded = Arrays.copyOf(bytes, bytes.length + ByteKeys.SLACK);
    byte[] hit = new byte[1];
    set.test(padded, new int[] {0}, new int[] {bytes.length}, 1, hit);
    return hit[0] != 0;
  }

  @Override
  public Object key(Object value) {
    return new ByteString(ByteKeys.encode(value));
  }
}
