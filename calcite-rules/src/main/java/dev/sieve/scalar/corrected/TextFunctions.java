package dev.sieve.scalar.corrected;

import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import java.util.function.UnaryOperator;
import org.apache.calcite.runtime.SqlFunctions;

/**
 * Functions that count characters. Calcite's count UTF-16 units, of which an emoji has two. These
 * call Calcite's on text in which each such character is one unit.
 */
public final class TextFunctions {
  private TextFunctions() {}

  public static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  public static String substring(String text, Number start) {
    return narrowed(text, narrow -> SqlFunctions.substring(narrow, integer(start)));
  }

  public static String substring(String text, Number start, Number length) {
    // Calcite's methods for longs fail on a start that is far to the left.
    long from = Math.max(start.longValue(), 1);
    long end = LongMath.saturatedAdd(start.longValue(), length.longValue());
    int count = length.longValue() < 0 ? -1 : integer(Math.max(end, from) - from);
    return narrowed(text, narrow -> SqlFunctions.substring(narrow, integer(from), count));
  }

  public static String left(String text, Number length) {
    return narrowed(text, narrow -> SqlFunctions.left(narrow, integer(length)));
  }

  public static String right(String text, Number length) {
    return narrowed(text, narrow -> SqlFunctions.right(narrow, integer(length)));
  }

  /** A cast to VARCHAR. */
  public static String truncate(String text, Number length) {
    return narrowed(text, narrow -> SqlFunctions.truncate(narrow, integer(length)));
  }

  /** A cast to CHAR. */
  public static String truncateOrPad(String text, Number length) {
    return narrowed(text, narrow -> SqlFunctions.truncateOrPad(narrow, integer(length)));
  }

  public static int position(String sought, String text) {
    int at = text.indexOf(sought);
    return at < 0 ? 0 : text.codePointCount(0, at) + 1;
  }

  public static int position(String sought, String text, Number from) {
    NarrowText narrow = new NarrowText(sought, text);
    return SqlFunctions.position(narrow.of(sought), narrow.of(text), integer(from));
  }

  public static int position(String sought, String text, Number from, Number occurrence) {
    NarrowText narrow = new NarrowText(sought, text);
    return SqlFunctions.position(
        narrow.of(sought), narrow.of(text), integer(from), integer(occurrence));
  }

  public static String overlay(String text, String part, Number start) {
    return overlay(text, part, start, length(part));
  }

  /** As SQL defines it, by two substrings, which may reach past the end. */
  public static String overlay(String text, String part, Number start, Number length) {
    return substring(text, 1, start.longValue() - 1)
        + part
        + substring(text, start.longValue() + length.longValue());
  }

  public static String lpad(String text, Number length) {
    return lpad(text, length, " ");
  }

  public static String lpad(String text, Number length, String pad) {
    NarrowText narrow = new NarrowText(text, pad);
    return narrow.widen(SqlFunctions.lpad(narrow.of(text), integer(length), narrow.of(pad)));
  }

  public static String rpad(String text, Number length) {
    return rpad(text, length, " ");
  }

  public static String rpad(String text, Number length, String pad) {
    NarrowText narrow = new NarrowText(text, pad);
    return narrow.widen(SqlFunctions.rpad(narrow.of(text), integer(length), narrow.of(pad)));
  }

  public static String translate(String text, String from, String to) {
    NarrowText narrow = new NarrowText(text, from, to);
    return narrow.widen(SqlFunctions.translate3(narrow.of(text), narrow.of(from), narrow.of(to)));
  }

  /** TRIM of something other than a blank. */
  public static String trim(Boolean left, Boolean right, String sought, String text) {
    NarrowText narrow = new NarrowText(sought, text);
    return narrow.widen(SqlFunctions.trim(left, right, narrow.of(sought), narrow.of(text)));
  }

  /** Gives the line breaks other codes, so that the {@code _} of SIMILAR TO matches them. */
  public static String hideLineBreaks(String text) {
    return SqlFunctions.translate3(
        text, "\n\r\u0085\u2028\u2029", "\uFDD0\uFDD1\uFDD2\uFDD3\uFDD4");
  }

  private static String narrowed(String text, UnaryOperator<String> function) {
    if (length(text) == text.length()) {
      return function.apply(text);
    }
    NarrowText narrow = new NarrowText(text);
    return narrow.widen(function.apply(narrow.of(text)));
  }

  private static int integer(Number number) {
    return Ints.saturatedCast(number.longValue());
  }
}
