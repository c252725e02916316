package dev.sieve.runtime.recursion;

import dev.sieve.runtime.scalar.CanonicalValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.function.Function1;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a seed, then those that a step makes of them, and so on until a round adds none. A
 * row is handed on as soon as it is made, so a LIMIT ends a recursion that would not end by itself.
 */
public final class RecursiveRows extends AbstractEnumerable<Object[]> {
  private final Enumerable<Object[]> seed;
  private final Function1<Enumerable<Object[]>, Enumerable<Object[]>> step;
  private final boolean all;
  private final int maxSteps;

  /**
   * Creates the rows.
   *
   * @param step gives the rows of a round, from the new rows of the round before
   * @param all whether to keep a row that has come before
   * @param maxSteps how often the step may run, or -1 for no limit
   */
  public RecursiveRows(
      Enumerable<Object[]> seed,
      Function1<Enumerable<Object[]>, Enumerable<Object[]>> step,
      boolean all,
      int maxSteps) {
    this.seed = seed;
    this.step = step;
    this.all = all;
    this.maxSteps = maxSteps;
  }

  @Override
  public Enumerator<Object[]> enumerator() {
    return new Rounds();
  }

  private final class Rounds implements Enumerator<Object[]> {
    private final Set<List<@Nullable Object>> seen = new HashSet<>();
    private List<Object[]> added = new ArrayList<>();
    private Enumerator<Object[]> round = seed.enumerator();
    private int steps;

    @Override
    public Object[] current() {
      if (added.isEmpty()) {
        throw new NoSuchElementException();
      }
      return added.get(added.size() - 1);
    }

    @Override
    public boolean moveNext() {
      while (true) {
        while (round.moveNext()) {
          Object[] row = round.current();
          if (all || seen.add(CanonicalValues.key(row))) {
            added.add(copy(row));
            return true;
          }
        }
        close();
        if (added.isEmpty() || steps == maxSteps) {
          return false;
        }
        List<Object[]> work = added;
        added = new ArrayList<>();
        steps++;
        round = step.apply(Linq4j.asEnumerable(work)).enumerator();
      }
    }

    @Override
    public void reset() {
      close();
      seen.clear();
      added = new ArrayList<>();
      steps = 0;
      round = seed.enumerator();
    }

    @Override
    public void close() {
      Enumerator<Object[]> open = round;
      round = Linq4j.emptyEnumerator();
      open.close();
    }
  }

  /** A table may overwrite its row, and the arrays and lists in it, once it has moved on. */
  private static Object[] copy(Object[] row) {
    Object[] copy = row.clone();
    for (int i = 0; i < copy.length; i++) {
      if (copy[i] instanceof Object[] fields) {
        copy[i] = copy(fields);
      } else if (copy[i] instanceof List<?> items) {
        copy[i] = Arrays.asList(copy(items.toArray()));
      }
    }
    return copy;
  }
}
