package dev.sieve.sweep;

import java.util.List;
import org.apache.calcite.sql.SqlOperator;

/**
 * A call of an operator.
 *
 * @param form its text, with {@code @} for each argument
 */
record SweptCall(SqlOperator operator, String form, List<SweptArgument> arguments) {
  /** The call over the table of this alias. */
  String over(String alias) {
    return with(arguments.stream().map(a -> a.column().replace("#", alias)).toList());
  }

  /** The call on the values of the first row. */
  String constant() {
    return with(arguments.stream().map(SweptArgument::constant).toList());
  }

  /**
   * The call in each place of a statement. The first is the plainest. Those with a LIMIT are
   * ordered.
   */
  List<String> statements() {
    String value = over("t");
    if (operator.requiresOver()) {
      return List.of(
          "SELECT id, %s OVER (PARTITION BY g ORDER BY i, id) FROM t".formatted(value),
          "SELECT id FROM (SELECT id, j, %s OVER (ORDER BY id) v FROM t) WHERE j > 0 AND v IS NOT NULL"
              .formatted(value));
    } else if (operator.isAggregator()) {
      return List.of(
          "SELECT g, %s FROM t GROUP BY g".formatted(value),
          "SELECT %s FROM t WHERE id < 0".formatted(value),
          "SELECT id, %s OVER (PARTITION BY g ORDER BY id) FROM t".formatted(value),
          "SELECT id, (SELECT %s FROM t WHERE t.j = u.i) FROM t u".formatted(value));
    }
    return List.of(
        "SELECT id, %s FROM t".formatted(value),
        "SELECT g, COUNT(*) FROM t WHERE (%s) = (%s) GROUP BY g".formatted(value, constant()),
        "SELECT t.id, u.id FROM t JOIN t u ON (%s) = (%s)".formatted(value, over("u")),
        "SELECT g, %s FROM t GROUP BY g".formatted(constant()),
        "SELECT id FROM t ORDER BY %s, id LIMIT 7".formatted(value),
        "SELECT u.id, %s FROM t u LEFT JOIN (SELECT * FROM t WHERE id IN (SELECT j + 3 FROM t)) t ON t.id = u.id"
            .formatted(value));
  }

  @Override
  public String toString() {
    return over("t");
  }

  private String with(List<String> texts) {
    return form.replace("%", "%%").replace("@", "%s").formatted(texts.toArray());
  }
}
