package dev.sieve.cli.script;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryReaderTest {
  private static final String TEXT =
      """
      -- it's; a comment
      SELECT 'a;''b--', 1 AS "c;"
      \tFROM t;;
      /* ; ' */ VALUES 'café 🙂' ; VALUES 3 -- none at the end;\
      """;

  private final QueryReader reader = new QueryReader(new Properties());

  @ParameterizedTest
  @CsvSource({"false, LF", "true, LF", "true, CRLF", "false, CR"})
  void readsFilesAsPeopleSaveThem(boolean byteOrderMark, String ends, @TempDir Path folder)
      throws IOException, ScriptException {
    String text = TEXT.replace("\n", ends.replace("CR", "\r").replace("LF", "\n"));
    Path file = Files.writeString(folder.resolve("q.sql"), (byteOrderMark ? "\uFEFF" : "") + text);
    assertEquals(
        List.of(
            new Query(file + ":2", "SELECT 'a;''b--', 1 AS \"c;\"\n\tFROM t", null),
            new Query(file + ":4", "VALUES 'café 🙂'", null),
            new Query(file + ":4", "VALUES 3", null)),
        reader.read(file));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "windows-1252"})
  void namesAnotherEncodingAsTheCause(String encoding, @TempDir Path folder) throws IOException {
    Path file = folder.resolve("q.sql");
    Files.writeString(file, "VALUES 'é'", Charset.forName(encoding));
    assertEquals(
        file + ": the text is not UTF-8. Save the file as UTF-8",
        assertThrows(ScriptException.class, () -> reader.read(file)).getMessage());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "MYSQL      | SELECT `a;b` FROM t",
        "SQL_SERVER | SELECT [a;'b] FROM t",
        "BIG_QUERY  | SELECT 'a\\';b', \"c;\" FROM t"
      })
  void splitsByTheConnectionsLexicalRules(String lex, String sql) throws ScriptException {
    Properties properties = new Properties();
    properties.setProperty("lex", lex);
    List<Query> queries = new QueryReader(properties).parse("f", sql + ";" + sql);
    assertEquals(List.of(sql, sql), queries.stream().map(Query::sql).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "INSERT INTO t VALUES (1)                | is INSERT",
        "/* SELECT */ update t SET a = 1         | is UPDATE",
        "DELETE FROM t                           | is DELETE",
        "MERGE INTO t USING u ON a = b WHEN MATCHED THEN UPDATE SET a = 1 | is MERGE",
        "CALL p(1)                               | is PROCEDURE_CALL",
        "EXPLAIN PLAN FOR DELETE FROM t          | is EXPLAIN",
        "DROP TABLE t                            | does not parse",
        "WITH u AS (VALUES 1) DELETE FROM t      | does not parse",
        "SELECT (SELECT NEXT VALUE FOR s) FROM t | would advance a sequence",
        "SELECT a FROM t WHERE a IN (1, ?)       | has a parameter",
        "  SELECT a FROM t t t                   | at line 2, column 19",
        "SELECT 'a                               | does not parse",
      })
  void refusesAllButQueries(String sql, String reason) {
    String message =
        assertThrows(ScriptException.class, () -> reader.parse("f", "VALUES 1;\n" + sql))
            .getMessage();
    assertTrue(message.startsWith("f:2: ") && message.contains(reason), message);
  }

  @ParameterizedTest
  @CsvSource({"'-- nothing', has no queries", "'VALUES 1; /* open', Lexical error"})
  void refusesAFileWithNoUsableText(String text, String reason) {
    String message =
        assertThrows(ScriptException.class, () -> reader.parse("f", text)).getMessage();
    assertTrue(message.contains(reason), message);
  }

  @Test
  void findsTheOutermostLimit() throws ScriptException {
    String inner = "SELECT * FROM (SELECT a FROM t LIMIT 5) ORDER BY a ";
    assertNull(reader.parse("f", inner).get(0).uncut());
    assertEquals(inner, reader.parse("f", inner + "LIMIT 2 OFFSET 1").get(0).uncut());
    assertEquals(inner, reader.parse("f", inner + "FETCH FIRST 2 ROWS ONLY").get(0).uncut());
  }
}
