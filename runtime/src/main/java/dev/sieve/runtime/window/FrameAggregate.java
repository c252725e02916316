package dev.sieve.runtime.window;

import dev.sieve.runtime.aggregate.Measure;
import dev.sieve.runtime.aggregate.frame.FrameEvaluator;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Column;
import org.jspecify.annotations.Nullable;

/** Any aggregate function over a frame. */
public final class FrameAggregate extends WindowFunction {
  private final Measure measure;
  private final WindowFrame frame;

  public FrameAggregate(Measure measure, WindowFrame frame) {
    this.measure = measure;
    this.frame = frame;
  }

  @Override
  public AggregateFunction.@Nullable Mergeable total() {
    return frame.equals(WindowFrame.WHOLE)
            && measure.distinct().isEmpty()
            && measure.function() instanceof AggregateFunction.Mergeable function
        ? function
        : null;
  }

  @Override
  Evaluator open(OrderedRows rows, FrameFinders frames, Context context) {
    FrameEvaluator evaluator =
        FrameEvaluator.open(measure, (from, count) -> rows.slice((int) from, count), context);
    return new Evaluator() {
      @Override
      public Column evaluate(Stretch stretch) {
        return evaluator.evaluate(frames.find(frame, stretch));
      }

      @Override
      public void close() {
        evaluator.close();
      }
    };
  }
}
