package dev.sieve.runtime.scan.rows;

import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Sets;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.RowLoop;
import dev.sieve.runtime.pipeline.ValueTest;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;

/**
 * Collects the rows of an enumerator into batches.
 *
 * <p>While it is <em>prompt</em>, a batch is one row, because the next may be long in coming. Rows
 * that fail a {@link ValueTest} are skipped on the spot. Otherwise a batch ends early when rows
 * come slowly, so that a slow source does not delay a request to stop. An error comes after the
 * rows before it.
 */
final class RowBatcher implements RowLoop, Resource {
  static final int FIRST_BATCH = 16;
  static final int GROWTH = 4;

  /** The objects of so many rows are still in the cache when their batch is read. */
  private static final int LARGEST_BATCH = 1024;

  /** The clock is read once per stride, which grows to this many rows while they come quickly. */
  private static final int LONGEST_STRIDE = 128;

  private static final long SLOW_NANOS = 2_000_000;

  /** Room for a whole batch is wasted on rows that each end theirs. */
  private static final int LEAST_BATCH = 2;

  private final Enumerator<?> rows;
  private final FieldReader reader;
  private final RowCopier copier;
  private final Execution execution;
  private final Supplier<List<ValueTest>> tests;

  private final CurrentField.Position position = new CurrentField.Position();
  private Batch oneRow;
  private BooleanSupplier[] fusedTests = new BooleanSupplier[0];
  private final Set<Predicate<?>> fusedValueTests = Sets.newIdentityHashSet();
  private boolean prompt;
  private ValueTest[] knownTests = new ValueTest[0];
  private long promptBatches;
  private int target;
  private int stride = 1;

  private @Nullable RuntimeException failure;
  private boolean closed;

  /** {@code tests} gives those that are known by now. */
  RowBatcher(
      Enumerator<?> rows,
      RowLayout layout,
      Context context,
      boolean prompt,
      Supplier<List<ValueTest>> tests) {
    this.rows = rows;
    this.reader = layout.reader().apply(context);
    this.copier = new RowCopier(layout, reader);
    this.execution = context.execution();
    this.prompt = prompt;
    Column[] columns = Column.nulls(layout.width());
    for (int field : layout.used()) {
      columns[field] = new CurrentField(position, reader, field, layout.integers().get(field));
    }
    this.oneRow = new Batch(columns, 1);
    this.tests = tests;
    this.target = Math.min(FIRST_BATCH, context.settings().batchSize());
  }

  /** The most rows in a batch of boxed rows. */
  static int largest(Settings settings) {
    return Math.min(LARGEST_BATCH, settings.batchSize());
  }

  void readAhead() {
    prompt = false;
  }

  @Override
  public @Nullable Batch next() {
    if (failure != null) {
      throw failure;
    }
    if (closed) {
      return null;
    }
    return prompt ? nextRow() : nextRows();
  }

  @Override
  public Batch row() {
    return oneRow;
  }

  @Override
  public void keep(ValueTest test) {
    Column column = oneRow.column(test.column());
    Predicate<@Nullable Object> passes = test.mayPass();
    fusedValueTests.add(passes);
    keep(() -> passes.test(column.get(0)));
  }

  @Override
  public void keep(BooleanSupplier test) {
    fusedTests = ObjectArrays.concat(fusedTests, test);
  }

  @Override
  public void show(Column[] columns) {
    oneRow = new Batch(columns, 1);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      rows.close();
    }
  }

  private @Nullable Batch nextRow() {
    // A join may publish its filter after this scan has opened.
    if (Long.bitCount(promptBatches++) <= 1) {
      knownTests =
          tests.get().stream()
              .filter(test -> !fusedValueTests.contains(test.mayPass()))
              .toArray(ValueTest[]::new);
    }
    while (true) {
      execution.checkStop();
      if (!rows.moveNext()) {
        close();
        return null;
      }
      Object row = rows.current();
      position.row = row;
      if (mayPass(row)) {
        return oneRow;
      }
    }
  }

  private boolean mayPass(@Nullable Object row) {
    for (ValueTest test : knownTests) {
      if (!test.mayPass().test(reader.get(row, test.column()))) {
        return false;
      }
    }
    for (BooleanSupplier test : fusedTests) {
      if (!test.getAsBoolean()) {
        return false;
      }
    }
    return true;
  }

  private @Nullable Batch nextRows() {
    copier.start(target);
    try {
      fillWhileQuick();
    } catch (RuntimeException e) {
      if (copier.size() == 0) {
        throw e;
      }
      failure = e;
    }
    int count = copier.size();
    target = Math.min(largest(execution.settings()), Math.max(LEAST_BATCH, count * GROWTH));
    return count == 0 ? null : new Batch(copier.finish(), count);
  }

  private void fillWhileQuick() {
    long start = System.nanoTime();
    while (copier.size() < target && !copier.isFull()) {
      if (!copier.fill(rows, Math.min(target, copier.size() + stride))) {
        close();
        return;
      }
      if (System.nanoTime() - start > SLOW_NANOS) {
        stride = Math.max(1, Math.min(stride, copier.size() / GROWTH));
        return;
      }
      stride = Math.min(LONGEST_STRIDE, stride * GROWTH);
    }
  }
}
