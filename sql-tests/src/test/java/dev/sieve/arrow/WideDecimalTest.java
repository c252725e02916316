package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Decimals of more digits than Calcite's type system allows, with no setting. */
class WideDecimalTest {
  private static final ArrowType INT = new ArrowType.Int(32, true);

  @TempDir static Path directory;

  @BeforeAll
  static void writeTables() throws IOException {
    write(
        "a",
        new ArrowType.Decimal(38, 24, 128),
        "0.12345678901234567890123",
        "0.1234567890123456789",
        "7",
        "0.000005");
    write(
        "b",
        new ArrowType.Decimal(76, 30, 256),
        "0.12345678901234567890123",
        "7.000000000000000000000000000001",
        "1E40",
        "0.000005");
    write(
        "c",
        new ArrowType.Decimal(38, 0, 128),
        "7",
        "9223372036854775807",
        "9223372036854775808",
        "1E37");
  }

  private static void write(String name, ArrowType.Decimal type, String... values)
      throws IOException {
    Object[] unscaled =
        Stream.of(values)
            .map(v -> new BigDecimal(v).setScale(type.getScale()).unscaledValue())
            .toArray();
    Files.write(
        directory.resolve(name + ".arrow"),
        RawColumn.file(RawColumn.of("id", INT, 1, 2, 3, 4), RawColumn.of("x", type, unscaled)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          select id from a where x = 0.1234567890123456789                         # 2
          select id from a where x > 0.1234567890123456789                         # 1 3
          select id from a where x in (0.1234567890123456789, 7, 0.000005)         # 2 3 4
          select id from a where x = 0.12345678901234567890123                     # 1
          select id from a where x in (0.12345678901234567890123, -0.1234567890123456789012) # 1
          select id from c where x >= 10000000000000000000000000000000000000       # 4
          select id from a where x * 2 / 2 > 1 and round(x, 2) = 7 and abs(-x) = 7  # 3
          select avg(x) from c where id in (2, 4)                                  # 5000000000000000004611686018427387903
          select id from c where x in (9223372036854775807, 7.0)                   # 1 2
          select id from c where x > cast(id as bigint) + 9223372036854775800      # 2 3 4
          select a.id from a join b using (x)                                      # 1 4
          select a.id from a join c on a.x = c.x                                   # 3
          select id from b where x not in (select x from a)                        # 2 3
          select id from b where x > (select max(x) from a)                        # 2 3
          select count(*) from (select x from a union select x from b union select x from c) # 9
          select count(distinct coalesce(a.x, b.x)) from a, b                      # 4
          select id from a where x + x > 0.2469135780246913578                     # 1 3
          select sum(x) from c                                                     # 10000000000000000018446744073709551622
          select sum(x) from a                                                     # 7.246918578024691357801230
          select max(x) - min(x) from a                                            # 6.999995000000000000000000
          """)
  void everyDigitCounts(String sql, String expected) throws SQLException {
    try (TestDatabase db = TestDatabase.of(SIEVE, directory)) {
      assertEquals(expected, db.rows(sql).stream().sorted().collect(Collectors.joining(" ")));
    }
  }
}
