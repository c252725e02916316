package dev.sieve.differential;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** SQL's three-valued logic, straight from its definitions. */
final class Logic {
  static final Integer TRUE = 1;
  static final Integer FALSE = 0;

  private Logic() {}

  static Integer of(boolean value) {
    return value ? TRUE : FALSE;
  }

  static @Nullable Integer not(@Nullable Integer value) {
    return value == null ? null : 1 - value;
  }

  static @Nullable Integer or(@Nullable Integer a, @Nullable Integer b) {
    if (TRUE.equals(a) || TRUE.equals(b)) {
      return TRUE;
    }
    return a == null || b == null ? null : FALSE;
  }

  static @Nullable Integer and(@Nullable Integer a, @Nullable Integer b) {
    return not(or(not(a), not(b)));
  }

  static @Nullable Integer compare(String operator, @Nullable Integer a, @Nullable Integer b) {
    if (operator.endsWith("DISTINCT FROM")) {
      return of(Objects.equals(a, b) == operator.contains("NOT"));
    } else if (a == null || b == null) {
      return null;
    }
    int order = a.compareTo(b);
    return of(operator.contains(order == 0 ? "=" : order < 0 ? "<" : ">"));
  }

  /** Compares rows. The first fields that are not equal decide their order. */
  static @Nullable Integer compare(
      String operator, List<@Nullable Integer> a, List<@Nullable Integer> b) {
    Integer first = compare(operator, a.get(0), b.get(0));
    if (a.size() == 1) {
      return first;
    }
    Integer rest = compare(operator, a.subList(1, a.size()), b.subList(1, b.size()));
    return switch (operator) {
      case "=", "IS NOT DISTINCT FROM" -> and(first, rest);
      case "<>", "IS DISTINCT FROM" -> or(first, rest);
      default -> TRUE.equals(compare("=", a.get(0), b.get(0))) ? rest : first;
    };
  }

  static @Nullable Integer some(
      String operator, List<@Nullable Integer> row, List<List<@Nullable Integer>> rows) {
    Integer any = FALSE;
    for (List<@Nullable Integer> other : rows) {
      any = or(any, compare(operator, row, other));
    }
    return any;
  }

  static @Nullable Integer all(
      String operator, List<@Nullable Integer> row, List<List<@Nullable Integer>> rows) {
    Integer all = TRUE;
    for (List<@Nullable Integer> other : rows) {
      all = and(all, compare(operator, row, other));
    }
    return all;
  }
}
