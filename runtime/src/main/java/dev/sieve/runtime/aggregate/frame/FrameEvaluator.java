package dev.sieve.runtime.aggregate.frame;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.aggregate.Measure;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Column;

/** Runs one call over the frames of a window's rows, on one thread. */
public interface FrameEvaluator extends Resource {
  static FrameEvaluator open(Measure measure, FrameSource rows, Context context) {
    return measure.function() instanceof AggregateFunction.Mergeable function
            && measure.distinct().isEmpty()
        ? new MergedFrames(function, rows, context)
        : new SteppedFrames(measure, rows, context);
  }

  /**
   * The results, as the rows from 0 of a column that stays readable. It asks only for rows within
   * the frames of this call and of the one before it.
   */
  Column evaluate(Frames frames);
}
