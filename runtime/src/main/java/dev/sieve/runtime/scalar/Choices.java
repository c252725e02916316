package dev.sieve.runtime.scalar;

import java.util.List;
import org.apache.calcite.linq4j.function.Function1;
import org.jspecify.annotations.Nullable;

/** Functions that generated code applies to values of any class. */
public final class Choices {
  private Choices() {}

  /** Returns its argument. */
  public static @Nullable Object same(@Nullable Object value) {
    return value;
  }

  /** Applies a function to the items that are not NULL. */
  public static List<@Nullable Object> mapItems(List<?> items, Function1<Object, Object> function) {
    return items.stream()
        .<@Nullable Object>map(item -> item == null ? null : function.apply(item))
        .toList();
  }
}
