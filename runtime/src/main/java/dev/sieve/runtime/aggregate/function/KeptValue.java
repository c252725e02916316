package dev.sieve.runtime.aggregate.function;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.sieve.runtime.aggregate.state.GroupStates;
import dev.sieve.runtime.aggregate.state.OnDemandColumn;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One value of a column for each group, beside the column's values in the batch that was read last.
 * It boxes only what has no other form.
 */
abstract class KeptValue {
  /** The rank of a value whose order no word shows. */
  static final long UNRANKED = Long.MAX_VALUE;

  final Argument argument;
  final GroupStates states;

  KeptValue(Argument argument, GroupStates states) {
    this.argument = argument;
    this.states = states;
  }

  /** The order matters only if values are compared. */
  static KeptValue of(Argument argument, ValueOrder order, GroupStates states) {
    return switch (argument.type()) {
      case DECIMAL -> new KeptDecimal(argument, states);
      case TEXT, BINARY -> new KeptBytes(argument, states);
      case OBJECT -> new KeptObject(argument, order, states);
      default -> new KeptWord(argument, states);
    };
  }

  /** Reads some rows, and returns 1 for each position that is NULL. */
  abstract byte[] read(Batch batch, int[] rows, int count);

  /**
   * Writes a word for each position, or {@link #UNRANKED}. Of two values with different ranks, the
   * greater has the greater rank before that is XORed with {@code flip}.
   */
  abstract void ranks(long[] into, int count, long flip);

  /** Compares the value at a position with a group's. */
  abstract int compare(int position, int id);

  /** Compares the value of another group with that of one of these states. */
  abstract int compare(GroupStates source, int from, int id);

  abstract void keep(int position, int id);

  /** Keeps the value at each position for a group of its own. */
  void keepAll(int[] ids, int count) {
    for (int i = 0; i < count; i++) {
      keep(i, ids[i]);
    }
  }

  abstract void copy(GroupStates source, int from, int id);

  /** The values in a batch of states, of which those with a flag have none. */
  abstract Column result(Batch groups, byte @Nullable [] nulls);

  private static final class KeptWord extends KeptValue {
    private final int word;
    private final boolean floating;
    private final LongVector vector;

    KeptWord(Argument argument, GroupStates states) {
      super(argument, states);
      this.word = states.newWords(1);
      this.floating = argument.type().isFloatingPoint();
      this.vector = argument.newWords();
    }

    @Override
    byte[] read(Batch batch, int[] rows, int count) {
      vector.read(batch.column(argument.column()), rows, count);
      return vector.nulls();
    }

    @Override
    void ranks(long[] into, int count, long flip) {
      long[] values = vector.values();
      for (int i = 0; i < count; i++) {
        into[i] = rank(values[i]) ^ flip;
      }
    }

    @Override
    int compare(int position, int id) {
      return Long.compare(rank(vector.values()[position]), rank(states.word(word, id)));
    }

    @Override
    int compare(GroupStates source, int from, int id) {
      return Long.compare(rank(source.word(word, from)), rank(states.word(word, id)));
    }

    @Override
    void keep(int position, int id) {
      states.setWord(word, id, vector.values()[position]);
    }

    @Override
    void copy(GroupStates source, int from, int id) {
      states.setWord(word, id, source.word(word, from));
    }

    @Override
    Column result(Batch groups, byte @Nullable [] nulls) {
      return argument.column(GroupStates.wordsIn(groups, word), nulls);
    }

    /** The two zeros tie. */
    private long rank(long value) {
      return floating ? ValueOrder.sortable(value == Long.MIN_VALUE ? 0 : value) : value;
    }
  }

  /** A decimal is an unscaled word if it has the column's scale and fits, and else an object. */
  private static final class KeptDecimal extends KeptValue {
    private final int word;
    private final int wide;
    private final DecimalVector vector = new DecimalVector();
    private boolean narrow;

    KeptDecimal(Argument argument, GroupStates states) {
      super(argument, states);
      this.word = states.newWords(1);
      this.wide = states.newObject();
    }

    @Override
    byte[] read(Batch batch, int[] rows, int count) {
      vector.read(batch.column(argument.column()), rows, count);
      narrow = !vector.isWide() && vector.scale() == argument.scale();
      return vector.nulls();
    }

    @Override
    void ranks(long[] into, int count, long flip) {
      long[] values = vector.unscaled();
      // ROUND, FLOOR and their kin give fewer places than their type has.
      int missing = argument.scale() - vector.scale();
      if (vector.isWide() || missing < 0 || missing > DecimalVector.NARROW_DIGITS) {
        Arrays.fill(into, 0, count, UNRANKED);
        return;
      }
      long factor = LongMath.pow(10, missing);
      for (int i = 0; i < count; i++) {
        into[i] = (factor == 1 ? values[i] : LongMath.saturatedMultiply(values[i], factor)) ^ flip;
      }
    }

    @Override
    int compare(int position, int id) {
      return narrow && states.object(wide, id) == null
          ? Long.compare(vector.unscaled()[position], states.word(word, id))
          : requireNonNull(vector.get(position)).compareTo(decimal(states, id));
    }

    @Override
    int compare(GroupStates source, int from, int id) {
      return source.object(wide, from) == null && states.object(wide, id) == null
          ? Long.compare(source.word(word, from), states.word(word, id))
          : decimal(source, from).compareTo(decimal(states, id));
    }

    @Override
    void keep(int position, int id) {
      states.setWord(word, id, vector.unscaled()[position]);
      states.setObject(wide, id, narrow ? null : vector.get(position));
    }

    @Override
    void copy(GroupStates source, int from, int id) {
      states.setWord(word, id, source.word(word, from));
      states.setObject(wide, id, source.object(wide, from));
    }

    @Override
    Column result(Batch groups, byte @Nullable [] nulls) {
      Column words = argument.column(GroupStates.wordsIn(groups, word), nulls);
      Column objects = states.objectsIn(groups, wide);
      return objects == Column.NULL
          ? words
          : new OnDemandColumn(row -> objects.get(row) == null ? words.get(row) : objects.get(row));
    }

    private BigDecimal decimal(GroupStates holder, int id) {
      return holder.object(wide, id) instanceof BigDecimal value
          ? value
          : BigDecimal.valueOf(holder.word(word, id), argument.scale());
    }
  }

  private static final class KeptObject extends KeptValue {
    private final int slot;

    /** The bytes that a value was counted with, so that it need not be read when it is replaced. */
    private final int sizeWord;

    private final ValueOrder order;
    private final boolean plainText;
    private boolean heldByHost;
    private @Nullable Object[] values = new Object[0];

    KeptObject(Argument argument, ValueOrder order, GroupStates states) {
      super(argument, states);
      this.slot = states.newObject();
      this.sizeWord = states.newWords(1);
      this.order = order;
      this.plainText = order.kind() == ValueOrder.Kind.TEXT && order.collator() == null;
    }

    @Override
    byte[] read(Batch batch, int[] rows, int count) {
      values = new Object[count];
      heldByHost = batch.column(argument.column()).isHeldByHost();
      batch.column(argument.column()).readObjects(rows, count, values, 0);
      byte[] nulls = new byte[count];
      for (int i = 0; i < count; i++) {
        nulls[i] = (byte) (values[i] == null ? 1 : 0);
      }
      return nulls;
    }

    @Override
    void ranks(long[] into, int count, long flip) {
      Arrays.fill(into, 0, count, UNRANKED);
    }

    @Override
    int compare(int position, int id) {
      return compare(requireNonNull(values[position]), id);
    }

    @Override
    int compare(GroupStates source, int from, int id) {
      return compare(kept(source, from), id);
    }

    private int compare(Object value, int id) {
      Object own = kept(states, id);
      return plainText && value instanceof String a && own instanceof String b
          ? a.compareTo(b)
          : ValueOrder.compare(order.key(value), order.key(own));
    }

    @Override
    void keep(int position, int id) {
      set(id, values[position], heldByHost ? 0 : ObjectSizes.of(values[position]));
    }

    private void set(int id, @Nullable Object value, long bytes) {
      states.setObject(slot, id, value, bytes - states.word(sizeWord, id));
      states.setWord(sizeWord, id, bytes);
    }

    @Override
    Column result(Batch groups, byte @Nullable [] nulls) {
      return states.objectsIn(groups, slot);
    }

    @Override
    void copy(GroupStates source, int from, int id) {
      Object value = source.object(slot, from);
      set(id, value, ObjectSizes.of(value));
    }

    private Object kept(GroupStates holder, int id) {
      return requireNonNull(holder.object(slot, id));
    }
  }
}
