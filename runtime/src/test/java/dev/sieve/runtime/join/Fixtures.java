package dev.sieve.runtime.join;

import com.google.common.collect.Lists;
import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.join.probe.Residual;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.pipeline.StopSignal;
import dev.sieve.runtime.scan.rows.RowInput;
import dev.sieve.runtime.scan.rows.RowLayout;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.ArrayRowColumn;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Truth;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.Enumerable;

/** Builds operators over lists of rows, and reads their output. */
public final class Fixtures {
  private Fixtures() {}

  public static Context context(Settings settings, Object... generated) {
    return new Context(
        new Execution(settings, StopSignal.interruptOnly(), true),
        List.of(generated),
        name -> null,
        false);
  }

  static Settings settings(int batchSize, int threads, boolean prefilter) {
    return new Settings(
        batchSize,
        threads,
        Settings.FOLLOW_HEAP,
        new PrefilterSettings(prefilter, 262_144, 0.5, 16));
  }

  static JoinInput input(Operator operator, int width) {
    return input(operator, width, 0);
  }

  static JoinInput input(Operator operator, int width, int expectedRows) {
    return input(operator, width, expectedRows, InputTraits.PLAIN, List.of());
  }

  static JoinInput input(
      Operator operator,
      int width,
      int expectedRows,
      InputTraits traits,
      List<JoinInput.Channel> filters) {
    SpilledColumns used = new SpilledColumns(IntStream.range(0, width).boxed().toList(), List.of());
    return new JoinInput(operator, width, used, expectedRows, 0, traits, filters);
  }

  /** A residual on one column of each input. */
  static Residual residual(int width, int column, BiFunction<Object, Object, Boolean> test) {
    Condition.Evaluator evaluator =
        (batch, truth) -> {
          for (int i = 0; i < batch.size(); i++) {
            truth[i] =
                Truth.of(
                    test.apply(
                        batch.column(column).get(batch.rows()[i]),
                        batch.column(width + column).get(batch.rows()[i])));
          }
        };
    return new Residual(context -> () -> evaluator, width, List.of(column, width + column));
  }

  /** Reads the enumerable in a slot of the context. */
  static Operator rows(int slot, int width) {
    return new RowInput(
        context -> (Enumerable<?>) context.generated().get(slot),
        RowLayout.arrays(width, IntStream.range(0, width).boxed().toList()),
        RowInput.Pace.UNKNOWN);
  }

  /** A source that may be read in parallel, with one batch to a morsel. */
  static Operator columns(List<Object[]> rows, int width) {
    return context -> {
      Iterator<List<Object[]>> parts =
          Lists.partition(rows, context.settings().batchSize()).iterator();
      return new Flow(
          context,
          new Source() {
            @Override
            public Source.Morsel next() {
              return parts.hasNext() ? morsel(parts.next(), width) : null;
            }

            @Override
            public boolean isColumnar() {
              return true;
            }

            @Override
            public void close() {}
          });
    };
  }

  static Batch batch(List<Object[]> rows, int width) {
    Object[] records = rows.toArray();
    return new Batch(
        IntStream.range(0, width)
            .mapToObj(c -> new ArrayRowColumn(records, c))
            .toArray(Column[]::new),
        rows.size());
  }

  static List<List<Object>> read(Operator operator, Context context, int width) {
    List<List<Object>> rows = new ArrayList<>();
    try (Flow flow = operator.open(context)) {
      for (Batch batch = flow.next(); batch != null; batch = flow.next()) {
        for (int i = 0; i < batch.size(); i++) {
          List<Object> row = new ArrayList<>();
          for (int c = 0; c < width; c++) {
            row.add(batch.column(c).get(batch.rows()[i]));
          }
          rows.add(row);
        }
      }
    }
    return rows;
  }

  private static Source.Morsel morsel(List<Object[]> rows, int width) {
    Deque<Batch> batches = new ArrayDeque<>(List.of(batch(rows, width)));
    return new Source.Morsel() {
      @Override
      public Batch next() {
        return batches.poll();
      }

      @Override
      public void close() {}
    };
  }
}
