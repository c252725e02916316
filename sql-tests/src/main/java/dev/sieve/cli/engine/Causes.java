package dev.sieve.cli.engine;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import dev.sieve.runtime.SieveException;
import java.sql.SQLException;
import org.apache.calcite.runtime.CalciteContextException;

/** Words an exception for someone who wants the cause and not the stack. */
public final class Causes {
  private static final int MAX_LENGTH = 500;

  private Causes() {}

  /**
   * Returns the deepest cause, or the one that says where in the SQL or in which file the fault is.
   * Calcite's outer messages repeat the whole query or plan.
   */
  public static String describe(Throwable failure) {
    Throwable cause =
        Throwables.getCausalChain(failure).stream()
            .filter(Causes::saysWhere)
            .findFirst()
            .orElse(Throwables.getRootCause(failure));
    String text = CharMatcher.whitespace().trimAndCollapseFrom(word(cause), ' ');
    return Ascii.truncate(text, MAX_LENGTH, "...");
  }

  private static boolean saysWhere(Throwable cause) {
    return cause instanceof CalciteContextException
        || (cause instanceof SieveException own && own.reason() == SieveException.Reason.BAD_INPUT);
  }

  private static String word(Throwable cause) {
    String message = cause.getMessage();
    String type = cause.getClass().getSimpleName();
    if (message == null || message.isBlank()) {
      return type;
    }
    if (cause instanceof ClassNotFoundException) {
      return "class " + message + " not found. Add its jar to SIEVE_CLASSPATH";
    }
    if (cause instanceof SQLException && message.startsWith("No suitable driver")) {
      return message + ". Add the driver's jar to SIEVE_CLASSPATH";
    }
    if (cause instanceof JsonProcessingException json && json.getLocation() != null) {
      int line = json.getLocation().getLineNr();
      return "bad JSON or YAML at line " + line + ": " + json.getOriginalMessage();
    }
    return cause instanceof Error ? type + ": " + message : message;
  }
}
