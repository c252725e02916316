package dev.sieve.runtime.expr.list;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.SieveException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.Function;
import org.apache.calcite.avatica.AvaticaUtils;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * An item that is a statement's parameter. In a list of single values it may be bound to an array,
 * whose elements are then the items.
 *
 * @param nullIsEmpty whether NULL means no items, as it does for UNNEST, rather than a NULL item
 */
public record Parameter(int index, boolean nullIsEmpty) implements Deferred {
  /** The variable in which Calcite gives the connection's time zone. */
  private static final String TIME_ZONE = "timeZone";

  @Override
  public @Nullable Object value(Function<String, @Nullable Object> variables) {
    return variables.apply(toString());
  }

  /** The value, with every digit of a time. */
  @Nullable Object exactValue(Function<String, @Nullable Object> variables, Domain domain) {
    boolean time = domain instanceof TemporalDomain || domain instanceof FineTimeDomain;
    Object exact = time ? variables.apply("?" + FineTimes.exactIndex(index)) : null;
    return exact != null ? exact : value(variables);
  }

  /** The items that the parameter stands for in a list of this domain. */
  List<@Nullable Object> items(Function<String, @Nullable Object> variables, Domain domain) {
    Object value = exactValue(variables, domain);
    if (value == null && nullIsEmpty) {
      return List.of();
    }
    List<@Nullable Object> elements = elements(value);
    if (elements == null) {
      return Collections.singletonList(value);
    }
    if (domain instanceof BinaryDomain) {
      // This is how Avatica passes on the elements of a java.sql.Array of binaries.
      elements.replaceAll(e -> e instanceof String text ? ByteString.ofBase64(text) : e);
    }
    if (elements.stream().anyMatch(java.util.Date.class::isInstance)) {
      // Each element is read as Avatica reads a single parameter: in the connection's time zone.
      Calendar calendar =
          Calendar.getInstance(
              variables.apply(TIME_ZONE) instanceof TimeZone zone ? zone : TimeZone.getDefault(),
              Locale.ROOT);
      elements.replaceAll(
          e -> e instanceof java.util.Date date ? FineTimes.ofJdbc(date, calendar) : e);
    }
    return elements;
  }

  private List<@Nullable Object> unwrap(java.sql.Array array) {
    try {
      return requireNonNull(elements(array.getArray()));
    } catch (SQLException e) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT, "Cannot read the array of parameter " + (index + 1), e);
    }
  }

  /** Returns null if the value is a single one. */
  private @Nullable List<@Nullable Object> elements(@Nullable Object value) {
    if (value instanceof Collection<?> collection) {
      return new ArrayList<>(collection);
    } else if (value instanceof java.sql.Array array) {
      return unwrap(array);
    } else if (value != null && value.getClass().isArray() && !(value instanceof byte[])) {
      return new ArrayList<>(AvaticaUtils.primitiveList(value));
    }
    return null;
  }

  @Override
  public String toString() {
    return "?" + index;
  }
}
