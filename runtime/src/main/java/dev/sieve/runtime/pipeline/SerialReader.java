package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a pipeline on the consumer's thread. */
final class SerialReader implements BatchStream, Resource {
  private final Source source;
  private final Lane lane;
  private Source.@Nullable Morsel morsel;

  SerialReader(Execution execution, Source source, List<Stage> stages) {
    this.source = source;
    this.lane = new Lane(execution, stages);
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = nextInMorsel();
    while (batch == null) {
      morsel = source.next();
      if (morsel == null) {
        return null;
      }
      lane.start(morsel);
      batch = nextInMorsel();
    }
    return batch;
  }

  /** Like {@link #next}, but leaves the source's other morsels to another reader. */
  @Nullable Batch nextInMorsel() {
    Batch batch = morsel == null ? null : lane.next();
    if (batch == null) {
      close();
    }
    return batch;
  }

  @Override
  public void close() {
    Resource last = morsel;
    morsel = null;
    if (last != null) {
      last.close();
    }
  }
}
