package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.aggregate.state.Accumulator;
import dev.sieve.runtime.aggregate.state.GroupStates;
import dev.sieve.runtime.aggregate.state.ValueCounter;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;

/**
 * Keeps a value of each group's best row: the first of those with the greatest key, or the least.
 * Most rows are dismissed by one comparison of words, and only a winner's value is read.
 */
final class BestRow implements Accumulator {
  /** Stands for the column of the rows' places, where those are their places in the input. */
  static final int INPUT_ORDER = -1;

  private final GroupStates states;
  private final boolean greatest;
  private final int placeColumn;
  private final KeptValue keys;
  private final KeptValue values;

  /** The best {@link KeptValue#ranks rank}, offset so that zero stands for the least. */
  private final int rankWord;

  /** One more than the place of the best row, and so zero if there is none. */
  private final int placeWord;

  private final LongVector places = new LongVector();
  private int[] contenders = new int[0];
  private long[] ranks = new long[0];
  private byte[] nulls = new byte[0];

  BestRow(
      GroupStates states,
      Argument key,
      ValueOrder order,
      boolean greatest,
      Argument value,
      int placeColumn) {
    this.states = states;
    this.greatest = greatest;
    this.placeColumn = placeColumn;
    this.rankWord = states.newWords(1);
    this.placeWord = states.newWords(1);
    this.keys = KeptValue.of(key, order, states);
    this.values = value.equals(key) ? keys : KeptValue.of(value, order, states);
  }

  @Override
  public void add(Batch batch, int[] ids, long first) {
    int[] rows = batch.rows();
    int count = screen(batch, ids);
    if (count == 0) {
      return;
    }
    if (values != keys) {
      count = withValues(batch, count);
    }
    if (placeColumn != INPUT_ORDER) {
      places.read(batch, placeColumn);
    }
    int winners = 0;
    for (int j = 0; j < count; j++) {
      int i = contenders[j];
      int id = ids[i];
      long place = place(first, rows, i);
      long rank = ranks[i] == KeptValue.UNRANKED ? 0 : ranks[i] ^ Long.MIN_VALUE;
      long best = states.word(placeWord, id);
      if (best == 0 || beats(keys.compare(i, id), place, best)) {
        states.setWord(rankWord, id, rank);
        states.setWord(placeWord, id, place);
        keys.keep(i, id);
        contenders[winners++] = i;
      }
    }
    if (values != keys) {
      keepValues(batch, ids, first, winners);
    }
  }

  @Override
  public void merge(GroupStates source, int[] from, int[] into, int count) {
    for (int i = 0; i < count; i++) {
      long place = source.word(placeWord, from[i]);
      long best = states.word(placeWord, into[i]);
      if (place != 0 && (best == 0 || beats(keys.compare(source, from[i], into[i]), place, best))) {
        states.setWord(rankWord, into[i], source.word(rankWord, from[i]));
        states.setWord(placeWord, into[i], place);
        keys.copy(source, from[i], into[i]);
        if (values != keys) {
          values.copy(source, from[i], into[i]);
        }
      }
    }
  }

  Column result(Batch groups) {
    return values.result(groups, ValueCounter.zeros(GroupStates.wordsIn(groups, placeWord)));
  }

  /** Lists the positions whose key is not NULL, and not known to be worse than the best so far. */
  private int screen(Batch batch, int[] ids) {
    int size = batch.size();
    if (contenders.length < size) {
      contenders = new int[size];
      ranks = new long[size];
      nulls = new byte[size];
    }
    byte[] missing = keys.read(batch, batch.rows(), size);
    keys.ranks(ranks, size, greatest ? 0 : -1);
    int count = 0;
    for (int i = 0; i < size; i++) {
      if (ranks[i] >= (states.word(rankWord, ids[i]) ^ Long.MIN_VALUE) && missing[i] == 0) {
        contenders[count++] = i;
      }
    }
    return count;
  }

  /** Drops the contenders whose value is NULL. */
  private int withValues(Batch batch, int count) {
    batch.column(values.argument.column()).readNulls(rowsOf(batch, count), count, nulls);
    int kept = 0;
    for (int j = 0; j < count; j++) {
      contenders[kept] = contenders[j];
      kept += 1 - nulls[j];
    }
    return kept;
  }

  /** Reads the values of the winners that no later row of the batch has beaten. */
  private void keepValues(Batch batch, int[] ids, long first, int winners) {
    int count = 0;
    for (int j = 0; j < winners; j++) {
      int i = contenders[j];
      contenders[count] = i;
      count += states.word(placeWord, ids[i]) == place(first, batch.rows(), i) ? 1 : 0;
    }
    if (count > 0) {
      values.read(batch, rowsOf(batch, count), count);
    }
    for (int j = 0; j < count; j++) {
      contenders[j] = ids[contenders[j]];
    }
    values.keepAll(contenders, count);
  }

  private int[] rowsOf(Batch batch, int count) {
    int[] rows = new int[count];
    for (int j = 0; j < count; j++) {
      rows[j] = batch.rows()[contenders[j]];
    }
    return rows;
  }

  private long place(long first, int[] rows, int position) {
    return 1 + (placeColumn == INPUT_ORDER ? first + rows[position] : places.values()[position]);
  }

  private boolean beats(int sign, long place, long bestPlace) {
    return sign == 0 ? place < bestPlace : (sign > 0) == greatest;
  }
}
