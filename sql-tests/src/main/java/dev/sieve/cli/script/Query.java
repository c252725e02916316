package dev.sieve.cli.script;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One query of a workload.
 *
 * @param uncut the query without its outermost LIMIT, OFFSET and FETCH, or null if it has none
 */
public record Query(String name, String sql, @Nullable String uncut) {
  public Query respelt(UnaryOperator<String> change) {
    return new Query(name, change.apply(sql), uncut == null ? null : change.apply(uncut));
  }
}
