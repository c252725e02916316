package dev.sieve.jdbc.parameters;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ALL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ANY;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ARRAY;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.BETWEEN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.CONCAT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EOF;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EQ;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ESCAPE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FIRST;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FROM;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.GE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.GT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.HOOK;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ILIKE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LBRACKET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LIKE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LIMIT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.MINUS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NE2;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NEXT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.OFFSET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.PLUS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RBRACKET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RLIKE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ROW;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.SELECT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.SET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.SLASH;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.SOME;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.STAR;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.TO;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.UNNEST;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.VALUES;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.WHERE;

import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.Token;
import org.apache.calcite.util.Util;

/**
 * Where a parameter stands in a statement's text.
 *
 * @param offset that of its question mark
 */
record ParameterSite(int offset, Role role) {
  enum Role {
    /** An item of an IN list, which reads any value by itself. */
    ITEM,
    /** Of LIMIT, OFFSET or FETCH. */
    COUNT,
    /** Of LIKE or of {@code ||}, where blanks at its end count. */
    TEXT,
    /** As in {@code x >= ?} or {@code x < ?}, which a value that is rounded up leaves the same. */
    LEAST,
    /** {@code x = ?} in a condition. */
    EQUAL,
    UNEQUAL,
    OTHER
  }

  private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");
  private static final Set<Integer> BEFORE_LISTS = Set.of(IN, ANY, SOME, ALL, UNNEST);
  private static final Set<Integer> IN_LISTS = Set.of(LPAREN, COMMA, ROW, ARRAY);

  /** The sites of a statement that has been parsed, in order. */
  static List<ParameterSite> in(String sql, SqlParser.Config syntax) {
    SqlParserImpl lexer = new SqlParserImpl(new StringReader(sql));
    lexer.setTabSize(1);
    lexer.switchTo(SqlAbstractParserImpl.LexicalState.forConfig(syntax));
    int[] lineStarts =
        IntStream.concat(IntStream.of(0), LINE_END.matcher(sql).results().mapToInt(m -> m.end()))
            .toArray();
    List<ParameterSite> sites = new ArrayList<>();
    // For each open bracket, whether it is that of a list or of one of its rows.
    Deque<Boolean> lists = new ArrayDeque<>(List.of(false));
    boolean assigning = false;
    int before = EOF;
    int last = EOF;
    for (Token token = lexer.token_source.getNextToken(); token.kind != EOF; ) {
      Token next = lexer.token_source.getNextToken();
      switch (token.kind) {
        case LPAREN, LBRACKET ->
            lists.push(
                (BEFORE_LISTS.contains(last) && (last != UNNEST || before == FROM || before == IN))
                    || (IN_LISTS.contains(last) && lists.element()));
        case RPAREN, RBRACKET -> lists.poll();
        case SELECT, VALUES -> {
          lists.pop();
          lists.push(false);
        }
        case SET, WHERE -> assigning = token.kind == SET;
        case HOOK -> {
          boolean item = lists.element() && !isOperator(last) && !isOperator(next.kind);
          Role role = item ? Role.ITEM : role(last, next.kind, assigning);
          boolean secondCount =
              last == COMMA && before == HOOK && Util.last(sites).role == Role.COUNT;
          sites.add(
              new ParameterSite(
                  lineStarts[token.beginLine - 1] + token.beginColumn - 1,
                  secondCount ? Role.COUNT : role));
        }
        default -> {}
      }
      before = last;
      last = token.kind;
      token = next;
    }
    return sites;
  }

  private static Role role(int last, int next, boolean assigning) {
    if (last == CONCAT || next == CONCAT) {
      return Role.TEXT;
    }
    return switch (last) {
      case LIMIT, OFFSET, FIRST, NEXT -> Role.COUNT;
      case LIKE, ILIKE, RLIKE, TO, ESCAPE -> Role.TEXT;
      case GE, LT, BETWEEN -> Role.LEAST;
      case EQ -> assigning || isOperator(next) ? Role.OTHER : Role.EQUAL;
      case NE, NE2 -> isOperator(next) ? Role.OTHER : Role.UNEQUAL;
      default -> next == LE || next == GT ? Role.LEAST : Role.OTHER;
    };
  }

  private static boolean isOperator(int kind) {
    return kind == PLUS || kind == MINUS || kind == STAR || kind == SLASH || kind == CONCAT;
  }
}
