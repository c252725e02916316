package dev.sieve.sql;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import dev.sieve.runtime.SieveException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.plan.RelOptPlanner;
import org.jspecify.annotations.Nullable;

/**
 * Says in a line what could not be planned or compiled. Calcite's messages hold the whole plan, or
 * all of its generated code.
 */
public final class ShortErrors {
  private static final int MAX_DETAIL = 200;

  /** The first node of the part of the plan for which no rule was found. */
  private static final Pattern UNPLANNED =
      Pattern.compile("original plan is as follows\\s+\\d+:(?:Logical)?(\\w+)(?:\\((.*)\\))?");

  private static final Pattern MISSING_METHOD = Pattern.compile("(\\w+)\\(([^()]*)\\)$");

  private ShortErrors() {}

  /** Returns the error to throw in place of a failure, or null if that one is fit to be read. */
  public static @Nullable RuntimeException inPlaceOf(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      String message = String.valueOf(cause.getMessage());
      if (cause instanceof StackOverflowError) {
        return refusal(
            "The statement is nested too deeply for this thread's stack. Compute its inner parts"
                + " in WITH tables, or raise -Xss",
            null);
      } else if (cause instanceof RelOptPlanner.CannotPlanException) {
        return refusal("There is no way to run " + unplanned(message), null);
      } else if (message.startsWith("Unable to implement ") && cause.getSuppressed().length > 0) {
        Throwable reason = cause.getSuppressed()[0];
        return Objects.requireNonNullElseGet(inPlaceOf(reason), () -> uncompiled(reason));
      } else if (message.startsWith("Error while compiling generated Java code")
          && cause.getCause() != null) {
        return uncompiled(Throwables.getRootCause(cause));
      }
    }
    return null;
  }

  private static String unplanned(String dump) {
    Matcher node = UNPLANNED.matcher(dump);
    if (!node.find()) {
      return "the statement: " + detail(dump);
    }
    String terms = Strings.nullToEmpty(node.group(2)).replaceFirst("subset=\\[.*?\\]\\](, )?", "");
    return "the statement's " + node.group(1) + (terms.isEmpty() ? "" : ": " + detail(terms));
  }

  private static RuntimeException uncompiled(Throwable reason) {
    for (Throwable cause : Throwables.getCausalChain(reason)) {
      if (cause instanceof SieveException own) {
        return own;
      }
    }
    Throwable root = Throwables.getRootCause(reason);
    String message = String.valueOf(root.getMessage());
    Matcher method = MISSING_METHOD.matcher(message);
    if (root instanceof NoSuchMethodException && method.find()) {
      String types = method.group(2).replaceAll("[\\w.]+\\.", "");
      return refusal("There is no function " + method.group(1) + " for (" + types + ")", reason);
    } else if (message.contains("beyond 64 KB")) {
      return refusal(
          "A select list or a condition is too long to compile. Split it between derived tables",
          reason);
    }
    return refusal("Cannot compile the statement: " + detail(message), reason);
  }

  private static String detail(String message) {
    return Ascii.truncate(message.lines().findFirst().orElse(""), MAX_DETAIL, "...");
  }

  private static RuntimeException refusal(String message, @Nullable Throwable cause) {
    return new UnsupportedOperationException(message, cause);
  }
}
