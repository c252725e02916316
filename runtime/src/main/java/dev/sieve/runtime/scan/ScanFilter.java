package dev.sieve.runtime.scan;

import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.FilterChannel;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@link DynamicFilter} on some columns of an operator. Its channel may have no filter yet.
 *
 * @param columns where the operator's batches have the filter's keys
 */
public record ScanFilter(FilterChannel channel, List<Integer> columns) {
  /** The filter, if it has been published. */
  public @Nullable DynamicFilter current(Execution execution) {
    return execution.published(channel).get();
  }

  /** The stage that applies the filter from the moment that it is published. */
  public Stage stage(Execution execution, boolean mayPause) {
    Supplier<@Nullable DynamicFilter> published = execution.published(channel);
    return Stage.of(
        () ->
            new Stage.Step() {
              private @Nullable DynamicFilter filter;
              private Stage.Step step = batch -> batch;

              @Override
              public @Nullable Batch apply(Batch batch) {
                DynamicFilter latest = published.get();
                if (latest != filter) {
                  filter = latest;
                  step = latest == null ? all -> all : latest.newStep(columns, mayPause);
                }
                return step.apply(batch);
              }
            });
  }
}
