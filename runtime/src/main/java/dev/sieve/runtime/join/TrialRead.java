package dev.sieve.runtime.join;

import dev.sieve.runtime.pipeline.Context;
import org.jspecify.annotations.Nullable;

/**
 * A join's reading of a remote input to learn whether that is small. While it lasts, the input may
 * ask its database for no more than {@link #LIMIT} rows, and says so if it got that many.
 */
public final class TrialRead {
  /** One more than so few rows as cost little to fetch, even if they are fetched in vain. */
  public static final int LIMIT = 4097;

  private static final String VARIABLE = "sieve.trialRead";

  private volatile boolean over;
  private volatile boolean cut;

  /** The trial that an input is opened for, or null if it must give all its rows. */
  public static @Nullable TrialRead of(Context context) {
    return context.variables().apply(VARIABLE) instanceof TrialRead trial && !trial.over
        ? trial
        : null;
  }

  /** The context in which to open the input. */
  public Context in(Context context) {
    return new Context(
        context.execution(),
        context.generated(),
        name -> name.equals(VARIABLE) ? this : context.variables().apply(name),
        context.limited(),
        context.prompt(),
        context.fedBack());
  }

  /** Says that the input has more rows, perhaps, than it will give. */
  public void noteCut() {
    cut = true;
  }

  /** Ends the trial, and returns whether the input was not cut short. */
  public boolean end() {
    over = true;
    return !cut;
  }
}
