package dev.sieve.sweep;

import java.util.List;
import java.util.regex.Pattern;

/**
 * An operand that the sweep can give to a call.
 *
 * @param fits finds the words of an operator's signature that the operand may suit
 * @param column its text over {@link SweptTable}, where {@code #} stands for the table's alias, and
 *     {@code ?} for the N of a column with NULLs
 * @param constant its value in the first row
 */
record SweptArgument(Pattern fits, String column, String constant) {
  private static final String NUMBER = "NUMERIC|NUMBER";
  private static final String INTEGER = NUMBER + "|INT";
  private static final String TEXT = "CHAR|STRING";

  static final List<SweptArgument> ALL =
      List.of(
          of("BOOLEAN", "#.b?", "FALSE"),
          of(INTEGER, "#.h?", "CAST(1 AS SMALLINT)"),
          of(INTEGER, "#.i?", "1"),
          of(INTEGER, "#.j?", "-3"),
          of(INTEGER, "#.l?", "CAST(2 AS BIGINT)"),
          fixed(INTEGER, "2"),
          of(NUMBER + "|DECIMAL", "#.m?", "-2.49"),
          of(NUMBER + "|DECIMAL", "(#.m? / 3)", "(-2.49 / 3)"),
          of(NUMBER + "|REAL", "#.r?", "CAST(1 AS REAL)"),
          of(NUMBER + "|DOUBLE", "#.f?", "0.125E0"),
          of(TEXT, "#.s?", "'abc'"),
          of(TEXT, "#.c?", "'abc'"),
          of(TEXT, "#.digits?", "'12'"),
          of(TEXT + "|JSON", "#.doc?", "'{\"a\":1}'"),
          of(TEXT, "#.iso?", "'2020-02-29'"),
          fixed(TEXT, "'a'"),
          fixed(TEXT, "'[a-b]+'"),
          fixed(TEXT + "|JSON", "'$.a'"),
          fixed(TEXT, "'YYYY-MM-DD'"),
          fixed(TEXT, "'%Y-%m-%d'"),
          fixed(TEXT, "'Asia/Tokyo'"),
          of("BINARY|STRING", "#.x?", "x'6130'"),
          of("DATE", "#.d?", "DATE '2020-02-29'"),
          of("TIME\\b", "#.tm?", "TIME '00:00:00'"),
          of("TIMESTAMP|DATETIME", "#.p?", "TIMESTAMP '2020-02-29 00:00:00.000'"),
          of("INTERVAL", "(#.i? * INTERVAL '5' HOUR)", "INTERVAL '5' HOUR"),
          fixed("INTERVAL", "INTERVAL '1' MONTH"),
          of("INTERVAL|_ADD|_SUB", "INTERVAL #.i? DAY", "INTERVAL 1 DAY"),
          fixed("INTERVAL|UNIT", "MONTH"),
          fixed("INTERVAL|UNIT", "HOUR"),
          of("ARRAY|COLLECTION", "ARRAY[#.i?, 2, #.j]", "ARRAY[1, 2, -3]"),
          of("ARRAY|COLLECTION", "ARRAY[#.s?, #.digits]", "ARRAY['abc', '12 ']"),
          of("ARRAY|COLLECTION|ELEMENT", "ARRAY[#.l?]", "ARRAY[CAST(2 AS BIGINT)]"),
          of("MULTISET|COLLECTION", "MULTISET[#.i?, 2]", "MULTISET[1, 2]"),
          of("MAP", "MAP['a', #.i?, 'b', #.j]", "MAP['a', 1, 'b', -3]"),
          of(
              "PERIOD|DT",
              "PERIOD (#.d?, DATE '2021-01-01')",
              "PERIOD (DATE '2020-02-29', DATE '2021-01-01')"),
          fixed("FUNCTION", "e -> e > 1"));

  /** The same, settled on its columns with NULLs or on those without. */
  SweptArgument withNulls(boolean nulls) {
    return new SweptArgument(fits, column.replace("?", nulls ? "n" : ""), constant);
  }

  private static SweptArgument of(String fits, String column, String constant) {
    return new SweptArgument(Pattern.compile(fits), column, constant);
  }

  private static SweptArgument fixed(String fits, String text) {
    return of(fits, text, text);
  }
}
