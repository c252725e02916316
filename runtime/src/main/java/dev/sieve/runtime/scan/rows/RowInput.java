package dev.sieve.runtime.scan.rows;

import dev.sieve.runtime.Resources;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.pipeline.ValueTest;
import dev.sieve.runtime.scan.Scan;
import dev.sieve.runtime.scan.ScanFilter;
import dev.sieve.runtime.scan.ScanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;

/**
 * Reads one of Calcite's operators as batches.
 *
 * @param rows makes the {@code Enumerable} for a run
 */
public record RowInput(Function<Context, Enumerable<?>> rows, RowLayout layout, Pace pace)
    implements Scan {

  /** How long the next row may take. */
  public enum Pace {
    /** The rows are all at hand by the time of the first, as those of a sort are. */
    AT_HAND,
    /** Any row may be long in coming. */
    UNKNOWN,
    /** The same, and there is no last row to wait for. */
    STREAM
  }

  @Override
  public Flow open(Context context, ScanRequest request) {
    Enumerable<?> input = rows.apply(context);
    ListBatcher list = ListBatcher.of(input, layout, context);
    if (list != null) {
      return new Flow(context, Source.atHand(list, () -> {}));
    }
    boolean prompt = pace == Pace.STREAM || (pace == Pace.UNKNOWN && context.prompt());
    Enumerator<?> open = input.enumerator();
    try {
      return read(open, context, prompt, request);
    } catch (Throwable e) {
      Resources.closeAfter(e, open::close);
      throw e;
    }
  }

  private Flow read(Enumerator<?> open, Context context, boolean prompt, ScanRequest request) {
    RowBatcher batcher =
        new RowBatcher(open, layout, context, prompt, () -> tests(request, context.execution()));
    return new Flow(
        context,
        switch (pace) {
          case AT_HAND -> Source.atHand(batcher, batcher);
          case UNKNOWN -> Source.of(batcher, batcher, batcher::readAhead, prompt ? batcher : null);
          case STREAM -> Source.of(batcher, batcher, () -> {}, batcher);
        });
  }

  /** A row that is skipped is not counted, so none is while someone reads the figures. */
  private static List<ValueTest> tests(ScanRequest request, Execution execution) {
    if (execution.isCounting()) {
      return List.of();
    }
    List<ValueTest> tests = new ArrayList<>(request.predicates());
    for (ScanFilter filter : request.filters()) {
      DynamicFilter current = filter.current(execution);
      Predicate<@Nullable Object> test = current == null ? null : current.valueTest();
      if (test != null) {
        tests.add(new ValueTest(filter.columns().get(0), test));
      }
    }
    return tests;
  }
}
