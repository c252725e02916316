package dev.sieve.cli.answer;

import static dev.sieve.cli.answer.Verdict.Kind.AGREE;
import static dev.sieve.cli.answer.Verdict.Kind.DIFFER;
import static dev.sieve.cli.answer.Verdict.Kind.UNCHECKED;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AnswerCheckTest {
  private static final Ordering NONE = Ordering.of(List.of(), 2);
  private static final Ordering BY_FIRST = Ordering.of(List.of(0), 2);
  private static final Ordering BY_HIDDEN = Ordering.of(List.of(2), 2);

  @Test
  void comparesMultisets() {
    assertEquals(AGREE, check(NONE, "1a 2b 2b", "2b 1a 2b").kind());
    assertEquals(
        Verdict.differ("other rows; Sieve has an extra ('1', 'a'); stock has an extra ('2', 'b')"),
        check(NONE, "1a 2b 2b", "1a 1a 2b"));
    assertEquals(
        Verdict.differ("1 rows on Sieve, 2 on stock; stock has an extra ('1', 'a')"),
        check(NONE, "1a 1a", "1a"));
  }

  @Test
  void onlyTiesMayChangePlaces() {
    assertEquals(AGREE, check(BY_FIRST, "1a 1b 2c", "1b 1a 2c").kind());
    assertEquals(DIFFER, check(BY_FIRST, "1a 1b 2c", "1a 2c 1b").kind());
  }

  @Test
  void anotherOrderUnderAHiddenKeyIsUnchecked() {
    assertEquals(AGREE, check(BY_HIDDEN, "1a 2b", "1a 2b").kind());
    assertEquals(UNCHECKED, check(BY_HIDDEN, "1a 2b", "2b 1a").kind());
    assertEquals(DIFFER, check(Ordering.of(List.of(0, 2), 2), "1a 2b", "2b 1a").kind());
  }

  @Test
  void limitMayKeepAnyOfTheRowsThatTie() {
    Optional<Answer> all = Optional.of(answer("1a 2b 2c 3d"));
    assertEquals(AGREE, checkCut(BY_FIRST, "1a 2c", all));
    assertEquals(AGREE, checkCut(NONE, "3d 2c", all));
    assertEquals(DIFFER, checkCut(BY_FIRST, "1a 3d", all));
    assertEquals(DIFFER, checkCut(BY_FIRST, "1a 2z", all));
    assertEquals(DIFFER, checkCut(NONE, "1a 1a", all));
    assertEquals(UNCHECKED, checkCut(BY_HIDDEN, "1a 2c", all));
    assertEquals(UNCHECKED, checkCut(BY_FIRST, "1a 2c", Optional.empty()));
  }

  @Test
  void aPartialAnswerNeverAgrees() {
    Answer part = new Answer(answer("1a").rows(), 5);
    assertEquals(UNCHECKED, check(NONE, part, part).kind());
    assertEquals(DIFFER, check(NONE, part, new Answer(part.rows(), 6)).kind());
  }

  @Test
  void onlyFloatingPointHasATolerance() {
    assertEquals(AGREE, checkValue(0.1 + 0.2 + 0.3, 0.3 + 0.2 + 0.1));
    assertEquals(AGREE, checkValue(1f, Math.nextUp(1f)));
    assertEquals(AGREE, checkValue(Double.NaN, Double.NaN));
    assertEquals(DIFFER, checkValue(1.0, 1.0000001));
    assertEquals(DIFFER, checkValue(1e-20, 2e-20));
    assertEquals(DIFFER, checkValue(Double.POSITIVE_INFINITY, 1.0));
    assertEquals(DIFFER, checkValue(0.0, null));
  }

  @Test
  void pairsRowsWhoseSumsSortDifferently() {
    double up = Math.nextUp(1.0);
    Answer stock = new Answer(List.of(row(1.0, 5.0), row(up, 7.0)), 2);
    Answer sieve = new Answer(List.of(row(up, 5.0), row(1.0, 7.0)), 2);
    assertEquals(AGREE, check(NONE, stock, sieve).kind());
  }

  @Test
  void readsValuesExactly() throws SQLException {
    assertEquals(DIFFER, checkSql("CAST(NULL AS VARCHAR)", "'NULL'"));
    assertEquals(DIFFER, checkSql("ARRAY[CAST(NULL AS VARCHAR)]", "ARRAY['null']"));
    assertEquals(DIFFER, checkSql("9007199254740993", "9007199254740992"));
    assertEquals(DIFFER, checkSql("1.000000000001", "1.000000000002"));
    assertEquals(DIFFER, checkSql("X'FE'", "X'FF'"));
    assertEquals(AGREE, checkSql("X'FE'", "X'FE'"));
    assertEquals(AGREE, checkSql("ARRAY[1, 2]", "ARRAY[1, 2]"));
    assertEquals(AGREE, checkSql("10.00", "10"));
  }

  private static Verdict.Kind checkSql(String stock, String sieve) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:calcite:");
        Statement statement = connection.createStatement()) {
      Answer expected = Answer.read(statement.executeQuery("SELECT " + stock));
      return check(NONE, expected, Answer.read(statement.executeQuery("SELECT " + sieve))).kind();
    }
  }

  private static Verdict.Kind checkValue(Object stock, Object sieve) {
    return check(NONE, new Answer(List.of(row(stock)), 1), new Answer(List.of(row(sieve)), 1))
        .kind();
  }

  private static Verdict.Kind checkCut(Ordering ordering, String sieve, Optional<Answer> all) {
    return new AnswerCheck("stock", answer("1a 2b"), ordering, () -> all)
        .check(answer(sieve))
        .kind();
  }

  private static Verdict check(Ordering ordering, String stock, String sieve) {
    return check(ordering, answer(stock), answer(sieve));
  }

  private static Verdict check(Ordering ordering, Answer stock, Answer sieve) {
    return new AnswerCheck("stock", stock, ordering, null).check(sieve);
  }

  /** Each word is a row, and each of its two characters a value. */
  private static Answer answer(String words) {
    List<Row> rows =
        Stream.of(words.split(" ")).map(w -> row(w.substring(0, 1), w.substring(1))).toList();
    return new Answer(rows, rows.size());
  }

  private static Row row(Object... values) {
    return new Row(Arrays.asList(values));
  }
}
