package dev.sieve.runtime.aggregate.frame;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.aggregate.GroupKey;
import dev.sieve.runtime.aggregate.Measure;
import dev.sieve.runtime.aggregate.exact.Formula;
import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.aggregate.function.ArgExtreme;
import dev.sieve.runtime.aggregate.function.Argument;
import dev.sieve.runtime.aggregate.function.ArrayAgg;
import dev.sieve.runtime.aggregate.function.Bitwise;
import dev.sieve.runtime.aggregate.function.Count;
import dev.sieve.runtime.aggregate.function.Extreme;
import dev.sieve.runtime.aggregate.function.FormulaFunction;
import dev.sieve.runtime.aggregate.function.Mode;
import dev.sieve.runtime.aggregate.function.Percentile;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.join.Fixtures;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.ValueType;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Frames of every shape against a plain loop over each, and the rows that they read. */
class FrameEvaluatorTest {
  private static final ValueOrder INTEGERS = new ValueOrder(ValueOrder.Kind.INTEGER, null);
  private static final Argument VALUE = new Argument(0, ValueType.LONG, 0);
  private static final Argument PLACE = new Argument(1, ValueType.LONG, 0);
  private static final NumberType BIGINT =
      new NumberType(NumberType.Kind.BIGINT, 0, 0, 19, RoundingMode.DOWN);

  /** A row's value, which is not NULL, and its position. */
  private record Row(long value, long position) {}

  @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
  private enum Call {
    SUM(sum(), false, rows -> numbers(rows).sum()),
    MIN(new Extreme(VALUE, INTEGERS, false), false, rows -> numbers(rows).min().orElseThrow()),
    BIT_OR(
        new Bitwise(Bitwise.Kind.BIT_OR, VALUE),
        false,
        rows -> numbers(rows).reduce(0, (a, b) -> a | b)),
    ARG_MAX(
        new ArgExtreme(PLACE, VALUE, INTEGERS, true),
        false,
        rows -> Collections.max(rows, Comparator.comparingLong(Row::value)).position),
    COUNT_DISTINCT(new Count(List.of(0)), true, rows -> numbers(rows).distinct().count()),
    SUM_DISTINCT(sum(), true, rows -> numbers(rows).distinct().sum()),
    MODE(new Mode(VALUE, KeyType.Basic.INTEGER), true, FrameEvaluatorTest::mode),
    MEDIAN(
        new Percentile(VALUE, -1, 0.5, false, null),
        false,
        rows -> numbers(rows).sorted().toArray()[(rows.size() - 1) / 2]),
    ARRAY_AGG_DISTINCT(
        new ArrayAgg(0, true), true, rows -> numbers(rows).distinct().boxed().toList());

    final Measure measure;
    final Function<List<Row>, Object> expected;

    Call(AggregateFunction function, boolean distinct, Function<List<Row>, Object> expected) {
      List<GroupKey> keys =
          distinct ? List.of(new GroupKey(0, KeyType.Basic.INTEGER, "v")) : List.of();
      this.measure = new Measure(function, List.of(0), keys, List.of());
      this.expected = expected;
    }
  }

  /**
   * Gives the start and the end of a row's ranges, which are then cut to the rows that there are.
   */
  @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
  private enum Shape {
    RUNNING(row -> new long[] {0, row + 1}),
    SHRINKING(row -> new long[] {row, Integer.MAX_VALUE}),
    SHORT(row -> new long[] {row - 2, row + 2}),
    LONG(row -> new long[] {row - 300, row + 50}),
    AHEAD(row -> new long[] {row + 5, row + 9}),
    PARTITIONS(row -> new long[] {row / 7 * 7, row / 7 * 7 + 7}),
    MOVING_IN_PARTITIONS(row -> new long[] {Math.max(row - 3, row / 10 * 10), row + 1}),
    EXCLUDING_TIES(
        row -> new long[] {row - 280, row / 4 * 4, row, row + 1, row / 4 * 4 + 4, row + 9}),
    JUMPING(row -> new long[] {row - row * 7919L % 400, row + row * 31L % 50 - 5});

    final LongFunction<long[]> bounds;

    Shape(LongFunction<long[]> bounds) {
      this.bounds = bounds;
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyFrameHasTheResultOfItsRows(Shape shape) {
    Source source = new Source(700);
    for (Call call : Call.values()) {
      List<@Nullable Object> results = source.evaluate(call, shape, 97);
      for (int row = 0; row < results.size(); row++) {
        long[] bounds = source.bounds(shape, row);
        List<Row> frame = new ArrayList<>();
        for (int r = 0; r < bounds.length; r += 2) {
          for (int at = (int) bounds[r]; at < bounds[r + 1]; at++) {
            if (source.nulls[at] == 0) {
              frame.add(new Row(source.values[at], at));
            }
          }
        }
        Object none = call == Call.COUNT_DISTINCT ? 0L : null;
        assertEquals(
            frame.isEmpty() ? none : call.expected.apply(frame),
            results.get(row),
            call + " at " + row);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RUNNING", "SHRINKING", "LONG", "EXCLUDING_TIES"})
  void aFrameDoesNotCostItsLength(Shape shape) {
    for (Call call : EnumSet.range(Call.SUM, Call.MEDIAN)) {
      Source source = new Source(8_000);
      source.evaluate(call, shape, 1024);
      long most = shape == Shape.EXCLUDING_TIES ? 16 : 4;
      assertTrue(source.read <= most * source.values.length, call + " read " + source.read);
    }
  }

  private static AggregateFunction sum() {
    return new FormulaFunction(
        Formula.SUM, List.of(VALUE), BIGINT, ValueType.LONG, ValueType.LONG::boxNumber, false);
  }

  private static LongStream numbers(List<Row> rows) {
    return rows.stream().mapToLong(Row::value);
  }

  private static Object mode(List<Row> rows) {
    Multiset<Long> counts = HashMultiset.create();
    long best = 0;
    int most = 0;
    for (Row row : rows) {
      int count = counts.add(row.value, 1) + 1;
      best = count > most ? row.value : best;
      most = Math.max(most, count);
    }
    return best;
  }

  private static final class Source implements FrameSource {
    final long[] values;
    final byte[] nulls;
    final Column[] columns;
    long read;

    Source(int size) {
      Random random = new Random(size);
      values = random.longs(size, -20, 60).toArray();
      nulls = new byte[size];
      random.ints(size / 5, 0, size).forEach(row -> nulls[row] = 1);
      columns =
          new Column[] {
            new LongColumn(ValueType.LONG, values, nulls),
            new LongColumn(ValueType.LONG, LongStream.range(0, size).toArray(), null)
          };
    }

    @Override
    public Batch slice(long from, int count) {
      int size = (int) Math.min(count, 500 - from % 500);
      Column[] slice = new Column[columns.length];
      Gather.range((int) from, size).apply(columns, columns.length, slice, 0);
      read += size;
      return new Batch(slice, size);
    }

    long[] bounds(Shape shape, int row) {
      return Arrays.stream(shape.bounds.apply(row))
          .map(at -> Math.max(0, Math.min(at, values.length)))
          .toArray();
    }

    List<@Nullable Object> evaluate(Call call, Shape shape, int batchSize) {
      Context context = Fixtures.context(Settings.DEFAULT);
      int ranges = bounds(shape, 0).length / 2;
      List<@Nullable Object> results = new ArrayList<>();
      try (FrameEvaluator evaluator = FrameEvaluator.open(call.measure, this, context)) {
        for (int from = 0; from < values.length; from += batchSize) {
          int size = Math.min(batchSize, values.length - from);
          Frames frames = new Frames(size, new long[ranges][size], new long[ranges][size]);
          for (int row = 0; row < size; row++) {
            long[] bounds = bounds(shape, from + row);
            for (int r = 0; r < ranges; r++) {
              frames.starts()[r][row] = bounds[2 * r];
              frames.ends()[r][row] = bounds[2 * r + 1];
            }
          }
          Column column = evaluator.evaluate(frames);
          IntStream.range(0, size).forEach(row -> results.add(column.get(row)));
        }
      }
      assertEquals(0, context.execution().memory().used());
      return results;
    }
  }
}
