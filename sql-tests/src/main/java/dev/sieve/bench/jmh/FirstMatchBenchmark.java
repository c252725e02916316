package dev.sieve.bench.jmh;

import static com.google.common.base.Preconditions.checkState;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.expr.RowCode;
import dev.sieve.runtime.expr.RowExpression;
import dev.sieve.runtime.expr.ScalarFunction;
import dev.sieve.runtime.join.JoinType;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.rows.RowInput;
import dev.sieve.runtime.scan.rows.RowLayout;
import dev.sieve.runtime.scan.rows.RowOutput;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.EnumerableDefaults;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.function.Function1;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * A semi or anti join, build included: by Calcite's hash join, by Sieve from rows to rows, and by
 * Sieve from batches to batches. Strings come as rows in all three.
 */
@State(Scope.Benchmark)
public class FirstMatchBenchmark {
  static final String SIEVE = "Sieve";
  static final String BATCHES = "Batches";
  static final String CALCITE = "Calcite";

  @Param({})
  public String workload = "";

  @Param({"SEMI", "ANTI"})
  public JoinType type = JoinType.SEMI;

  @Param({SIEVE, BATCHES, CALCITE})
  public String contender = SIEVE;

  private IntSupplier join = () -> 0;

  @Setup
  public void setUp() {
    JoinCase joinCase = JoinCase.parse(workload);
    boolean strings = joinCase.shape() == JoinCase.Shape.STRINGS;
    Enumerable<Object[]> probe = rows(joinCase.probeKeys(), strings);
    Enumerable<Object[]> build = rows(joinCase.buildKeys(), strings);
    Function1<Object[], Object> key = row -> row[0];
    Enumerable<Object[]> calcite =
        type == JoinType.SEMI
            ? EnumerableDefaults.semiJoin(probe, build, key, key)
            : EnumerableDefaults.antiJoin(probe, build, key, key);
    Supplier<Enumerator<?>> sieve =
        sieve(probe, build, strings ? KeyType.Basic.OBJECT : KeyType.Basic.INTEGER);
    Operator batches =
        strings
            ? JoinPlans.join(type, KeyType.Basic.OBJECT, input(0), input(1))
            : JoinPlans.join(
                type,
                KeyType.Basic.INTEGER,
                JoinPlans.batches(joinCase.probeKeys()),
                JoinPlans.batches(joinCase.buildKeys()));
    join =
        switch (contender) {
          case SIEVE -> () -> count(sieve.get());
          case BATCHES ->
              () ->
                  JoinPlans.count(
                      batches.open(JoinPlans.context(Settings.DEFAULT, List.of(probe, build))));
          default -> () -> count(calcite.enumerator());
        };
    int rows = join();
    int expected = calcite.count();
    checkState(rows == expected, "%s gives %s rows, not %s", contender, rows, expected);
  }

  @Benchmark
  public int join() {
    return join.getAsInt();
  }

  private static int count(Enumerator<?> rows) {
    int count = 0;
    try (rows) {
      while (rows.moveNext()) {
        count += rows.current() == null ? 0 : 1;
      }
    }
    return count;
  }

  private Supplier<Enumerator<?>> sieve(
      Enumerable<Object[]> probe, Enumerable<Object[]> build, KeyType key) {
    Operator operator = JoinPlans.join(type, key, input(0), input(1));
    RowExpression row = new RowExpression(new Context.Slot<>(2, RowCode.class), List.of(), true);
    RowCode firstField =
        new RowCode() {
          @Override
          public @Nullable Object apply(
              Column[] left,
              int leftRow,
              Column[] right,
              int rightRow,
              ScalarFunction[] functions) {
            return left[0].get(leftRow);
          }
        };
    return () ->
        new RowOutput(
            operator,
            row,
            JoinPlans.context(Settings.DEFAULT, List.of(probe, build, firstField)),
            () -> {});
  }

  private static Operator input(int slot) {
    return new RowInput(
        new Context.Slot<>(slot, Object.class), new RowLayout.ArrayRows(1, List.of(0)), false);
  }

  private static Enumerable<Object[]> rows(long[] keys, boolean strings) {
    List<Object[]> rows = new ArrayList<>(keys.length);
    for (long key : keys) {
      rows.add(new Object[] {strings ? "key-" + key : (Object) key});
    }
    return Linq4j.asEnumerable(rows);
  }
}
