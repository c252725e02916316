package dev.sieve.scalar.corrected;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.ImmutableBiMap;
import dev.sieve.runtime.SieveException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;

/**
 * Stands a UTF-16 unit that some texts do not have in for each of their characters of two units.
 */
final class NarrowText {
  private final BiMap<Integer, Integer> units;

  NarrowText(String... texts) {
    if (Arrays.stream(texts).allMatch(text -> TextFunctions.length(text) == text.length())) {
      units = ImmutableBiMap.of();
      return;
    }
    BitSet taken = new BitSet();
    Arrays.stream(texts).flatMapToInt(String::codePoints).forEach(taken::set);
    // Two surrogates side by side would be read as one character again.
    taken.set(Character.MIN_SURROGATE, Character.MAX_SURROGATE + 1);
    units = HashBiMap.create();
    int free = Character.MAX_VALUE + 1;
    for (int c = taken.nextSetBit(free); c >= 0; c = taken.nextSetBit(c + 1)) {
      free = taken.previousClearBit(free - 1);
      if (free <= ' ') {
        throw new SieveException(
            SieveException.Reason.BAD_INPUT, "A text has over 63,000 different characters");
      }
      units.put(c, free);
    }
  }

  String of(String text) {
    return map(text, units);
  }

  String widen(String text) {
    return map(text, units.inverse());
  }

  private static String map(String text, Map<Integer, Integer> codes) {
    if (codes.isEmpty()) {
      return text;
    }
    StringBuilder mapped = new StringBuilder(text.length());
    text.codePoints().forEach(c -> mapped.appendCodePoint(codes.getOrDefault(c, c)));
    return mapped.toString();
  }
}
