package dev.sieve.cli.engine;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import org.apache.calcite.runtime.CalciteContextException;

/** Words an exception for someone who wants the cause and not the stack. */
public final class Causes {
  private static final int MAX_LENGTH = 500;

  private Causes() {}

  /**
   * Returns the deepest cause, or the one that says where in the SQL the fault is. Calcite's outer
   * messages repeat the whole query or plan.
   */
  public static String describe(Throwable failure) {
    Throwable cause =
        Throwables.getCausalChain(failure).stream()
            .filter(CalciteContextException.class::isInstance)
            .findFirst()
            .orElse(Throwables.getRootCause(failure));
    String message = cause.getMessage();
    String type = cause.getClass().getSimpleName();
    if (message == null || message.isBlank()) {
      return type;
    }
    // These messages are a bare name, or make no sense without their type.
    boolean needsType = cause instanceof Error || cause instanceof ReflectiveOperationException;
    String text = CharMatcher.whitespace().trimAndCollapseFrom(message, ' ');
    return Ascii.truncate(needsType ? type + ": " + text : text, MAX_LENGTH, "...");
  }
}
