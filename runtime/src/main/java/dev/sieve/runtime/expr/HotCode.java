package dev.sieve.runtime.expr;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Generated code that kernels stand in for until it is worth compiling. It counts the rows of all
 * executions of a plan, and is safe to share between them.
 */
public final class HotCode<T> {
  /** Kernels lose 0.1 to 0.3 microseconds on a single row, and compiling takes 2 to 3 ms. */
  private static final int ROWS_BEFORE_COMPILING = 20_000;

  private final Supplier<T> code;
  private final AtomicLong allowance = new AtomicLong(ROWS_BEFORE_COMPILING);

  public HotCode(Supplier<T> compiler) {
    this.code = Suppliers.memoize(compiler::get);
  }

  /** Counts so many single rows. Returns whether the code should run them. */
  public boolean isHot(long rows) {
    return allowance.get() < 0 || allowance.addAndGet(-rows) < 0;
  }

  public T get() {
    return code.get();
  }

  /** For one run: gives a batch the opened code if it has one row and the code is hot, or null. */
  public static Function<Batch, RowExpression.@Nullable Bound> forSingleRows(
      HotCode<RowExpression> code, Context context) {
    Supplier<RowExpression.Bound> bound = Suppliers.memoize(() -> code.get().open(context));
    return batch -> batch.size() == 1 && code.isHot(1) ? bound.get() : null;
  }
}
