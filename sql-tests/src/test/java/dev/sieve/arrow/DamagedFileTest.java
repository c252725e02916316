package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static dev.sieve.arrow.TestDatabase.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.primitives.Bytes;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.runtime.SieveException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever a file holds, a query gives rows or an error that names the file. */
class DamagedFileTest {
  private static final HeapTable FACTS = SampleTables.facts(12);
  private static final ArrowTables WRITER = ArrowTables.DEFAULT.withBatchRows(7);

  @TempDir Path directory;
  private int version;

  @ParameterizedTest
  @CsvSource({
    "'', it is empty",
    "'id;name\n1;a', neither an Arrow IPC file",
    "PAR1 and so on PAR1, neither an Arrow IPC file",
    "FEA1 and so on FEA1, Feather version 1",
    "ARROW1, no footer"
  })
  void aForeignFileLeavesTheOthersUsable(String content, String reason) throws Exception {
    Files.writeString(directory.resolve("bad.arrow"), content);
    WRITER.write(FACTS, directory.resolve("good.arrow"));
    try (TestDatabase db = TestDatabase.of(SIEVE, directory)) {
      String message =
          assertThrows(SQLException.class, () -> db.rows("select * from bad")).getMessage();
      assertTrue(message.contains("bad.arrow") && message.contains(reason), message);
      assertEquals(List.of("12"), db.rows("select count(*) from good"));
    }
  }

  /** A stream may end after any whole message, so three of its cuts leave a valid one. */
  @ParameterizedTest
  @CsvSource({"t.arrow, []", "t.arrows, '[0.0, 7.0, 12.0]'"})
  void aFileThatIsCutInsideAMessageIsRefused(String name, String validRowCounts) throws Exception {
    Path file = directory.resolve(name);
    WRITER.write(FACTS, file);
    byte[] whole = Files.readAllBytes(file);
    List<@Nullable Double> rowCounts = new ArrayList<>();
    for (int length = 0; length < whole.length; length += length < whole.length - 20 ? 4 : 1) {
      replace(file, Arrays.copyOf(whole, length));
      try {
        rowCounts.add(ArrowTable.ofFile(file).getStatistic().getRowCount());
      } catch (SieveException refused) {
        assertMentions(refused, name);
      }
    }
    assertEquals(validRowCounts, rowCounts.toString());
  }

  @Test
  void anyCountInAFooterIsCheckedBeforeItIsBelieved() throws Exception {
    Path file = directory.resolve("t.arrow");
    WRITER.write(FACTS, file);
    byte[] whole = Files.readAllBytes(file);
    int end = whole.length - 10;
    int refused = 0;
    for (int at = end - littleEndian(whole).getInt(end); at < end; at += 4) {
      replace(file, littleEndian(whole.clone()).putInt(at, 2_000_000_000).array());
      try {
        ArrowTable.ofFile(file).getStatistic();
      } catch (SieveException e) {
        assertMentions(e, "t.arrow");
        refused += e.getMessage().contains("claims 2000000000 fields") ? 1 : 0;
      }
    }
    assertTrue(refused > 1);
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Test
  void aSecondStreamIsNotSilentlyDropped() throws Exception {
    Path file = directory.resolve("t.arrows");
    WRITER.write(FACTS, file);
    replace(file, Bytes.concat(Files.readAllBytes(file), Files.readAllBytes(file)));
    assertMentions(
        assertThrows(SieveException.class, ArrowTable.ofFile(file)::getStatistic), "more data");
  }

  @ParameterizedTest
  @CsvSource({
    "t.arrow, NO_COMPRESSION, false",
    "t.arrows, NO_COMPRESSION, true",
    "t.arrow, ZSTD, true",
    "t.arrows, LZ4_FRAME, false"
  })
  void damageToARecordBatchIsNamed(String name, CodecType codec, boolean encoded) throws Exception {
    Path file = directory.resolve(name);
    new ArrowTables(7, encoded, codec).write(FACTS, file);
    damage(file, "select * from t where s > 'a' or s is null or big > 0");
  }

  @Test
  void damageToViewsAndLargeOffsetsIsNamed() throws Exception {
    Object[] values = {"short", null, "longer than twelve bytes", ""};
    byte[] bytes =
        RawColumn.file(
            RawColumn.of("v", new ArrowType.Utf8View(), values),
            RawColumn.of("l", new ArrowType.LargeUtf8(), values));
    damage(Files.write(directory.resolve("t.arrow"), bytes), "select * from t where v <= l");
  }

  @Test
  void aColumnIsDecompressedOnlyForRowsThatReachIt() throws Exception {
    Path file = directory.resolve("t.arrow");
    ArrowTables.DEFAULT.withCodec(CodecType.ZSTD).write(SampleTables.facts(1000), file);
    // The last ZSTD frame holds the values of x, the last column.
    byte[] bytes = Files.readAllBytes(file);
    bytes[new String(bytes, StandardCharsets.ISO_8859_1).lastIndexOf("(\u00b5/\u00fd")] = 0;
    replace(file, bytes);
    try (TestDatabase db = TestDatabase.of(SIEVE, directory)) {
      assertEquals(List.of("999"), db.rows("select max(id) from t"));
      assertEquals(List.of(), db.rows("select x from t where id < 0"));
      db.assertFails("select x from t where id < 1", "t.arrow", "\"x\"");
    }
  }

  /** Overwrites a few seeded bytes at a time, and expects a good share of that to be noticed. */
  private void damage(Path file, String sql) throws Exception {
    byte[] whole = Files.readAllBytes(file);
    Random random = new Random(5);
    int rounds = Integer.getInteger("damageRounds", 300);
    int errors = 0;
    try (TestDatabase db = TestDatabase.of(SIEVE, directory);
        PreparedStatement query = db.connection().prepareStatement(sql)) {
      for (int round = 0; round < rounds; round++) {
        byte[] bytes = whole.clone();
        for (int i = 0; i < 2; i++) {
          int[] values = {0, 0x7F, 0x80, 0xFF, random.nextInt()};
          bytes[random.nextInt(bytes.length)] = (byte) values[random.nextInt(values.length)];
        }
        replace(file, bytes);
        try {
          TestDatabase.rows(query);
        } catch (SQLException e) {
          assertMentions(e, file.toString());
          errors++;
        }
      }
    }
    assertTrue(errors > rounds / 5, errors + " errors");
  }

  private void replace(Path file, byte[] bytes) throws Exception {
    Files.delete(file);
    Files.setLastModifiedTime(Files.write(file, bytes), FileTime.fromMillis(1000L * ++version));
  }
}
