package dev.sieve.arrow;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** TUMBLE and its kin pass on the microsecond columns that they do not read. */
class TimeWindowsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "tumble(table t, descriptor(ms), interval '1' minute)",
        "hop(table t, descriptor(ms), interval '1' minute, interval '1' minute)",
        "session(table t, descriptor(ms), descriptor(k), interval '1' second)"
      })
  void aFineColumnKeepsItsDigits(String windows, @TempDir Path directory)
      throws IOException, SQLException {
    Files.write(
        directory.resolve("t.arrow"),
        RawColumn.file(
            RawColumn.of("k", new ArrowType.Int(32, true), 1, 1, 1),
            RawColumn.of(
                "ms", new ArrowType.Timestamp(TimeUnit.MILLISECOND, null), 1000L, 1500L, 70_000L),
            RawColumn.of(
                "us", new ArrowType.Timestamp(TimeUnit.MICROSECOND, null), 100L, 200L, 300L)));
    try (TestDatabase db = TestDatabase.of(TestDatabase.SIEVE, directory)) {
      for (String count : List.of("count(*)", "count(distinct us)")) {
        assertEquals(
            List.of("1", "2"),
            db.rows(
                "select %s from table(%s) group by window_start order by 1"
                    .formatted(count, windows)));
      }
    }
  }
}
