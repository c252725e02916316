package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/** A source whose batches all come from one stream. */
final class SingleMorsel implements Source {
  private final BatchStream stream;
  private final Resource resource;
  private final Runnable readAhead;
  private final boolean atHand;
  private @Nullable RowLoop loop;
  private boolean taken;

  SingleMorsel(
      BatchStream stream,
      Resource resource,
      Runnable readAhead,
      boolean atHand,
      @Nullable RowLoop loop) {
    this.loop = loop;
    this.stream = stream;
    this.resource = resource;
    this.readAhead = readAhead;
    this.atHand = atHand;
  }

  @Override
  public @Nullable Morsel next() {
    if (taken) {
      return null;
    }
    taken = true;
    return new Morsel() {
      @Override
      public @Nullable Batch next() {
        return stream.next();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public boolean isColumnar() {
    return false;
  }

  @Override
  public boolean isAtHand() {
    return atHand;
  }

  @Override
  public @Nullable RowLoop rowLoop() {
    return loop;
  }

  @Override
  public void readAhead() {
    loop = null;
    readAhead.run();
  }

  @Override
  public void close() {
    resource.close();
  }
}
