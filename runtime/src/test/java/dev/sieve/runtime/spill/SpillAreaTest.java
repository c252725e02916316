package dev.sieve.runtime.spill;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.SpillSettings;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.store.ColumnStore;
import dev.sieve.runtime.vector.ArrayRowColumn;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.ByteString;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows on their way to disk and back, and disks that fail. */
class SpillAreaTest {
  private static final SpilledColumns ONE = new SpilledColumns(List.of(0), List.of("PAYLOAD"));

  @TempDir Path folder;
  private final MemoryBudget memory = new MemoryBudget(Settings.FOLLOW_HEAP, true);

  static Stream<Named<IntFunction<Object>>> values() {
    return Stream.of(
        Named.of("integers", i -> i - 50),
        Named.of("bigints", i -> Long.MIN_VALUE + i),
        Named.of("doubles", i -> i == 3 ? Double.NaN : -0.0 * i),
        Named.of("reals", i -> i / 3f),
        Named.of("booleans", i -> i % 2 == 0),
        Named.of("decimals", i -> BigDecimal.valueOf(i, 2)),
        Named.of("decimals of mixed scale", i -> BigDecimal.valueOf(i, i / 1500)),
        Named.of("wide decimals", i -> BigDecimal.TEN.pow(i / 100).negate()),
        Named.of(
            "strings", i -> i == 9 ? "\ud800" : i == 10 ? "x".repeat(70_000) : "é".repeat(i % 40)),
        Named.of("binaries", i -> new ByteString(new byte[i % 5])),
        Named.of("lists", i -> Arrays.asList(i, null, List.of("a", (short) i))),
        Named.of("maps", i -> Map.of("k", (byte) i)),
        Named.of("others", i -> i % 2 == 0 ? new UUID(i, i) : new java.sql.Timestamp(i)));
  }

  @ParameterizedTest
  @MethodSource("values")
  void everyValueComesBackAsItWas(IntFunction<Object> value) {
    Object[] all =
        IntStream.range(0, 3000).mapToObj(i -> i % 7 == 0 ? null : value.apply(i)).toArray();
    for (ValueType type : List.of(ValueType.OBJECT, typeOf(value.apply(1)))) {
      ColumnStore store = ColumnStore.of(type);
      try (SpillArea area = area(SpillSettings.FOLLOW_DISK)) {
        SpillRun run = area.newRuns(3, ONE, bytes -> {}).get(1);
        for (int from = 0, size = 1; from < all.length; from += size, size = size * 3 % 1000 + 1) {
          int[] rows = IntStream.range(from, Math.min(all.length, from + size)).toArray();
          store.append(new ValueColumn(all), rows, rows.length);
          run.add(new Batch(new Column[] {store}, rows, rows.length));
        }
        assertEquals(Arrays.asList(all), read(run));
        assertEquals(Arrays.asList(all), read(run));
        run.close();
      }
      assertEquals(0, memory.used());
    }
  }

  /** A host's own class of list. */
  static final class Tags extends ArrayList<String> {
    private static final long serialVersionUID = 1L;
  }

  @Test
  void aValueComesBackAsItsClass() {
    List<Object> unserializable =
        new AbstractList<>() {
          @Override
          public Object get(int index) {
            return index;
          }

          @Override
          public int size() {
            return 2;
          }
        };
    try (SpillArea area = area(SpillSettings.FOLLOW_DISK)) {
      for (Object value :
          List.of(
              new Tags(),
              new ArrayList<>(),
              new TreeMap<>(),
              new LinkedHashMap<>(),
              new byte[3],
              unserializable)) {
        assertEquals(
            value.getClass(), requireNonNull(read(written(area, value)).get(0)).getClass());
      }
    }
    assertEquals(0, memory.used());
  }

  @Test
  void anObjectThatTheHostHoldsComesBackItself() {
    Object own = new Object();
    try (SpillArea area = area(SpillSettings.FOLLOW_DISK)) {
      SpillRun run = area.newRuns(1, ONE, bytes -> {}).get(0);
      run.add(
          new Batch(
              new Column[] {new ArrayRowColumn(new Object[] {new Object[] {own}}, 0, true)}, 1));
      assertEquals(List.of(own), read(run));
    }
  }

  @Test
  void noFileHasANameEvenWhileItIsInUse() throws IOException {
    Assumptions.assumeTrue(folder.getFileSystem().supportedFileAttributeViews().contains("posix"));
    try (SpillArea area = area(SpillSettings.FOLLOW_DISK)) {
      SpillRun run = written(area, "secret");
      try (Stream<Path> files = Files.list(folder)) {
        assertEquals(List.of(), files.toList());
      }
      assertEquals(List.of("secret"), read(run));
    }
  }

  @Test
  void theLimitCountsOnlyWhatIsStillOnDisk() {
    try (SpillArea area = area(1500)) {
      written(area, "x".repeat(1000)).close();
      written(area, "y".repeat(1000));
      SieveException e = assertThrows(SieveException.class, () -> written(area, "z".repeat(1000)));
      assertEquals(SieveException.Reason.DISK_FULL, e.reason());
      assertTrue(
          e.getMessage().contains("sieve.spillLimit (1500 bytes) in " + folder), e.getMessage());
    }
  }

  @Test
  void aValueThatCannotBeWrittenNamesItsColumn() {
    try (SpillArea area = area(SpillSettings.FOLLOW_DISK)) {
      SieveException e =
          assertThrows(SieveException.class, () -> written(area, List.of(new Object())));
      assertTrue(e.getMessage().contains("column PAYLOAD"), e.getMessage());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"write", "read", "truncated"})
  void aFailingDiskNamesTheFolderAndLeavesNothingOpen(String fault) throws IOException {
    List<FileChannel> opened = new ArrayList<>();
    SpillArea.Opener opener =
        directory -> {
          opened.add(SpillArea.openPrivate(directory));
          if (fault.equals("write")) {
            opened.get(0).close();
          }
          return opened.get(0);
        };
    try (SpillArea area = new SpillArea(settings(SpillSettings.FOLLOW_DISK), memory, opener)) {
      SieveException e =
          assertThrows(
              SieveException.class,
              () -> {
                SpillRun run = written(area, "row");
                if (fault.equals("read")) {
                  opened.get(0).close();
                } else {
                  opened.get(0).truncate(2);
                }
                read(run);
              });
      assertEquals(SieveException.Reason.DISK_FAILED, e.reason());
      assertTrue(
          e.getMessage()
              .contains((fault.equals("write") ? "write" : "read") + " a spill file in " + folder),
          e.getMessage());
    }
    assertFalse(opened.get(0).isOpen());
    assertEquals(0, memory.used());
  }

  private static ValueType typeOf(Object value) {
    return Map.of(
            Integer.class,
            ValueType.INT,
            Long.class,
            ValueType.LONG,
            Double.class,
            ValueType.DOUBLE,
            Float.class,
            ValueType.FLOAT,
            Boolean.class,
            ValueType.BOOLEAN,
            BigDecimal.class,
            ValueType.DECIMAL,
            String.class,
            ValueType.TEXT,
            ByteString.class,
            ValueType.BINARY)
        .getOrDefault(value.getClass(), ValueType.OBJECT);
  }

  private Settings settings(long limit) {
    return new Settings(
        1024, 1, Settings.FOLLOW_HEAP, PrefilterSettings.DEFAULT, new SpillSettings(folder, limit));
  }

  private SpillArea area(long limit) {
    return new SpillArea(settings(limit), memory);
  }

  private static SpillRun written(SpillArea area, Object value) {
    SpillRun run = area.newRuns(1, ONE, bytes -> {}).get(0);
    run.add(new Batch(new Column[] {new ValueColumn(new Object[] {value})}, 1));
    run.flush();
    return run;
  }

  private static List<Object> read(SpillRun run) {
    List<Object> values = new ArrayList<>();
    BatchStream batches = run.read();
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      for (int i = 0; i < batch.size(); i++) {
        values.add(batch.column(0).get(batch.rows()[i]));
      }
    }
    return values;
  }
}
