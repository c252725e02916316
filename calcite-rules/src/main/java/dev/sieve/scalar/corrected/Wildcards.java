package dev.sieve.scalar.corrected;

import dev.sieve.runtime.SieveException;

/** LIKE and ILIKE, in which {@code _} stands for any character, a line break too. */
public final class Wildcards {
  private static final int NO_ESCAPE = -1;

  private Wildcards() {}

  public static boolean like(String text, String pattern) {
    return matches(text, pattern, NO_ESCAPE, false);
  }

  public static boolean like(String text, String pattern, String escape) {
    return matches(text, pattern, checked(escape, pattern), false);
  }

  public static boolean ilike(String text, String pattern) {
    return matches(text, pattern, NO_ESCAPE, true);
  }

  public static boolean ilike(String text, String pattern, String escape) {
    return matches(text, pattern, checked(escape, pattern), true);
  }

  /** On a mismatch only the last {@code %} takes one more character, so nothing is exponential. */
  private static boolean matches(String text, String pattern, int escape, boolean anyCase) {
    int at = 0;
    int next = 0;
    int retryAt = 0;
    int retryNext = -1;
    while (at < text.length() || next < pattern.length()) {
      if (next < pattern.length()) {
        int wanted = pattern.codePointAt(next);
        next += Character.charCount(wanted);
        boolean escaped = wanted == escape;
        if (escaped) {
          wanted = pattern.codePointAt(next);
          next += Character.charCount(wanted);
        } else if (wanted == '%') {
          if (next == pattern.length()) {
            return true;
          }
          retryAt = at;
          retryNext = next;
          continue;
        }
        if (at < text.length()) {
          int found = text.codePointAt(at);
          if (found == wanted
              || (wanted == '_' && !escaped)
              || (anyCase && fold(found) == fold(wanted))) {
            at += Character.charCount(found);
            continue;
          }
        }
      }
      if (retryNext < 0 || retryAt == text.length()) {
        return false;
      }
      retryAt += Character.charCount(text.codePointAt(retryAt));
      at = retryAt;
      next = retryNext;
    }
    return true;
  }

  /** A text that is LIKE a folded pattern just when the given text is ILIKE that pattern. */
  public static String foldCase(String text) {
    StringBuilder folded = new StringBuilder(text.length());
    text.codePoints().forEach(character -> folded.appendCodePoint(fold(character)));
    return folded.toString();
  }

  private static int fold(int character) {
    return Character.toLowerCase(Character.toUpperCase(character));
  }

  /** Returns the escape character, if each use of it in the pattern escapes something. */
  private static int checked(String escape, String pattern) {
    if (TextFunctions.length(escape) != 1) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT, "Invalid escape character '" + escape + "'");
    }
    for (int at = pattern.indexOf(escape); at >= 0; ) {
      int after = at + escape.length();
      int length = pattern.startsWith(escape, after) ? escape.length() : 1;
      if (!pattern.startsWith(escape, after)
          && !pattern.startsWith("%", after)
          && !pattern.startsWith("_", after)) {
        throw new SieveException(
            SieveException.Reason.BAD_INPUT, "Invalid escape sequence '" + pattern + "', " + at);
      }
      at = pattern.indexOf(escape, after + length);
    }
    return escape.codePointAt(0);
  }
}
