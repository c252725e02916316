package dev.sieve.profile;

import com.google.common.base.Splitter;
import java.util.regex.Pattern;

/** Wraps the text of EXPLAIN ANALYZE to a terminal's width, after a comma where it can. */
final class Paragraph {
  private static final int WIDTH = 80;

  /** A deep plan stops moving right here, so that half of each line is left. */
  private static final int MAX_INDENT = WIDTH / 2;

  private static final Splitter ITEMS = Splitter.on(Pattern.compile("(?<=,) ")).omitEmptyStrings();
  private static final Splitter WORDS = Splitter.on(Pattern.compile("\\s")).omitEmptyStrings();

  private final StringBuilder text;
  private final String continuation;
  private int column;
  private boolean empty = true;

  private Paragraph(StringBuilder text, String start, String continuation) {
    this.text = text.append(start);
    this.continuation = continuation;
    this.column = start.length();
  }

  /**
   * Appends lines at a depth of the plan. Each line but a node's first starts with a bar.
   *
   * @param continues whether the first line too belongs to the node above
   */
  static void append(StringBuilder text, int depth, boolean continues, String content) {
    String indent = " ".repeat(Math.min(MAX_INDENT, 2 * depth));
    String barred = indent + "| ";
    Paragraph lines = new Paragraph(text, continues ? barred : indent, barred);
    int room = WIDTH - barred.length();
    for (String item : ITEMS.split(content)) {
      if (item.length() <= room && item.indexOf('\n') < 0) {
        lines.add(item);
      } else {
        WORDS
            .split(item)
            .forEach(word -> Splitter.fixedLength(room).split(word).forEach(lines::add));
      }
    }
    text.append('\n');
  }

  private void add(String piece) {
    if (!empty && column + 1 + piece.length() > WIDTH) {
      text.append('\n').append(continuation);
      column = continuation.length();
    } else if (!empty) {
      text.append(' ');
      column++;
    }
    text.append(piece);
    column += piece.length();
    empty = false;
  }
}
