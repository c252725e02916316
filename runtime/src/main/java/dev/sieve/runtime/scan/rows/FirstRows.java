package dev.sieve.runtime.scan.rows;

import dev.sieve.runtime.SieveException;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.DelegatingEnumerator;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;

/** The first rows of an enumerable. Unlike linq4j's {@code take}, it never asks for one more. */
public final class FirstRows<T> extends AbstractEnumerable<T> {
  private final Enumerable<T> input;
  private final long count;

  private FirstRows(Enumerable<T> input, long count) {
    this.input = input;
    this.count = count;
  }

  /** Called by generated code, with a literal or with the value of a parameter. */
  public static <T> Enumerable<T> of(Enumerable<T> input, @Nullable Object count) {
    if (count instanceof Number number) {
      return new FirstRows<>(input, number.longValue());
    }
    throw new SieveException(SieveException.Reason.BAD_INPUT, "LIMIT needs a number, not " + count);
  }

  @Override
  public Enumerator<T> enumerator() {
    return new DelegatingEnumerator<>(input.enumerator()) {
      private long taken;

      @Override
      public boolean moveNext() {
        return taken++ < count && super.moveNext();
      }

      @Override
      public void reset() {
        taken = 0;
        super.reset();
      }
    };
  }
}
