package dev.sieve.data;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.ImmutableMap;
import dev.sieve.arrow.ArrowTable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.calcite.DataContexts;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.joou.UShort;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every SQL type that Arrow can hold comes back as it went in. */
class ArrowTablesTest {
  private static final RelDataTypeFactory TYPES = new JavaTypeFactoryImpl();

  private static final Map<RelDataType, Object> VALUES =
      ImmutableMap.<RelDataType, Object>builder()
          .put(type(SqlTypeName.BOOLEAN), true)
          .put(type(SqlTypeName.TINYINT), (byte) -1)
          .put(type(SqlTypeName.SMALLINT), (short) -1)
          .put(type(SqlTypeName.INTEGER), -1)
          .put(type(SqlTypeName.BIGINT), -1L)
          .put(type(SqlTypeName.UTINYINT), UByte.MAX)
          .put(type(SqlTypeName.USMALLINT), UShort.valueOf(65535))
          .put(type(SqlTypeName.UINTEGER), UInteger.MAX)
          .put(type(SqlTypeName.UBIGINT), ULong.valueOf(-1L))
          .put(type(SqlTypeName.REAL), -0f)
          .put(type(SqlTypeName.FLOAT), 0.1)
          .put(type(SqlTypeName.DOUBLE), Double.NaN)
          .put(TYPES.createSqlType(SqlTypeName.DECIMAL, 5, 2), new BigDecimal("-1.50"))
          .put(TYPES.createSqlType(SqlTypeName.CHAR, 3), "é  ")
          .put(type(SqlTypeName.VARCHAR), "")
          .put(TYPES.createSqlType(SqlTypeName.BINARY, 1), ByteString.of("ff", 16))
          .put(type(SqlTypeName.VARBINARY), ByteString.EMPTY)
          .put(type(SqlTypeName.UUID), new UUID(1, -2))
          .put(type(SqlTypeName.DATE), -1)
          .put(type(SqlTypeName.TIME), 1000)
          .put(type(SqlTypeName.TIMESTAMP), -1000L)
          .put(type(SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE), 1000L)
          .put(interval(TimeUnit.MONTH), 14)
          .put(interval(TimeUnit.HOUR), 3_600_000L)
          .buildOrThrow();

  @Test
  void keepsTheRowsAndTheRowType(@TempDir Path directory) throws Exception {
    RelDataTypeFactory.Builder row = TYPES.builder();
    VALUES.keySet().forEach(type -> row.add(type.toString(), type).nullable(true));
    RelDataType rowType = row.build();
    Object[] values = VALUES.values().toArray();
    List<Object[]> rows = List.of(values, new Object[values.length], values);
    HeapTable heap = HeapTable.of(types -> types.copyType(rowType), rows);
    ArrowTables plain = ArrowTables.DEFAULT.withBatchRows(2);
    for (ArrowTables arrow : List.of(plain, plain.withDictionaries())) {
      for (ArrowTable table :
          List.of(arrow.inMemory(heap), arrow.inFile(heap, directory.resolve("t.arrow")))) {
        assertEquals(rowType, table.getRowType(TYPES));
        assertArrayEquals(rows.toArray(), table.scan(DataContexts.EMPTY).toList().toArray());
      }
    }
  }

  @Test
  void saysWhenArrowHasNoType() {
    HeapTable table =
        HeapTable.of(types -> types.builder().add("a", SqlTypeName.ANY).build(), List.of());
    assertFalse(ArrowTables.canHold(table));
    assertThrows(IllegalArgumentException.class, () -> ArrowTables.DEFAULT.inMemory(table));
  }

  private static RelDataType type(SqlTypeName name) {
    return TYPES.createSqlType(name);
  }

  private static RelDataType interval(TimeUnit unit) {
    return TYPES.createSqlIntervalType(new SqlIntervalQualifier(unit, null, SqlParserPos.ZERO));
  }
}
