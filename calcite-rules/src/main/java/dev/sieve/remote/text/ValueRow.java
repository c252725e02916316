package dev.sieve.remote.text;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An item of a list, or a row of a table of values. It has one value for each field. */
public record ValueRow(List<@Nullable Object> fields) {
  public static ValueRow of(@Nullable Object value) {
    List<@Nullable Object> fields = new ArrayList<>(1);
    fields.add(value);
    return new ValueRow(fields);
  }

  @Nullable Object get(int field) {
    return fields.get(field);
  }
}
