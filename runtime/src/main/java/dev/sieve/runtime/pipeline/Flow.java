package dev.sieve.runtime.pipeline;

import static com.google.common.base.Preconditions.checkState;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A running pipeline: a source, and the stages that operators have added on top of it.
 *
 * <p>Operators do not pull from each other. Each adds its stage and hands the flow up, so that
 * whoever finally pulls can run the whole pipeline on several threads. A batch stays readable until
 * the next one is pulled.
 */
public final class Flow implements BatchStream, Resource {
  private final Context context;
  private final Source source;
  private final List<Stage> stages = new ArrayList<>();
  private final Resources resources = new Resources();
  private final Resources readers = new Resources();

  /** Batches that were under way when the last stages were added. They come first. */
  private @Nullable BatchStream head;

  private @Nullable BatchStream body;

  public Flow(Context context, Source source) {
    this.context = context;
    this.source = source;
  }

  /** A flow of one stream, which closes the resource when it is closed. */
  public static Flow of(Context context, BatchStream stream, Resource resource) {
    return new Flow(context, Source.of(stream, resource));
  }

  /** Adds a stage. */
  public Flow then(Stage stage) {
    checkState(body == null, "the flow has started");
    stages.add(stage);
    head = head == null ? null : stage.apply(head);
    return this;
  }

  /**
   * Cuts the batches to {@link Batch#MAX_BYTES}. An operator that gives out stored rows, repeats
   * rows or adds values to them ends with this.
   */
  @Override
  public Flow bounded() {
    return then(BatchStream::bounded);
  }

  /** The same batches, in a flow whose further stages run on the consumer's thread, in order. */
  public Flow serial() {
    return isParallel() ? new Flow(context, Source.atHand(this, this)) : this;
  }

  /** Closes the resource with this flow, after every thread has stopped reading. */
  public Flow holding(Resource resource) {
    resources.add(resource);
    return this;
  }

  @Override
  public @Nullable Batch next() {
    // Without a stage, the consumer does all the reading, and other threads would only pass batches
    // on.
    return next(isParallel() && !stages.isEmpty());
  }

  /**
   * Feeds all the batches to a sink, on several threads if the source allows, and closes this flow.
   */
  public <P extends Sink.Part, R> R drainInto(Sink<P, R> sink) {
    List<P> parts;
    try {
      readAhead();
      P own = sink.newPart();
      boolean parallel = body == null && source.isColumnar() && context.settings().threads() > 1;
      BatchStream first = parallel ? head : () -> next(false);
      for (Batch batch; first != null && !own.isComplete() && (batch = first.next()) != null; ) {
        own.add(batch);
      }
      parts =
          parallel && !own.isComplete()
              ? new ParallelDrain<>(context.execution(), source, List.copyOf(stages), sink).run(own)
              : List.of(own);
    } catch (Throwable e) {
      Resources.closeAfter(e, this);
      throw e;
    }
    close();
    return sink.finish(parts);
  }

  /**
   * Says that no row goes on to the caller before the last is read, so the source need not be
   * prompt.
   */
  public void readAhead() {
    source.readAhead();
  }

  /**
   * Says that the flow is complete, and is only pulled from now on. A source of single rows then
   * takes the first stages into its loop.
   */
  public Flow fused() {
    RowLoop loop = body == null ? source.rowLoop() : null;
    List<Consumer<RowLoop>> fusions =
        stages.stream().map(Stage::fusion).takeWhile(Objects::nonNull).toList();
    boolean whole = fusions.size() == stages.size();
    // The reader that has sampled goes on with all the stages, unless the loop takes its place.
    if (loop != null && (whole || head == null)) {
      fusions.forEach(fusion -> fusion.accept(loop));
      stages.subList(0, fusions.size()).clear();
      body = whole ? loop : null;
    }
    return this;
  }

  /** Whether a batch of this flow is the one that a {@link RowLoop} gives for all its rows. */
  public boolean repeats(Batch batch) {
    return body instanceof RowLoop loop && loop.row() == batch;
  }

  /** Whether the source is known never to wait for a row. */
  public boolean isAtHand() {
    return source.isAtHand();
  }

  /** Reads a batch on this thread, so that {@link #resume} can reopen the flow to stages. */
  public @Nullable Batch sample() {
    return next(false);
  }

  /** Ends sampling. The flow goes on with {@code first}, and then with what was not sampled. */
  public Flow resume(BatchStream first) {
    BatchStream pending = head == null ? first : first.andThen(head);
    if (body instanceof SerialReader reader) {
      pending = pending.andThen(() -> body instanceof RowLoop ? null : reader.nextInMorsel());
    }
    head = pending;
    body = null;
    return this;
  }

  @Override
  public void close() {
    head = null;
    body = EMPTY;
    stages.clear();
    Throwable failure = Resources.closeAfter(null, readers);
    failure = Resources.closeAfter(failure, source);
    Resources.rethrow(Resources.closeAfter(failure, resources));
  }

  private boolean isParallel() {
    return source.isColumnar() && context.settings().threads() > 1 && !context.limited();
  }

  private @Nullable Batch next(boolean parallel) {
    if (head != null) {
      Batch batch = head.next();
      if (batch != null) {
        return batch;
      }
      head = null;
    }
    if (body == null) {
      body =
          parallel
              ? read(new ParallelReader(context.execution(), source, List.copyOf(stages)))
              : read(new SerialReader(context.execution(), source, stages));
    }
    return body.next();
  }

  private <R extends BatchStream & Resource> R read(R reader) {
    readers.add(reader);
    return reader;
  }
}
