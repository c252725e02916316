package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.Resources;
import dev.sieve.runtime.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a sink from several threads, each of which takes the source's next morsel until there is
 * none. Of several failures it throws that of the first morsel, as one thread would.
 */
final class ParallelDrain<P extends Sink.Part> {
  private final Execution execution;
  private final Scheduler scheduler;
  private final Source source;
  private final List<Stage> stages;
  private final Sink<P, ?> sink;
  private final Crew crew;
  private final List<P> parts = new ArrayList<>();

  /** The feeders whose workers have left. The next worker goes on with one. */
  private final Deque<Feeder> unmanned = new ArrayDeque<>();

  private long fetched;
  private boolean exhausted;

  /** No morsel from this number on is wanted. */
  private volatile long end = Long.MAX_VALUE;

  private @Nullable Throwable failure;

  ParallelDrain(Execution execution, Source source, List<Stage> stages, Sink<P, ?> sink) {
    this.execution = execution;
    this.scheduler = execution.scheduler();
    this.source = source;
    this.stages = stages;
    this.sink = sink;
    this.crew = new Crew(scheduler, this::help);
  }

  /** Returns the parts, of which {@code own} is the first. */
  List<P> run(P own) {
    parts.add(own);
    Feeder feeder = new Feeder(own);
    scheduler.enter();
    feeder.run();
    scheduler.exit();
    crew.close();
    Resources.rethrow(failure);
    return parts;
  }

  private void help() {
    try {
      Feeder feeder = takeFeeder();
      feeder.run();
      synchronized (this) {
        unmanned.push(feeder);
      }
    } catch (Throwable e) {
      fail(e, 0);
    }
  }

  private synchronized Feeder takeFeeder() {
    return unmanned.isEmpty() ? new Feeder(null) : unmanned.pop();
  }

  private synchronized P newPart() {
    P part = sink.newPart();
    parts.add(part);
    return part;
  }

  /** An error in the data lets the earlier morsels finish, since they may have one too. */
  private synchronized void fail(Throwable e, long morsel) {
    long place = RowOrderStream.isAboutData(e) ? morsel : 0;
    if (place < end) {
      failure = e;
      end = place;
    }
    if (place == 0) {
      crew.abandon();
    }
  }

  /** One thread's lane and part. */
  private final class Feeder {
    private final boolean leads;
    private @Nullable P part;
    private @Nullable Lane lane;
    private Source.@Nullable Morsel morsel;
    private long number;
    private long rows;

    Feeder(@Nullable P part) {
      this.leads = part != null;
      this.part = part;
    }

    void run() {
      try {
        while ((leads || !scheduler.hasTooManyWorkers()) && fetch()) {
          recruit();
          feed();
          closeMorsel();
        }
      } catch (Throwable e) {
        fail(e, number);
        if (morsel != null) {
          Resources.closeAfter(e, morsel);
        }
      }
    }

    private boolean fetch() {
      synchronized (ParallelDrain.this) {
        number = ++fetched;
        boolean wanted = !exhausted && number < end;
        // A source that throws is not asked again.
        exhausted = true;
        morsel = wanted ? source.next() : null;
        exhausted = morsel == null;
        return !exhausted;
      }
    }

    private void feed() {
      P own = part == null ? newPart() : part;
      part = own;
      own.startMorsel(number);
      Lane through = lane == null ? new Lane(execution, stages) : lane;
      lane = through;
      through.start(this::nextInput);
      for (Batch batch; number < end && (batch = through.next()) != null; ) {
        own.add(batch);
        if (own.isComplete()) {
          complete();
        }
      }
    }

    private void complete() {
      synchronized (ParallelDrain.this) {
        if (number < end) {
          end = number;
          failure = null;
        }
      }
    }

    private @Nullable Batch nextInput() {
      Batch batch = morsel == null || number >= end ? null : morsel.next();
      if (batch != null && leads) {
        boolean had = scheduler.workersFor(rows) > 0;
        rows += batch.size();
        if (!had) {
          recruit();
        }
      }
      return batch;
    }

    private void recruit() {
      if (leads) {
        crew.recruit(scheduler.workersFor(rows));
      }
    }

    private void closeMorsel() {
      Source.Morsel last = morsel;
      morsel = null;
      if (last != null) {
        last.close();
      }
    }
  }
}
