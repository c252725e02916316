package dev.sieve.codegen;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.expr.HotCode;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.DelegatingEnumerator;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;

/**
 * Runs a step over rows in one of two equal forms: the first until all executions together have
 * given it so many rows that compiling the second pays, which may be in the midst of a scan.
 */
public final class TieredRows {
  /** The variable in which either form finds its input. */
  public static final String INPUT = "sieve.rows";

  /** The rows of a list come in batches, and lose this many times less. */
  private static final int LISTED_PER_SINGLE = 5;

  private static final Class<?> LIST_VIEW = Linq4j.asEnumerable(List.of()).getClass();

  private final CompiledPlan first;
  private final HotCode<CompiledPlan> second;

  public TieredRows(CompiledPlan first, Supplier<CompiledPlan> second) {
    this.first = first;
    this.second = new HotCode<>(second);
  }

  /** Called by generated code. */
  public Enumerable<Object> over(Enumerable<Object> rows, DataContext root) {
    if (second.isHot(0)) {
      return run(second.get(), rows, root);
    } else if (rows.getClass() == LIST_VIEW) {
      boolean hot = second.isHot(1 + rows.toList().size() / LISTED_PER_SINGLE);
      return run(hot ? second.get() : first, rows, root);
    }
    return enumerable(() -> new Handover(rows.enumerator(), root));
  }

  private static Enumerable<Object> run(
      CompiledPlan form, Enumerable<Object> rows, DataContext root) {
    return form.bind(new ExtendedContext(root, Map.of(INPUT, rows)));
  }

  private static Enumerable<Object> enumerable(Supplier<Enumerator<Object>> rows) {
    return new AbstractEnumerable<>() {
      @Override
      public Enumerator<Object> enumerator() {
        return rows.get();
      }
    };
  }

  /** The first form sees its input end when the second is hot, which reads on from there. */
  private final class Handover implements Enumerator<Object> {
    private final Enumerator<Object> source;
    private final DataContext root;
    private Enumerator<Object> results;
    private boolean cut;
    private boolean ownsSource = true;

    Handover(Enumerator<Object> source, DataContext root) {
      this.source = source;
      this.root = root;
      this.results = run(first, enumerable(Prefix::new), root).enumerator();
    }

    @Override
    public Object current() {
      return results.current();
    }

    @Override
    public boolean moveNext() {
      try {
        return results.moveNext() || (cut && handOver());
      } catch (RuntimeException | Error e) {
        Resources.closeAfter(e, this::close);
        throw e;
      }
    }

    private boolean handOver() {
      cut = false;
      results.close();
      results = run(second.get(), enumerable(() -> source), root).enumerator();
      ownsSource = false;
      return results.moveNext();
    }

    @Override
    public void reset() {
      source.reset();
      results.reset();
    }

    @Override
    public void close() {
      Resource input = ownsSource ? source::close : () -> {};
      ownsSource = false;
      try (input) {
        results.close();
      }
    }

    private final class Prefix extends DelegatingEnumerator<Object> {
      Prefix() {
        super(source);
      }

      @Override
      public boolean moveNext() {
        cut = second.isHot(1);
        return !cut && super.moveNext();
      }

      @Override
      public void close() {}
    }
  }
}
