package dev.sieve.runtime.expr.list;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.expr.list.lookup.ObjectLookup;
import dev.sieve.runtime.expr.list.lookup.StringLookup;
import dev.sieve.runtime.set.Strategy;
import dev.sieve.runtime.vector.CollatedKey;
import java.text.Collator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * CHAR and VARCHAR. Members are {@link String}s.
 *
 * @param width the length of a CHAR key, for items that {@code =} pads with blanks; otherwise null
 * @param collator compares the strings, if the key has a collation of its own
 */
public record TextDomain(@Nullable Integer width, @Nullable Collator collator) implements Domain {
  @Override
  public Object member(Object item) {
    checkArgument(item instanceof String || item instanceof Character);
    String text = item.toString();
    return width == null
        ? text
        : Strings.padEnd(CharMatcher.is(' ').trimTrailingFrom(text), width, ' ');
  }

  @Override
  public Lookup lookup(List<Object> members, @Nullable Strategy forced) {
    if (collator != null) {
      return ObjectLookup.of(members, CollatedKey.under(collator));
    }
    return StringLookup.of(members);
  }

  @Override
  public String expected() {
    return "a string";
  }
}
