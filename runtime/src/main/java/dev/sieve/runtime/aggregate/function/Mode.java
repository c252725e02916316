package dev.sieve.runtime.aggregate.function;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.aggregate.state.Accumulator;
import dev.sieve.runtime.aggregate.state.Accumulators;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.GroupStates;
import dev.sieve.runtime.aggregate.state.MovingState;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** MODE: the most frequent value. Of several, it is the first to have come that often. */
public record Mode(Argument argument, KeyType keys) implements AggregateFunction.Mergeable {
  private static final ValueOrder COUNTS = new ValueOrder(ValueOrder.Kind.INTEGER, null);

  @Override
  public List<Mergeable> perValue() {
    return List.of(new Count(List.of()), new LastPlace());
  }

  @Override
  public Function<Batch, Column> prepare(Accumulators accumulators) {
    Argument count = new Argument(argument.column() + 1, ValueType.LONG, 0);
    return accumulators.get(
            this,
            BestRow.class,
            () ->
                new BestRow(
                    accumulators.states(), count, COUNTS, true, argument, argument.column() + 2))
        ::result;
  }

  @Override
  public MovingState newMovingState() {
    return new Frequencies();
  }

  /** The place in the input of a group's last row. */
  private record LastPlace() implements Mergeable {
    @Override
    public Function<Batch, Column> prepare(Accumulators accumulators) {
      GroupStates states = accumulators.states();
      int word = states.newWords(1);
      accumulators.get(
          word,
          Accumulator.class,
          () ->
              new Accumulator() {
                @Override
                public void add(Batch rows, int[] ids, long first) {
                  int[] selected = rows.rows();
                  for (int i = 0, count = rows.size(); i < count; i++) {
                    states.setWord(word, ids[i], first + selected[i]);
                  }
                }

                @Override
                public void merge(GroupStates source, int[] from, int[] into, int count) {
                  for (int i = 0; i < count; i++) {
                    states.setWord(
                        word,
                        into[i],
                        Math.max(states.word(word, into[i]), source.word(word, from[i])));
                  }
                }
              });
      return groups -> groups.column(word);
    }
  }

  /** A value, and the positions at which a frame has it. */
  private static final class Occurrences implements Comparable<Occurrences> {
    final Object value;
    final TreeSet<Long> positions = new TreeSet<>();

    /** These decide its rank, and follow the positions only when a result is asked for. */
    int count;

    long last;
    boolean changed;

    Occurrences(Object value) {
      this.value = value;
    }

    @Override
    public int compareTo(Occurrences other) {
      return count != other.count ? other.count - count : Long.compare(last, other.last);
    }
  }

  private final class Frequencies implements MovingState {
    private static final int BYTES_PER_ROW = 64;
    private static final int BYTES_PER_VALUE = 224;

    private final Map<Object, Occurrences> byKey = new HashMap<>();
    private final TreeSet<Occurrences> ranking = new TreeSet<>();
    private final List<Occurrences> changed = new ArrayList<>();
    private long bytes;

    @Override
    public void add(Column[] columns, int row, long position) {
      occurrences(columns, row).positions.add(position);
      bytes += BYTES_PER_ROW;
    }

    @Override
    public void remove(Column[] columns, int row, long position) {
      occurrences(columns, row).positions.remove(position);
      bytes -= BYTES_PER_ROW;
    }

    @Override
    public @Nullable Object result() {
      for (Occurrences each : changed) {
        each.changed = false;
        each.count = each.positions.size();
        if (each.count == 0) {
          byKey.remove(keys.key(each.value));
          bytes -= BYTES_PER_VALUE + ObjectSizes.of(each.value);
        } else {
          each.last = each.positions.last();
          ranking.add(each);
        }
      }
      changed.clear();
      return ranking.isEmpty() ? null : ranking.first().value;
    }

    @Override
    public long bytes() {
      return bytes;
    }

    /** The entry of a row's value, taken out of the ranking because it is about to change. */
    private Occurrences occurrences(Column[] columns, int row) {
      Object value = requireNonNull(columns[argument.column()].get(row));
      Occurrences entry =
          byKey.computeIfAbsent(
              keys.key(value),
              key -> {
                bytes += BYTES_PER_VALUE + ObjectSizes.of(value);
                return new Occurrences(value);
              });
      if (!entry.changed) {
        entry.changed = true;
        ranking.remove(entry);
        changed.add(entry);
      }
      return entry;
    }
  }
}
