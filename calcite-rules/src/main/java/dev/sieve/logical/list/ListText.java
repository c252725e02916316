package dev.sieve.logical.list;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.sieve.runtime.expr.list.Domain;
import dev.sieve.runtime.expr.list.IntegerDomain;
import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.expr.list.NoMatch;
import dev.sieve.runtime.expr.list.TemporalDomain;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * A list's items for a plan: on one line, and short however long the list or its strings are.
 *
 * @param complete whether the text tells this list from every other
 */
record ListText(String text, boolean complete) {
  private static final int MAX_ITEMS = 8;
  private static final int MAX_ITEM_LENGTH = 40;
  private static final int MILLIS_PRECISION = 3;

  private static final CharMatcher UNPRINTABLE =
      CharMatcher.javaIsoControl().or(CharMatcher.anyOf("\u2028\u2029"));

  static ListText of(Items items) {
    List<String> shown = new ArrayList<>();
    boolean complete = items.size() <= MAX_ITEMS;
    for (int item = 0; item < Math.min(items.size(), MAX_ITEMS); item++) {
      String full = item(items, item);
      String cut = UNPRINTABLE.replaceFrom(Ascii.truncate(full, MAX_ITEM_LENGTH, "..."), '?');
      complete &= cut.equals(full);
      shown.add(cut);
    }
    if (items.size() > MAX_ITEMS) {
      shown.add("... " + items.size() + " items");
    }
    return new ListText(String.join(", ", shown), complete);
  }

  /** A hash of all the items, for the parts of Calcite that compare expressions by their text. */
  static String fingerprint(Items items) {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    for (Object value : items.values()) {
      String text = value(value, null);
      hasher.putInt(text.length()).putUnencodedChars(text);
    }
    return Long.toHexString(hasher.hash().asLong());
  }

  private static String item(Items items, int item) {
    String fields =
        IntStream.range(0, items.width())
            .mapToObj(field -> value(items.get(item, field), items.domains().get(field)))
            .collect(Collectors.joining(", "));
    return items.width() == 1 ? fields : "(" + fields + ")";
  }

  private static String value(@Nullable Object value, @Nullable Domain domain) {
    if (value == null) {
      return "NULL";
    } else if (value == NoMatch.INSTANCE) {
      return "no match";
    } else if (value instanceof String text) {
      return "'" + text.replace("'", "''") + "'";
    } else if (value instanceof ByteString bytes) {
      return "X'" + bytes + "'";
    } else if (value instanceof BigDecimal decimal) {
      return Math.abs(decimal.scale()) < MAX_ITEM_LENGTH
          ? decimal.toPlainString()
          : decimal.toString();
    } else if (value instanceof Long bits
        && domain instanceof IntegerDomain type
        && !type.signed()) {
      return Long.toUnsignedString(bits);
    } else if (value instanceof Number number && domain instanceof TemporalDomain type) {
      return switch (type) {
        case DATE -> DateTimeUtils.unixDateToString(number.intValue());
        case TIME -> DateTimeUtils.unixTimeToString(number.intValue(), MILLIS_PRECISION);
        case TIMESTAMP -> DateTimeUtils.unixTimestampToString(number.longValue(), MILLIS_PRECISION);
      };
    }
    return value.toString();
  }
}
