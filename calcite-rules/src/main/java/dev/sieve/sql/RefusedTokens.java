package dev.sieve.sql;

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
 * Respells what Calcite's parser refuses: the names of functions that it reserves and yet does not
 * know, and national text beyond Latin-1.
 *
 * <pre>
 * CORR(y, x)   becomes   "CORR"(y, x)
 * N'日本'      becomes   '日本'
 * </pre>
 */
public final class RefusedTokens {
  private static final Pattern MENTION =
      Pattern.compile("(?i)\\b(CORR|REGR_(SLOPE|INTERCEPT|R2))\\b|\\bN'");
  private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");
  private static final Set<Integer> NAMES =
      Set.of(
          SqlParserImplConstants.CORR,
          SqlParserImplConstants.REGR_SLOPE,
          SqlParserImplConstants.REGR_INTERCEPT,
          SqlParserImplConstants.REGR_R2);

  private RefusedTokens() {}

  /** The text to parse. Only a name that a bracket follows is quoted, and none within a string. */
  public static String respell(String sql, SqlParser.Config config) {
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
        int start = lineStarts[token.beginLine - 1] + token.beginColumn - 1;
        if (token.kind == SqlParserImplConstants.PREFIXED_STRING_LITERAL
            && token.image.charAt(1) == '\''
            && !SieveRexBuilder.LATIN_1.matchesAllOf(token.image)) {
          text.append(sql, copied, start).append(' ');
          copied = start + 1;
        } else if (NAMES.contains(token.kind) && next.kind == SqlParserImplConstants.LPAREN) {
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
