package dev.sieve.cli;

import dev.sieve.cli.engine.Causes;
import java.util.regex.Pattern;
import org.jline.utils.AttributedString;
import sqlline.SqlLine;

/** sqlline, with readable plans and no stack traces. */
final class Shell extends SqlLine {
  /** A plan is one value of many lines, and sqlline would draw a box as wide as all of them. */
  private static final Pattern WIDE_BOX = Pattern.compile("\\+-{120,}\\+|\\| {59,}PLAN +\\|");

  private final boolean terminal;

  Shell(boolean terminal) {
    this.terminal = terminal;
  }

  @Override
  public void output(AttributedString line) {
    if (!WIDE_BOX.matcher(line).matches()) {
      super.output(line);
    }
  }

  /** In a script, sqlline prints a stack trace for every error, whatever its settings. */
  @Override
  public void handleException(Throwable e) {
    if (terminal) {
      super.handleException(e);
    } else {
      error("Error: " + Causes.describe(e));
    }
  }
}
