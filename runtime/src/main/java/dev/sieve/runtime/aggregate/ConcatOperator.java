package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.pipeline.ValueTest;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * UNION ALL: the batches of each input in turn. It opens an input only when the last has closed.
 */
public record ConcatOperator(List<Operator> inputs) implements Operator {
  @Override
  public Flow open(Context context) {
    return open(context, List.of());
  }

  @Override
  public Flow open(Context context, List<ValueTest> tests) {
    Turns turns = new Turns(inputs.iterator(), context, tests);
    return new Flow(context, Source.of(turns, turns, turns::readAhead));
  }

  /** One stream of all the inputs. Each input's own flow may still run on several threads. */
  private static final class Turns implements BatchStream, Resource {
    private final Iterator<Operator> rest;
    private final List<ValueTest> tests;
    private Context context;
    private @Nullable Flow current;

    Turns(Iterator<Operator> inputs, Context context, List<ValueTest> tests) {
      this.rest = inputs;
      this.context = context;
      this.tests = tests;
    }

    @Override
    public @Nullable Batch next() {
      while (true) {
        Batch batch = current == null ? null : current.next();
        if (batch != null) {
          return batch;
        }
        close();
        if (!rest.hasNext()) {
          return null;
        }
        current = rest.next().open(context, tests);
      }
    }

    void readAhead() {
      context = context.unlimited();
      if (current != null) {
        current.readAhead();
      }
    }

    @Override
    public void close() {
      Flow open = current;
      current = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
