package dev.sieve.sql;

import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.parser.impl.Token;

/**
 * Puts parentheses into chains of one associative connective, so that no level has many terms. Each
 * takes the place of a blank where there is one, which keeps the positions in error messages right.
 */
final class ChainBrackets {
  private static final int TERMS_PER_LEVEL = 32;
  private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");

  private final String sql;
  private final int[] lineStarts;

  /** The offsets in the text that a parenthesis goes before. */
  private final BitSet opens = new BitSet();

  private final BitSet closes = new BitSet();

  ChainBrackets(String sql) {
    this.sql = sql;
    this.lineStarts =
        IntStream.concat(
                IntStream.of(0), LINE_END.matcher(sql).results().mapToInt(end -> end.end()))
            .toArray();
  }

  /**
   * Groups the terms between these connectives. The first one opens no group, as it may be the AND
   * of a BETWEEN; nor does the last one close any, so none gets two parentheses on one side.
   */
  void group(List<Token> connectives) {
    int last = connectives.size() - 2;
    int step = Math.max(TERMS_PER_LEVEL, last / TERMS_PER_LEVEL);
    for (int from = 1; from + step <= last; from += step) {
      Token first = connectives.get(from);
      opens.set(offset(first) + first.image.length());
      closes.set(offset(connectives.get(from + step)));
      group(connectives.subList(from, from + step + 1));
    }
  }

  private int offset(Token token) {
    return lineStarts[token.beginLine - 1] + token.beginColumn - 1;
  }

  String text() {
    StringBuilder text = new StringBuilder(sql.length());
    for (int i = 0; i < sql.length(); i++) {
      char c = sql.charAt(i);
      text.append(opens.get(i) ? "(" : "");
      if (c != ' ' || !(opens.get(i) || closes.get(i + 1))) {
        text.append(c);
      }
      text.append(closes.get(i + 1) ? ")" : "");
    }
    return text.toString();
  }
}
