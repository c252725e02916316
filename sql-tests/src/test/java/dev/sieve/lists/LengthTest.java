package dev.sieve.lists;

import static dev.sieve.lists.Db.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.sieve.bench.lists.PrepareTimes;
import dev.sieve.data.HeapTable;
import dev.sieve.sql.StatementText;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lists and chains far longer than stock Calcite can plan. */
class LengthTest {
  private static final HeapTable T = Db.column(SqlTypeName.INTEGER, 0, 1, 2, 3, null);

  private static String chain(int count, String connective, String term) {
    return IntStream.range(0, count)
        .mapToObj(i -> term.replace("@", String.valueOf(2 + 3 * i)))
        .collect(Collectors.joining(connective));
  }

  @Test
  void everyShapePreparesAndGivesItsAnswer() throws SQLException {
    // The benchmark checks each answer.
    assertContains(PrepareTimes.table(2, 5_000), "| Pairs |", "| OR chain |");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      ignoreLeadingAndTrailingWhitespace = false,
      textBlock =
          """
          x = @; or ;2
          (@=x);or;2
          x <> @; and ;0 1 3
          x = @ or id = @ + 0 - 0 and false or id = 4; or ;2 4
          id = @ and x = @; or ;2
          x in (@, -@); or ;2
          """)
  void longChainsBecomeLists(String term, String connective, String expected) throws SQLException {
    String sql =
        "select id from t where " + chain(term.contains("false") ? 100 : 5_000, connective, term);
    try (Db db = Db.sieve().with("T", T)) {
      assertEquals(expected, db.rows(sql));
      assertContains(db.plan(sql), "SieveFilter");
    }
  }

  @Test
  void parametersOfInterleavedChainsKeepTheirTypes() throws SQLException {
    String sql =
        "select id from (select id, x, cast(x as varchar) s from t) where "
            + chain(30, " or ", "x = ? or s = ?");
    try (Db db = Db.sieve().with("T", T);
        PreparedStatement statement = db.connection().prepareStatement(sql)) {
      assertEquals("VARCHAR", statement.getParameterMetaData().getParameterTypeName(2));
      assertEquals(
          "1 3",
          Db.rows(
              statement,
              IntStream.range(0, 60).mapToObj(i -> i % 2 == 0 ? (Object) 1 : "3").toArray()));
    }
  }

  @Test
  void aChainThatNoSetTakesIsStillAChain() throws SQLException {
    try (Db db = Db.sieve().with("A", Db.column(SqlTypeName.ANY, 2, 5L, 3))) {
      assertEquals("0 1", db.rows("select id from a where " + chain(30, " or ", "x = @")));
    }
  }

  /** Chains end at keywords and commas, and connectives in strings and comments are none. */
  @Test
  void parenthesesForTheParserChangeNothing() throws Exception {
    String ors = chain(300, "\r\n\tor ", "a = @ and b between 1 and @ -- or\n");
    String ands = chain(1_200, " AND ", "upper(\"or\") <> 'and @' /* and */");
    String sql =
        "select %1$s, case when %1$s then %1$s else %2$s end or c from t where b between 0 and 9 and %2$s having %1$s"
            .formatted(ors, ands);
    String readied = StatementText.forParser(sql, SqlParser.config());
    assertNotEquals(sql, readied);
    assertEquals(
        flat(SqlParser.create(sql).parseStmt()), flat(SqlParser.create(readied).parseStmt()));
  }

  /** The tree in prefix form, where it makes no difference how the terms of a chain are nested. */
  private static List<String> flat(SqlNode root) {
    List<String> parts = new ArrayList<>();
    flatten(root, SqlKind.OTHER, parts);
    return parts;
  }

  private static void flatten(@Nullable SqlNode node, SqlKind parent, List<String> parts) {
    if (node instanceof SqlNodeList list) {
      list.forEach(item -> flatten(item, SqlKind.OTHER, parts));
    } else if (node instanceof SqlCall call) {
      boolean nested = call.getKind() == parent && (parent == SqlKind.AND || parent == SqlKind.OR);
      parts.addAll(nested ? List.of() : List.of(call.getOperator() + "("));
      for (SqlNode operand : call.getOperandList()) {
        flatten(operand, call.getKind(), parts);
      }
      parts.addAll(nested ? List.of() : List.of(")"));
    } else {
      parts.add(String.valueOf(node));
    }
  }

  @Test
  void aListPastTheLimitIsRefused() throws SQLException {
    try (Db db = Db.sieve().with("T", T)) {
      assertContains(
          db.failure("select id from t where x in (" + "1,".repeat(2_000_000) + "1)"),
          "limit is 2,000,000 values");
      assertContains(
          db.failure(
              "select id from t where (id, x) = any ("
                  + "row(1,1),".repeat(1_000_000)
                  + "row(1,1)) syntax error"),
          "limit is 2,000,000 values");
      assertEquals("1", db.rows("select id from t where x in (1)"));
    }
  }
}
