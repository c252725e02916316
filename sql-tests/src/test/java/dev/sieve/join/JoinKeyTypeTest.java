package dev.sieve.join;

import static dev.sieve.embedding.Jdbc.rowsInOrder;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.text.Collator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.JavaCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.SqlTypeName;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Joins on every type match the pairs for which Calcite's scalar {@code =} is TRUE. */
public class JoinKeyTypeTest {
  record Column(String name, RelProtoDataType type, List<Object> values) {
    static Column of(SqlTypeName type, Object... values) {
      return new Column(type.name(), types -> types.createSqlType(type), List.of(values));
    }

    HeapTable table() {
      List<Object[]> rows = new ArrayList<>();
      values.forEach(value -> rows.add(new Object[] {rows.size(), value}));
      rows.add(new Object[] {rows.size(), null});
      return HeapTable.of(
          types ->
              types
                  .builder()
                  .add("ID", SqlTypeName.INTEGER)
                  .add("X", type.apply(types))
                  .nullable(true)
                  .build(),
          rows);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<List<Column>> pairs() {
    Column tiny = Column.of(SqlTypeName.TINYINT, (byte) -1, (byte) 0, (byte) 1);
    Column integer = Column.of(SqlTypeName.INTEGER, -1, 0, 1, 255, 16_777_217);
    Column bigint =
        Column.of(SqlTypeName.BIGINT, -1L, 1L, (1L << 32) + 1, (1L << 53) + 1, 1L << 53);
    Column real = Column.of(SqlTypeName.REAL, 0f, -0f, Float.NaN, 0.1f, 1.5f, 16_777_216f);
    Column floating = Column.of(SqlTypeName.DOUBLE, 0d, -0d, Double.NaN, 0.1, 1.5, 1d, 0x1p53);
    Column decimal =
        new Column(
            "DECIMAL",
            types -> types.createSqlType(SqlTypeName.DECIMAL, 12, 2),
            Stream.of("1", "1.0", "1.50", "1.5", "0.00", "0")
                .<Object>map(BigDecimal::new)
                .toList());
    Column varchar = Column.of(SqlTypeName.VARCHAR, "", "a", "a ", "A", "a  ");
    Column fixed =
        new Column(
            "CHAR", types -> types.createSqlType(SqlTypeName.CHAR, 2), List.of("a ", "ab", "  "));
    Column binary =
        Column.of(
            SqlTypeName.VARBINARY,
            ByteString.EMPTY,
            ByteString.of("00", 16),
            ByteString.of("0000", 16));
    Column ubyte = Column.of(SqlTypeName.UTINYINT, UByte.valueOf(1), UByte.valueOf(255));
    Column uint =
        Column.of(SqlTypeName.UINTEGER, UInteger.valueOf(1), UInteger.valueOf(255), UInteger.MAX);
    Column ulong = Column.of(SqlTypeName.UBIGINT, ULong.valueOf(1), ULong.MAX);
    Column date = Column.of(SqlTypeName.DATE, 0, 1, -1);
    Column timestamp = Column.of(SqlTypeName.TIMESTAMP, 0L, 1000L, 86_400_000L);
    Column collated = new Column("collated", JoinKeyTypeTest::ignoringCase, List.of("a", "A", "b"));
    Stream<List<Column>> alike =
        Stream.of(
                tiny,
                bigint,
                real,
                floating,
                decimal,
                varchar,
                fixed,
                binary,
                ubyte,
                uint,
                ulong,
                date,
                timestamp,
                collated,
                Column.of(SqlTypeName.BOOLEAN, true, false),
                Column.of(SqlTypeName.UUID, new UUID(1, 2), new UUID(2, 1)))
            .map(column -> List.of(column, column));
    return Stream.concat(
        alike,
        Stream.of(
            List.of(tiny, bigint),
            List.of(integer, bigint),
            List.of(integer, real),
            List.of(bigint, floating),
            List.of(real, floating),
            List.of(integer, decimal),
            List.of(decimal, floating),
            List.of(fixed, varchar),
            List.of(ubyte, uint),
            List.of(date, timestamp)));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void matchesAsEqualsDoes(List<Column> pair) throws SQLException {
    try (Connection stock = open("jdbc:calcite:", pair);
        Connection sieve = open("jdbc:sieve:", pair)) {
      List<String> equal =
          rowsInOrder(stock, "select l.id, r.id, l.x = r.x from l, r order by 1, 2").stream()
              .filter(row -> row.endsWith("|true"))
              .map(row -> row.replace("|true", ""))
              .toList();
      String join = "select l.id, r.id from l join r on l.x = r.x order by 1, 2";
      assertFalse(equal.isEmpty());
      assertEquals(equal, rowsInOrder(sieve, join));
      assertTrue(rowsInOrder(sieve, "explain plan for " + join).get(0).contains("SieveHashJoin"));
      assertEquals(
          equal.stream().map(row -> row.substring(0, row.indexOf('|'))).distinct().toList(),
          rowsInOrder(sieve, "select id from l where x in (select x from r) order by 1"));
    }
  }

  @Test
  void readsNumbersThatATableGivesAsText() throws SQLException {
    HeapTable text =
        HeapTable.of(
            types ->
                types.builder().add("I", SqlTypeName.INTEGER).add("D", SqlTypeName.DOUBLE).build(),
            List.of(
                new Object[] {" 1", "1.5"}, new Object[] {"1", "1.50"}, new Object[] {"2", "1.5"}));
    try (Connection sieve = DriverManager.getConnection("jdbc:sieve:")) {
      sieve.unwrap(CalciteConnection.class).getRootSchema().add("T", text);
      assertEquals(
          List.of("5|6"),
          rowsInOrder(
              sieve, "select count(*), sum(a.i) from t a join t b on a.i = b.i and a.d = b.d"));
    }
  }

  /** A row of a reflective schema. */
  public static final class Item {
    public final int id;
    public final short small;
    public final Long boxed;
    public final double weight;
    public final boolean flag;
    public final String name;
    public final Date day;
    public final Timestamp moment;

    Item(int id) {
      this.id = id;
      this.small = (short) (id % 3);
      this.boxed = id % 4 == 0 ? null : (Long) (long) (id % 3);
      this.weight = id % 2;
      this.flag = id % 2 == 0;
      this.name = id == 2 ? null : "n" + id % 2;
      this.day = id == 3 ? null : Date.valueOf("2020-01-0" + (1 + id % 2));
      this.moment = Timestamp.valueOf("2020-01-01 00:00:0" + id % 3);
    }
  }

  /** A reflective schema. */
  public static final class Shop {
    public final Item[] items = IntStream.range(0, 6).mapToObj(Item::new).toArray(Item[]::new);
  }

  @Test
  void readsRowsThatAreJavaObjects() throws SQLException {
    try (Connection stock = DriverManager.getConnection("jdbc:calcite:lex=JAVA");
        Connection sieve = DriverManager.getConnection("jdbc:sieve:lex=JAVA")) {
      for (Connection connection : List.of(stock, sieve)) {
        connection
            .unwrap(CalciteConnection.class)
            .getRootSchema()
            .add("s", new ReflectiveSchema(new Shop()));
      }
      for (String on :
          List.of(
              "a.id = b.small",
              "a.id = b.boxed",
              "a.small = b.weight",
              "a.flag = b.flag",
              "a.name = b.name",
              "a.`day` = b.`day`",
              "a.moment = b.moment")) {
        String select =
            "select a.*, b.*, b.`day` + interval '1' day from s.items a left join s.items b on ";
        String order = " order by a.id, b.id";
        assertEquals(
            rowsInOrder(stock, select + "(" + on + ") or a.id + b.id < 0" + order),
            rowsInOrder(sieve, select + on + order),
            on);
      }
    }
  }

  private static RelDataType ignoringCase(RelDataTypeFactory types) {
    SqlCollation collation =
        new JavaCollation(SqlCollation.Coercibility.IMPLICIT, Locale.US, UTF_8, Collator.PRIMARY);
    return types.createTypeWithCharsetAndCollation(
        types.createSqlType(SqlTypeName.VARCHAR), UTF_8, collation);
  }

  private static Connection open(String url, List<Column> pair) throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
    root.add("L", pair.get(0).table());
    root.add("R", pair.get(1).table());
    return connection;
  }
}
