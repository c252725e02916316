package dev.sieve.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.io.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query, the tables that it runs on, and its rows as text: sorted, unless it orders them. */
record Trial(Storage storage, List<SmallTable> tables, String sql, String expected) {
  private static final List<ValueType> TYPES =
      Stream.concat(
              Collections.nCopies(3, ValueType.INTEGER).stream(), Stream.of(ValueType.values()))
          .toList();

  /** Generates a trial on one of the storages. */
  static Trial of(long seed, List<Storage> storages, Statements.Dialect dialect) {
    Dice dice = new Dice(seed);
    Storage storage = storages.get((int) (seed % storages.size()));
    List<SmallTable> tables =
        SmallTable.generate(dice, dice.pick(TYPES)).stream()
            .map(table -> storage == Storage.ALL_SORTED ? table.withSortedColumns() : table)
            .toList();
    Query query = new Statements(dice, tables, dialect).statement();
    return new Trial(storage, tables, query.sql(), text(query.sql(), query.rows(Row.EMPTY)));
  }

  /** Reads a file of paragraphs, each as {@link #toString} writes it. */
  static List<Trial> read(String name) throws IOException {
    List<Trial> trials = new ArrayList<>();
    String text = Resources.toString(Resources.getResource("differential/" + name), UTF_8);
    for (String paragraph : Splitter.on("\n\n").split(text.strip())) {
      List<String> lines = paragraph.lines().toList();
      List<String> head = Splitter.on(' ').splitToList(lines.get(0));
      int last = lines.size() - 1;
      List<SmallTable> tables =
          lines.subList(1, last - 1).stream()
              .map(line -> SmallTable.parse(line, ValueType.valueOf(head.get(1))))
              .toList();
      trials.add(
          new Trial(Storage.valueOf(head.get(0)), tables, lines.get(last - 1), lines.get(last)));
    }
    return trials;
  }

  /** Runs the query on a connection, and returns what went wrong, if anything. */
  @Nullable String check() {
    return check(() -> storage.run(sql, tables));
  }

  /**
   * Returns what went wrong, if anything.
   *
   * @param run gives the query's rows, with {@code |} between columns
   */
  @Nullable String check(Callable<List<String>> run) {
    String actual;
    try {
      actual = text(sql, run.call().stream().map(this::numbers).toList());
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      actual = Throwables.getStackTraceAsString(Throwables.getRootCause(e));
    }
    return actual.equals(expected) ? null : this + "\nbut got " + actual;
  }

  private List<@Nullable Integer> numbers(String row) {
    List<@Nullable Integer> numbers = new ArrayList<>();
    for (String value : Splitter.on('|').split(row)) {
      numbers.add(
          switch (value) {
            case "null" -> null;
            case "true", "false" -> Logic.of(value.equals("true"));
            default -> Integer.valueOf(tables.get(0).type().parse(value));
          });
    }
    return numbers;
  }

  private static String text(String sql, List<List<@Nullable Integer>> rows) {
    Stream<String> lines = rows.stream().map(Object::toString);
    return (sql.endsWith(Query.IN_ORDER) ? lines : lines.sorted()).toList().toString();
  }

  @Override
  public String toString() {
    return String.join(
        "\n", storage + " " + tables.get(0).type(), Joiner.on('\n').join(tables), sql, expected);
  }
}
