package dev.sieve.cli.script;

import com.google.common.collect.Iterables;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl.LexicalState;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;
import org.jspecify.annotations.Nullable;

/**
 * Cuts SQL text into statements. It uses Calcite's own lexer, so that it knows strings, comments
 * and quoted names exactly as the parser will.
 */
final class Splitter {
  private static final Set<Integer> CUTS =
      Set.of(
          SqlParserImplConstants.LIMIT,
          SqlParserImplConstants.OFFSET,
          SqlParserImplConstants.FETCH);

  /** A statement, and the line and column where it starts, both counted from 1. */
  record Piece(int line, int column, String sql, @Nullable String uncut) {}

  private final String text;
  private final int[] lineStarts;

  private Splitter(String text) {
    this.text = text;
    this.lineStarts =
        IntStream.rangeClosed(0, text.length())
            .filter(i -> i == 0 || text.charAt(i - 1) == '\n')
            .toArray();
  }

  /** Splits text whose lines end in LF. Empty statements are dropped. */
  static List<Piece> split(String text, SqlParser.Config config) {
    SqlParserImpl lexer = new SqlParserImpl(new StringReader(text));
    lexer.setTabSize(1);
    lexer.switchTo(LexicalState.forConfig(config));
    Splitter splitter = new Splitter(text);
    List<Piece> pieces = new ArrayList<>();
    List<Token> tokens = new ArrayList<>();
    Token token;
    do {
      token = lexer.getNextToken();
      if (token.kind != SqlParserImplConstants.SEMICOLON
          && token.kind != SqlParserImplConstants.EOF) {
        tokens.add(token);
      } else if (!tokens.isEmpty()) {
        pieces.add(splitter.piece(tokens));
        tokens.clear();
      }
    } while (token.kind != SqlParserImplConstants.EOF);
    return pieces;
  }

  private Piece piece(List<Token> tokens) {
    Token first = tokens.get(0);
    Token last = Iterables.getLast(tokens);
    Token cut = outermostCut(tokens);
    return new Piece(
        first.beginLine,
        first.beginColumn,
        text.substring(start(first), lineStarts[last.endLine - 1] + last.endColumn),
        cut == null ? null : text.substring(start(first), start(cut)));
  }

  private static @Nullable Token outermostCut(List<Token> tokens) {
    int depth = 0;
    for (Token token : tokens) {
      if (token.kind == SqlParserImplConstants.LPAREN
          || token.kind == SqlParserImplConstants.LBRACKET) {
        depth++;
      } else if (token.kind == SqlParserImplConstants.RPAREN
          || token.kind == SqlParserImplConstants.RBRACKET) {
        depth--;
      } else if (depth == 0 && CUTS.contains(token.kind)) {
        return token;
      }
    }
    return null;
  }

  private int start(Token token) {
    return lineStarts[token.beginLine - 1] + token.beginColumn - 1;
  }
}
