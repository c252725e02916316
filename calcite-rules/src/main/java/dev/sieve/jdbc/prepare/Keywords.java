package dev.sieve.jdbc.prepare;

import java.util.regex.Pattern;

/** Tells statements apart by their first words, before any parser has seen them. */
final class Keywords {
  /** White space or a comment. */
  private static final String GAP = "(?:\\s|(?:--|//)[^\\r\\n]*+|/\\*(?>.*?\\*/))";

  /** Each word is a group. */
  static final Pattern EXPLAIN_ANALYZE = compile(GAP + "*+(EXPLAIN)" + GAP + "++(ANALYZE)\\b");

  static final Pattern QUERY = compile("(?:" + GAP + "|\\()*+(?:SELECT|WITH|VALUES|TABLE)\\b");

  private Keywords() {}

  private static Pattern compile(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }
}
