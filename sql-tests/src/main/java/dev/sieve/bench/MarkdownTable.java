package dev.sieve.bench;

import java.util.List;
import java.util.Locale;

/** A Markdown table under a heading. */
public final class MarkdownTable {
  private final StringBuilder text = new StringBuilder();

  public MarkdownTable(String title, List<String> header) {
    text.append("\n### ").append(title).append("\n\n");
    row(header);
    text.append("|---".repeat(header.size())).append("|\n");
  }

  public void row(List<String> cells) {
    text.append("| ").append(String.join(" | ", cells)).append(" |\n");
  }

  /** A measurement to about three digits, or a dash for one that was not made. */
  public static String number(double value) {
    if (Double.isNaN(value)) {
      return "–";
    }
    return String.format(
        Locale.ROOT,
        value < 0.1 ? "%.3f" : value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%,.0f",
        value);
  }

  public static String times(double ratio) {
    return Double.isNaN(ratio) ? number(ratio) : number(ratio) + "×";
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
