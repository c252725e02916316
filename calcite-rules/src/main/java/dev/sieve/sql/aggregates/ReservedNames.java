package dev.sieve.sql.aggregates;

import java.io.StringReader;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserUtil;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;
import org.apache.calcite.sql.parser.impl.TokenMgrError;

/**
 * Quotes the names of the functions that Calcite's parser reserves and yet does not know.
 *
 * <pre>
 * CORR(y, x)   becomes   "CORR"(y, x)
 * </pre>
 */
public final class ReservedNames {
  private static final Pattern MENTION =
      Pattern.compile("(?i)\\b(CORR|REGR_(SLOPE|INTERCEPT|R2))\\b");
  private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");
  private static final Set<Integer> NAMES =
      Set.of(
          SqlParserImplConstants.CORR,
          SqlParserImplConstants.REGR_SLOPE,
          SqlParserImplConstants.REGR_INTERCEPT,
          SqlParserImplConstants.REGR_R2);

  private ReservedNames() {}

  /** The text to parse. Only a name that a bracket follows is quoted, and none within a string. */
  public static String quote(String sql, SqlParser.Config config) {
    if (!MENTION.matcher(sql).find()) {
      return sql;
    }
    int[] lineStarts =
        IntStream.concat(
                IntStream.of(0), LINE_END.matcher(sql).results().mapToInt(MatchResult::end))
            .toArray();
    SqlParserImpl lexer = new SqlParserImpl(new StringReader(sql));
    lexer.setTabSize(1);
    lexer.switchTo(SqlAbstractParserImpl.LexicalState.forConfig(config));
    String open = config.quoting().string;
    StringBuilder text = new StringBuilder();
    int copied = 0;
    try {
      Token token = lexer.token_source.getNextToken();
      while (token.kind != SqlParserImplConstants.EOF) {
        Token next = lexer.token_source.getNextToken();
        if (NAMES.contains(token.kind) && next.kind == SqlParserImplConstants.LPAREN) {
          int start = lineStarts[token.beginLine - 1] + token.beginColumn - 1;
          text.append(sql, copied, start)
              .append(open)
              .append(SqlParserUtil.toCase(token.image, config.unquotedCasing()))
              .append(config.quoting() == Quoting.BRACKET ? "]" : open);
          copied = start + token.image.length();
        }
        token = next;
      }
    } catch (TokenMgrError e) {
      // The parser says what is wrong, unless it is one that knows more tokens.
      return sql;
    }
    return text.append(sql, copied, sql.length()).toString();
  }
}
