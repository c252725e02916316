package dev.sieve.runtime.expr.list;

import com.google.common.base.Ascii;
import dev.sieve.runtime.SieveException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The items of a list, in order. It is immutable.
 *
 * <p>An item has one value per field of the key: null, {@link NoMatch}, a {@link Deferred}, or a
 * member of the field's {@link Domain}.
 */
public final class Items {
  private final List<Domain> domains;
  private final List<@Nullable Object> values;
  private final Map<Integer, Object> unmatched;
  private final boolean constant;
  private final int hash;

  private Items(
      List<Domain> domains, List<@Nullable Object> values, Map<Integer, Object> unmatched) {
    this.unmatched = unmatched;
    this.domains = domains;
    this.values = Collections.unmodifiableList(values);
    this.constant = values.stream().noneMatch(Deferred.class::isInstance);
    this.hash = values.hashCode();
  }

  public List<Domain> domains() {
    return domains;
  }

  /** The number of fields of the key. */
  public int width() {
    return domains.size();
  }

  public int size() {
    return values.size() / width();
  }

  public @Nullable Object get(int item, int field) {
    return values.get(item * width() + field);
  }

  /** The values of all the items, one item after another. */
  public List<@Nullable Object> values() {
    return values;
  }

  /**
   * One of the {@link #values}, but as it was added where that is {@link NoMatch}. A source with
   * finer types than Calcite's may hold such a value. The value of a parameter of a time that is
   * finer than a millisecond is a {@link BigDecimal} of milliseconds.
   */
  public @Nullable Object given(int index) {
    Object value = values.get(index);
    return value == NoMatch.INSTANCE ? unmatched.getOrDefault(index, value) : value;
  }

  /** Whether no value is {@link Deferred}. */
  public boolean isConstant() {
    return constant;
  }

  public boolean hasNull() {
    return values.contains(null);
  }

  /** The values of one field that a key can equal. */
  public List<Object> members(int field) {
    List<Object> members = new ArrayList<>();
    for (int i = field; i < values.size(); i += width()) {
      Object value = values.get(i);
      if (value != null && value != NoMatch.INSTANCE) {
        members.add(value);
      }
    }
    return members;
  }

  /** The constant items that these are in one execution. There may be more of them, or none. */
  public Items bind(Function<String, @Nullable Object> variables) {
    Builder bound = new Builder(domains);
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value instanceof Parameter parameter && width() == 1) {
        parameter.items(variables, domains.get(0)).forEach(item -> bound.add(item, parameter));
      } else if (value instanceof Parameter parameter) {
        bound.add(parameter.exactValue(variables, domains.get(i % width())), parameter);
      } else if (value instanceof Deferred deferred) {
        bound.add(deferred.value(variables), deferred);
      } else {
        bound.addMember(value, given(i));
      }
    }
    return bound.build();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Items that
            && hash == that.hash
            && domains.equals(that.domains)
            && values.equals(that.values)
            && unmatched.equals(that.unmatched));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** Collects items, field by field. It is not used after {@link #build}. */
  public static final class Builder {
    private static final int QUOTED_LENGTH = 40;

    private final List<Domain> domains;
    private final List<@Nullable Object> values = new ArrayList<>();

    private final Map<Integer, Object> unmatched = new HashMap<>();

    public Builder(List<Domain> domains) {
      this.domains = List.copyOf(domains);
    }

    /** Adds the next value: null, {@link NoMatch}, a {@link Deferred}, or a constant. */
    public void add(@Nullable Object value) {
      add(value, null);
    }

    private void add(@Nullable Object value, @Nullable Deferred origin) {
      if (value == null || value == NoMatch.INSTANCE || value instanceof Deferred) {
        values.add(value);
        return;
      }
      Domain domain = domains.get(values.size() % domains.size());
      try {
        addMember(
            origin instanceof Parameter ? domain.parameter(value) : domain.member(value), value);
      } catch (IllegalArgumentException | ArithmeticException e) {
        throw new SieveException(
            SieveException.Reason.BAD_INPUT,
            "An item of an IN list must be %s, but %s is the %s '%s'"
                .formatted(
                    domain.expected(),
                    origin instanceof Parameter p ? "parameter " + (p.index() + 1) : "one",
                    value.getClass().getSimpleName(),
                    Ascii.truncate(value.toString(), QUOTED_LENGTH, "...")));
      }
    }

    private void addMember(@Nullable Object member, @Nullable Object given) {
      if (member == NoMatch.INSTANCE && given != null) {
        unmatched.put(values.size(), given);
      }
      values.add(member);
    }

    public Items build() {
      return new Items(domains, values, unmatched);
    }
  }
}
