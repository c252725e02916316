package dev.sieve.cli.script;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionConfigImpl;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserImplFactory;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.TokenMgrError;

/** Reads queries as a connection with given properties would parse them. It never runs one. */
public final class QueryReader {
  private final SqlParser.Config config;

  public QueryReader(Properties properties) {
    CalciteConnectionConfig connection = new CalciteConnectionConfigImpl(properties);
    SqlParserImplFactory parser = connection.parserFactory(SqlParserImplFactory.class, null);
    this.config =
        SqlParser.config()
            .withQuotedCasing(connection.quotedCasing())
            .withUnquotedCasing(connection.unquotedCasing())
            .withQuoting(connection.quoting())
            .withConformance(connection.conformance())
            .withCaseSensitive(connection.caseSensitive())
            .withParserFactory(parser == null ? SqlParserImpl.FACTORY : parser);
  }

  /** Reads a UTF-8 file, and names each query after the file and its first line. */
  public List<Query> read(Path file) throws ScriptException {
    String text;
    try {
      text = Files.readString(file);
    } catch (NoSuchFileException e) {
      throw new ScriptException(file + ": no such file");
    } catch (CharacterCodingException e) {
      throw notUtf8(file);
    } catch (IOException e) {
      throw new ScriptException(file + ": cannot be read: " + e.getMessage());
    }
    if (text.indexOf('\0') >= 0) {
      throw notUtf8(file);
    }
    return parse(file.toString(), text);
  }

  private static ScriptException notUtf8(Path file) {
    return new ScriptException(file + ": the text is not UTF-8. Save the file as UTF-8");
  }

  /** Parses one or more queries. {@code source} stands for the text in names and messages. */
  public List<Query> parse(String source, String text) throws ScriptException {
    String plain = text.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n") + "\n";
    List<Query> queries = new ArrayList<>();
    try {
      for (Splitter.Piece piece : Splitter.split(plain, config)) {
        String name = source + ":" + piece.line();
        requireQuery(name, piece);
        queries.add(new Query(name, piece.sql(), piece.uncut()));
      }
    } catch (TokenMgrError e) {
      throw new ScriptException(source + ": " + e.getMessage());
    }
    if (queries.isEmpty()) {
      throw new ScriptException(source + ": the file has no queries");
    }
    return queries;
  }

  private void requireQuery(String name, Splitter.Piece piece) throws ScriptException {
    SqlNode statement;
    try {
      statement = SqlParser.create(piece.sql(), config).parseStmt();
    } catch (SqlParseException e) {
      throw refusal(name, "does not parse as one: " + describe(e, piece));
    }
    if (!statement.isA(SqlKind.QUERY)) {
      throw refusal(name, "is " + statement.getKind());
    }
    Set<SqlKind> kinds = kinds(statement);
    if (kinds.contains(SqlKind.NEXT_VALUE)) {
      throw refusal(name, "would advance a sequence");
    }
    if (kinds.contains(SqlKind.DYNAMIC_PARAM)) {
      throw new ScriptException(name + ": the query has a parameter (?). Write a value there");
    }
  }

  private static ScriptException refusal(String name, String reason) {
    return new ScriptException(name + ": only queries are run, and this statement " + reason);
  }

  /** The parser counts from the start of the statement, but the reader looks in the file. */
  private static String describe(SqlParseException e, Splitter.Piece piece) {
    String cause =
        String.valueOf(e.getMessage()).replaceFirst("(?s)( at line \\d+, column |\n).*", "");
    SqlParserPos at = e.getPos();
    if (at == null) {
      return cause;
    }
    int column = at.getColumnNum() + (at.getLineNum() == 1 ? piece.column() - 1 : 0);
    return cause + " at line " + (piece.line() + at.getLineNum() - 1) + ", column " + column;
  }

  private static Set<SqlKind> kinds(SqlNode statement) {
    Set<SqlKind> kinds = EnumSet.noneOf(SqlKind.class);
    Deque<SqlNode> pending = new ArrayDeque<>(List.of(statement));
    while (!pending.isEmpty()) {
      SqlNode node = pending.pop();
      kinds.add(node.getKind());
      if (node instanceof SqlCall call) {
        call.getOperandList().stream().filter(Objects::nonNull).forEach(pending::push);
      } else if (node instanceof SqlNodeList list) {
        list.stream().filter(Objects::nonNull).forEach(pending::push);
      }
    }
    return kinds;
  }
}
