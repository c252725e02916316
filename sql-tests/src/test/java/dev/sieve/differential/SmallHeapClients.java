package dev.sieve.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.runtime.memory.HeapBudget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * What {@link SmallHeapTest} runs in a JVM of its own. The arguments are the folder of the {@link
 * LongTexts}, the first seed and the number of statements.
 */
final class SmallHeapClients {
  private static final int CLIENTS = 3;

  /** Of this many statements, one is a {@link HeavyStatement}. */
  private static final int HEAVY_SHARE = 25;

  /** So are the first seeds, for a short run. */
  private static final int FIRST_HEAVY = 6;

  /** Only what cannot spill may be refused, and few statements have that. */
  private static final int MOST_REFUSED_PERCENT = 5;

  /** Every string of a random statement starts with this, and is made longer by a prefix. */
  private static final String KEY = "key ";

  private static final int DIGITS = 7;

  private static final Pattern VIEW = Pattern.compile("(?i)\\bv\\.t\\d");

  private final Path folder;
  private final AtomicInteger refused = new AtomicInteger();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();

  /**
   * A statement and its tables.
   *
   * @param prefix what is cut from each string of the answer
   * @param check says what is wrong with an answer, if anything
   */
  private record Case(
      String sql,
      Map<String, Table> tables,
      String prefix,
      Function<List<String>, @Nullable String> check) {}

  /** Calcite's own types cut a VARCHAR at 65,536 characters. */
  public static final class LongVarchars extends RelDataTypeSystemImpl {
    @Override
    public int getMaxPrecision(SqlTypeName type) {
      return type == SqlTypeName.VARCHAR ? 1 << 30 : super.getMaxPrecision(type);
    }
  }

  private SmallHeapClients(Path folder) {
    this.folder = folder;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    SmallHeapClients clients = new SmallHeapClients(Path.of(args[0]));
    long count = Long.parseLong(args[2]);
    AtomicLong next = new AtomicLong(Long.parseLong(args[1]));
    long end = next.get() + count;
    Runnable client =
        () -> {
          for (long seed; (seed = next.getAndIncrement()) < end; ) {
            clients.check(seed);
            if (seed % 250 == 249) {
              System.out.println("seed " + seed + " is done");
            }
          }
        };
    List<Thread> threads = Stream.generate(() -> new Thread(client)).limit(CLIENTS).toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    System.out.println(
        count
            + " statements, "
            + clients.refused
            + " refused, "
            + clients.failures.size()
            + " failed");
    assertEquals(0, clients.failures.size());
    assertTrue(100L * clients.refused.get() <= MOST_REFUSED_PERCENT * count);
    assertEverythingIsBack();
  }

  private static void assertEverythingIsBack() throws IOException, InterruptedException {
    assertEquals(0, HeapBudget.used());
    Path descriptors = Path.of("/proc/self/fd");
    if (Files.isDirectory(descriptors)) {
      try (Stream<Path> open = Files.list(descriptors)) {
        assertEquals(List.of(), open.filter(SmallHeapClients::isSpillFile).toList());
      }
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith("sieve-worker")) {
        thread.join(30_000);
        assertEquals(Thread.State.TERMINATED, thread.getState());
      }
    }
  }

  private static boolean isSpillFile(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString().contains(".spill");
    } catch (IOException closed) {
      return false;
    }
  }

  private void check(long seed) {
    Dice dice = new Dice(seed);
    String settings =
        "fun=calcite,mysql;typeSystem=%s;sieve.threads=%s;sieve.memoryLimit=%s"
            .formatted(
                LongVarchars.class.getName(),
                dice.pick("1", "2", "3", "4", "8", "16", "auto"),
                dice.pick("auto", "auto", "16m", "2m"));
    Case next = seed < FIRST_HEAVY || seed % HEAVY_SHARE == 0 ? heavy(dice) : random(dice);
    String failure;
    try {
      failure = next.check.apply(run(settings, next));
    } catch (SQLException | RuntimeException | AssertionError e) {
      Throwable cause = Throwables.getRootCause(e);
      if (e instanceof SQLException own
          && "53200".equals(own.getSQLState())
          && !(cause instanceof OutOfMemoryError)) {
        System.out.printf(
            "seed %d with %s is refused by %s: %s%n", seed, settings, asker(cause), next.sql);
        refused.incrementAndGet();
        return;
      }
      failure = next.sql + "\n" + Throwables.getStackTraceAsString(cause);
    }
    if (failure != null) {
      System.out.printf("seed %d with %s fails: %s%n", seed, settings, failure);
      failures.add(failure);
    }
  }

  private static List<String> asker(Throwable refusal) {
    return Stream.of(refusal.getStackTrace())
        .filter(frame -> !frame.getClassName().contains(".memory."))
        .limit(4)
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .toList();
  }

  private Case heavy(Dice dice) {
    LongTexts texts = dice.pick(List.of(LongTexts.values()));
    HeavyStatement statement = HeavyStatement.of(dice, texts);
    return new Case(
        statement.sql() + " -- " + texts,
        Map.of("A", texts.open(folder, dice), "B", texts.open(folder, dice)),
        "",
        rows -> rows.equals(List.of(statement.answer())) ? null : statement + " gives " + rows);
  }

  private static Case random(Dice dice) {
    List<SmallTable> small = SmallTable.generate(dice, ValueType.VARCHAR);
    // The literals in a view's text would stay short.
    Query query =
        Stream.generate(() -> new Statements(dice, small, Statements.Dialect.SIEVE).statement())
            .filter(next -> !VIEW.matcher(next.sql()).find())
            .findFirst()
            .orElseThrow();
    String prefix = "x".repeat(1 << (dice.percent(5) ? 16 + dice.below(5) : dice.below(16)));
    boolean arrow = prefix.length() < 1 << 16 && dice.percent(50);
    Trial trial = new Trial(Storage.HEAP, small, query.sql(), expected(query));
    return new Case(
        lengthened(query.sql(), prefix.length()),
        small.stream()
            .collect(Collectors.toMap(SmallTable::name, table -> lengthened(table, prefix, arrow))),
        prefix,
        rows -> trial.check(() -> rows));
  }

  private static String expected(Query query) {
    Stream<String> rows = query.rows(Row.EMPTY).stream().map(Object::toString);
    return (query.sql().endsWith(Query.IN_ORDER) ? rows : rows.sorted()).toList().toString();
  }

  /** The prefix is no constant, since a plan that held it many times would not fit itself. */
  private static String lengthened(String sql, int length) {
    String prefix = "REPEAT('x', " + length + " + 0 * CHAR_LENGTH(CURRENT_USER))";
    return sql.replaceAll("'" + KEY + "\\d*'", "(" + prefix + " || $0)")
        .replace(" FROM " + (KEY.length() + 1) + ")", " FROM " + (length + KEY.length() + 1) + ")")
        .replace(ValueType.VARCHAR.sql(), "VARCHAR(" + (length + KEY.length() + DIGITS) + ")");
  }

  /** Equal values are one string, so that the tables leave most of the heap to the queries. */
  private static Table lengthened(SmallTable table, String prefix, boolean arrow) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (@Nullable Object[] row : table.toHeap().rows()) {
      @Nullable Object[] longer = new Object[row.length];
      Arrays.setAll(longer, c -> row[c] == null ? null : (prefix + row[c]).intern());
      rows.add(longer);
    }
    HeapTable heap =
        HeapTable.of("ID VARCHAR, A VARCHAR NULL, B VARCHAR NULL, C VARCHAR, D VARCHAR NULL", rows);
    return arrow ? ArrowTables.DEFAULT.withBatchRows(2).inMemory(heap) : heap;
  }

  /** The rows, with {@code |} between columns, and without the prefix of their strings. */
  private static List<String> run(String settings, Case next) throws SQLException {
    String prefix = next.prefix;
    try (Connection connection = DriverManager.getConnection("jdbc:sieve:" + settings);
        Statement statement = connection.createStatement()) {
      SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
      next.tables.forEach(root::add);
      HostObjects.addTo(root, List.of());
      List<String> rows = new ArrayList<>();
      ResultSet results = statement.executeQuery(next.sql);
      while (results.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int c = 1; c <= results.getMetaData().getColumnCount(); c++) {
          String value = String.valueOf(results.getString(c));
          row.add(value.startsWith(prefix) ? value.substring(prefix.length()) : value);
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }
}
