package dev.sieve.sql;

import com.google.common.base.CharMatcher;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;
import org.apache.calcite.sql.parser.impl.TokenMgrError;
import org.jspecify.annotations.Nullable;

/**
 * Readies the text of a very long statement for Calcite's parser, in one pass over its tokens.
 *
 * <p>A list past the limit is refused before its tree can fill the heap. A long chain of ORs or
 * ANDs gets parentheses, because the parser takes quadratic time and linear stack for a flat one.
 */
public final class StatementText {
  /** The parser is quick on a chain that is shorter than this. */
  private static final int LONG_CHAIN = 256;

  private static final Pattern CONNECTIVE = Pattern.compile("(?i)\\b(or|and)\\b");

  /** Reserved words that are at home inside a term. Any other may end the expression. */
  private static final Set<String> IN_TERMS =
      Set.of(
          "CAST",
          "DATE",
          "FALSE",
          "IN",
          "IS",
          "LIKE",
          "NOT",
          "NULL",
          "TIME",
          "TIMESTAMP",
          "TRUE",
          "UUID");

  /** The words that the bracket of a list follows. */
  private static final Set<Integer> BEFORE_LISTS =
      Set.of(
          SqlParserImplConstants.IN,
          SqlParserImplConstants.ANY,
          SqlParserImplConstants.SOME,
          SqlParserImplConstants.ALL);

  /** What lies between a pair of brackets. */
  private static final class Level {
    final List<Token> ors = new ArrayList<>();
    final List<Token> ands = new ArrayList<>();

    /** The list of which this is the whole or a row, if any. */
    @Nullable Level list;

    long commas;
  }

  private final SqlParserImpl lexer;
  private final ChainBrackets brackets;
  private final Deque<Level> levels = new ArrayDeque<>(List.of(new Level()));

  private StatementText(String sql, SqlParser.Config config) {
    lexer = new SqlParserImpl(new StringReader(sql));
    lexer.setTabSize(1);
    lexer.switchTo(SqlAbstractParserImpl.LexicalState.forConfig(config));
    brackets = new ChainBrackets(sql);
  }

  /** The text to parse, which means the same. Throws if a list is too long. */
  public static String forParser(String sql, SqlParser.Config config) {
    boolean small =
        sql.length() < 8 * LONG_CHAIN
            || (CharMatcher.is(',').countIn(sql) < ListLimit.MAX_VALUES
                && CONNECTIVE.matcher(sql).results().limit(LONG_CHAIN).count() < LONG_CHAIN);
    try {
      return small ? sql : new StatementText(sql, config).scan();
    } catch (TokenMgrError e) {
      // The parser says what is wrong, unless it is one that knows more tokens.
      return sql;
    }
  }

  private String scan() {
    int previous = SqlParserImplConstants.EOF;
    for (Token token = lexer.token_source.getNextToken();
        token.kind != SqlParserImplConstants.EOF;
        token = lexer.token_source.getNextToken()) {
      accept(token, previous);
      previous = token.kind;
    }
    endChains(levels.getFirst());
    return brackets.text();
  }

  private void accept(Token token, int previous) {
    Level level = levels.getFirst();
    switch (token.kind) {
      case SqlParserImplConstants.LPAREN, SqlParserImplConstants.LBRACKET -> open(level, previous);
      case SqlParserImplConstants.RPAREN, SqlParserImplConstants.RBRACKET -> {
        endChains(level);
        if (levels.size() > 1) {
          levels.pop();
        }
      }
      case SqlParserImplConstants.AND -> level.ands.add(token);
      case SqlParserImplConstants.BETWEEN -> endChain(level.ands);
      case SqlParserImplConstants.OR -> {
        endChain(level.ands);
        level.ors.add(token);
      }
      case SqlParserImplConstants.COMMA, SqlParserImplConstants.SEMICOLON -> {
        endChains(level);
        if (level.list != null) {
          ListLimit.check(++level.list.commas + 1);
        }
      }
      case SqlParserImplConstants.SELECT, SqlParserImplConstants.VALUES -> {
        endChains(level);
        level.list = null;
      }
      default -> {
        if (!level.ors.isEmpty() || !level.ands.isEmpty()) {
          endChainsAtKeyword(level, token.image.toUpperCase(Locale.ROOT));
        }
      }
    }
  }

  private void open(Level outer, int previous) {
    Level level = new Level();
    if (BEFORE_LISTS.contains(previous)) {
      level.list = level;
    } else if (previous == SqlParserImplConstants.COMMA
        || previous == SqlParserImplConstants.LPAREN
        || previous == SqlParserImplConstants.ROW
        || previous == SqlParserImplConstants.ARRAY) {
      level.list = outer.list;
    }
    levels.push(level);
  }

  private void endChainsAtKeyword(Level level, String word) {
    SqlAbstractParserImpl.Metadata words = lexer.getMetadata();
    if (words.isReservedWord(word)
        && !IN_TERMS.contains(word)
        && !words.isReservedFunctionName(word)) {
      endChains(level);
    }
  }

  private void endChains(Level level) {
    endChain(level.ands);
    endChain(level.ors);
  }

  private void endChain(List<Token> connectives) {
    if (connectives.size() >= LONG_CHAIN) {
      brackets.group(connectives);
    }
    connectives.clear();
  }
}
