package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a sink from several threads, each of which takes the source's next morsel until there is
 * none.
 */
final class ParallelDrain<P extends Sink.Part> {
  private final Execution execution;
  private final Source source;
  private final List<Stage> stages;
  private final Sink<P, ?> sink;
  private final List<P> parts = new ArrayList<>();
  private volatile boolean ended;

  ParallelDrain(Execution execution, Source source, List<Stage> stages, Sink<P, ?> sink) {
    this.execution = execution;
    this.source = source;
    this.stages = stages;
    this.sink = sink;
  }

  /** Returns the parts, of which {@code own} is the first. */
  List<P> run(P own) {
    parts.add(own);
    execution
        .scheduler()
        .forEach(execution.settings().threads(), thread -> work(thread == 0 ? own : null));
    return parts;
  }

  private void work(@Nullable P given) {
    P part = given;
    Lane lane = null;
    try {
      for (Source.Morsel next = fetch(); next != null; next = fetch()) {
        try (Source.Morsel morsel = next) {
          part = part == null ? newPart() : part;
          lane = lane == null ? new Lane(execution, stages) : lane;
          lane.start(() -> ended ? null : morsel.next());
          for (Batch batch; !ended && (batch = lane.next()) != null; ) {
            part.add(batch);
            if (part.isComplete()) {
              ended = true;
            }
          }
        }
      }
    } catch (RuntimeException | Error e) {
      ended = true;
      throw e;
    }
  }

  private synchronized Source.@Nullable Morsel fetch() {
    return ended ? null : source.next();
  }

  private synchronized P newPart() {
    P part = sink.newPart();
    parts.add(part);
    return part;
  }
}
