package dev.sieve.runtime.expr.compare;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Constant;
import dev.sieve.runtime.expr.InputColumn;
import dev.sieve.runtime.expr.dictionary.EntryCondition;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.StopSignal;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.ByteString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each order beside Java's own comparison, on all pairs and ranges of its awkward values. */
class ComparisonsTest {
  private static final Context CONTEXT =
      new Context(
          new Execution(Settings.DEFAULT, StopSignal.interruptOnly(), false),
          List.of(),
          name -> null,
          false);

  /** The oracle gives null for values that are not ordered. */
  private record Domain(
      Order order, BiFunction<Object, Object, Integer> oracle, List<Object> list) {
    Domain(Order order, BiFunction<Object, Object, Integer> oracle, Object... values) {
      this(order, oracle, Arrays.asList(values));
    }

    Object[] values() {
      return list.toArray();
    }
  }

  static List<Domain> domains() {
    Object[] longs = {Long.MIN_VALUE, Long.MIN_VALUE + 1, -1L, 0L, 1L, Long.MAX_VALUE, null};
    Object[] texts = {
      "",
      "a",
      "a\0",
      "ab",
      "é",
      "\uD7FF",
      "\uD800",
      "a\uDC00",
      "\uE000",
      "\uFFFF",
      "\uD83D\uDE00",
      null
    };
    BiFunction<Object, Object, Integer> byText = (a, b) -> ((String) a).compareTo((String) b);
    return List.of(
        new Domain(Order.INTEGER, (a, b) -> Long.compare((Long) a, (Long) b), longs),
        new Domain(Order.UNSIGNED, (a, b) -> Long.compareUnsigned((Long) a, (Long) b), longs),
        new Domain(
            Order.FLOAT,
            (a, b) -> compareDoubles((Double) a, (Double) b),
            Double.NEGATIVE_INFINITY,
            -1.0,
            -Double.MIN_VALUE,
            -0.0,
            0.0,
            Double.MAX_VALUE,
            Double.POSITIVE_INFINITY,
            Double.NaN,
            Double.longBitsToDouble(-1),
            null),
        new Domain(
            Order.DECIMAL,
            (a, b) -> Double.compare(((Number) a).doubleValue(), ((Number) b).doubleValue()),
            new BigDecimal("1.0"),
            new BigDecimal("1.00"),
            1,
            new BigDecimal("-0.5"),
            2L,
            null),
        new Domain(
            Order.DECIMAL,
            (a, b) -> ((BigDecimal) a).compareTo((BigDecimal) b),
            new BigDecimal("-0.01"),
            new BigDecimal("0.00"),
            new BigDecimal("9999999999999999.99"),
            null),
        new Domain(Order.TEXT, byText, texts),
        new Domain(
            Order.BINARY,
            (a, b) -> ((ByteString) a).compareTo((ByteString) b),
            Stream.of("", "00", "7f", "80", "ee", "f0", "ff", "ff01")
                .map(hex -> ByteString.of(hex, 16))
                .toArray()));
  }

  @ParameterizedTest
  @MethodSource("domains")
  void comparesWithAColumnOrAConstant(Domain domain) {
    for (ComparisonOperator comparison : ComparisonOperator.values()) {
      for (Object b : domain.values()) {
        Object[] right = new Object[domain.values().length];
        Arrays.fill(right, b);
        byte[] expected = expect(domain, a -> holds(domain, a, comparison, b));
        Condition pair = new PairCondition(column(0), comparison, column(1), domain.order());
        Condition range = range(domain.order(), bound(comparison, b));
        for (Column left : List.of(new ValueColumn(domain.values()), unboxed(domain))) {
          Batch batch = batch(left, new ValueColumn(right), right.length);
          assertArrayEquals(expected, evaluate(pair, batch));
          assertArrayEquals(expected, evaluate(range, batch));
        }
        for (int i = 0; i < expected.length; i++) {
          assertEquals(
              expected[i] == Truth.TRUE,
              range.valueTest(CONTEXT).mayPass().test(domain.values()[i]));
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("domains")
  void aRangeIsTheAndOfItsBounds(Domain domain) {
    Batch batch = batch(unboxed(domain), Column.NULL, domain.values().length);
    List<Object> constants = Stream.of(domain.values()).filter(Objects::nonNull).toList();
    for (List<Object> ends : Lists.cartesianProduct(constants, constants)) {
      for (ComparisonOperator first : ComparisonOperator.values()) {
        for (ComparisonOperator second : ComparisonOperator.values()) {
          assertArrayEquals(
              expect(
                  domain,
                  a ->
                      holds(domain, a, first, ends.get(0)) & holds(domain, a, second, ends.get(1))),
              evaluate(
                  range(domain.order(), bound(first, ends.get(0)), bound(second, ends.get(1))),
                  batch),
              () -> first + " and " + second + " " + ends);
        }
      }
    }
  }

  @Test
  void aDictionaryIsComparedOnce() {
    AtomicInteger reads = new AtomicInteger();
    int size = 3000;
    Column entries =
        new Column() {
          @Override
          public Object get(int row) {
            reads.incrementAndGet();
            return row == 1 ? null : row;
          }
        };
    Column encoded =
        new Column() {
          @Override
          public Object get(int row) {
            throw new AssertionError("A row was decoded");
          }

          @Override
          public Encoding encoding() {
            return new Encoding(entries, size, new ValueColumn(new Object[] {2999, null, 1, 5}));
          }
        };
    Condition.Evaluator evaluator =
        new EntryCondition(0, range(Order.INTEGER, bound(ComparisonOperator.GREATER, 2000)))
            .open(CONTEXT)
            .get();
    for (int i = 0; i < 3; i++) {
      byte[] truth = new byte[4];
      evaluator.evaluate(batch(encoded, Column.NULL, 4), truth);
      assertArrayEquals(new byte[] {Truth.TRUE, Truth.UNKNOWN, Truth.UNKNOWN, Truth.FALSE}, truth);
    }
    // The three entries that rows have, and one more in place of the NULL index.
    assertEquals(4, reads.get());
  }

  private static int holds(Domain domain, Object a, ComparisonOperator comparison, Object b) {
    if (a == null || b == null) {
      return Truth.UNKNOWN;
    }
    Integer sign = domain.oracle().apply(a, b);
    return Truth.of(
        sign != null
            && switch (comparison) {
              case LESS -> sign < 0;
              case LESS_OR_EQUAL -> sign <= 0;
              case EQUAL -> sign == 0;
              case GREATER_OR_EQUAL -> sign >= 0;
              case GREATER -> sign > 0;
            });
  }

  private static Integer compareDoubles(double a, double b) {
    if (Double.isNaN(a) || Double.isNaN(b)) {
      return null;
    }
    return a == b ? 0 : Double.compare(a, b);
  }

  private static byte[] expect(Domain domain, Function<Object, Integer> truth) {
    return Bytes.toArray(Stream.of(domain.values()).map(truth).toList());
  }

  private static byte[] evaluate(Condition condition, Batch batch) {
    byte[] truth = new byte[batch.size()];
    condition.open(CONTEXT).get().evaluate(batch, truth);
    return truth;
  }

  private static Batch batch(Column a, Column b, int size) {
    return new Batch(new Column[] {a, b}, size);
  }

  private static Condition range(Order order, RangeCondition.Bound... bounds) {
    return new RangeCondition(column(0), order, List.of(List.of(bounds)));
  }

  private static RangeCondition.Bound bound(ComparisonOperator comparison, Object value) {
    return new RangeCondition.Bound(comparison, Constant.of(ValueType.OBJECT, value));
  }

  private static InputColumn column(int index) {
    return new InputColumn(ValueType.OBJECT, index);
  }

  /** A column that claims another form, so that it is read into typed vectors. */
  private static Column unboxed(Domain domain) {
    return new Column() {
      @Override
      public Object get(int row) {
        return domain.list().get(row);
      }

      @Override
      public ValueType type() {
        return ValueType.TEXT;
      }
    };
  }
}
