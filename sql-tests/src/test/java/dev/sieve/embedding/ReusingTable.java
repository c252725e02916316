package dev.sieve.embedding;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * A table that promises no more than Calcite's interfaces do. From a given row on it cycles through
 * a page of row arrays, and overwrites their values in place.
 */
final class ReusingTable extends AbstractTable implements ScannableTable {
  private final int size;
  private final int freshRows;
  private final int pageRows;

  ReusingTable(int size, int freshRows, int pageRows) {
    this.size = size;
    this.freshRows = freshRows;
    this.pageRows = pageRows;
  }

  /** The same rows, each with values of its own. */
  static ReusingTable honest(int size) {
    return new ReusingTable(size, size, 1);
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    RelDataType integer = types.createSqlType(SqlTypeName.INTEGER);
    return types
        .builder()
        .add("K", integer)
        .nullable(true)
        .add("N", integer)
        .add("S", SqlTypeName.VARCHAR)
        .add("D", SqlTypeName.DECIMAL, 9, 2)
        .add("TS", types.createJavaType(java.sql.Timestamp.class))
        .add("A", types.createArrayType(integer, -1))
        .add("M", types.createMapType(types.createSqlType(SqlTypeName.VARCHAR), integer))
        .build();
  }

  @Override
  public Enumerable<Object[]> scan(DataContext root) {
    Object[][] page =
        Stream.generate(ReusingTable::newRow).limit(pageRows).toArray(Object[][]::new);
    return Linq4j.asEnumerable(
        () ->
            IntStream.range(0, size)
                .mapToObj(i -> fill(i < freshRows ? newRow() : page[i % pageRows], i))
                .iterator());
  }

  private static Object[] newRow() {
    return new Object[] {
      null,
      new AtomicInteger(),
      null,
      null,
      new java.sql.Timestamp(0),
      new ArrayList<>(List.of(0)),
      new HashMap<>()
    };
  }

  @SuppressWarnings({"unchecked", "JavaUtilDate"})
  private static Object[] fill(Object[] row, int i) {
    row[0] = i % 11 == 0 ? null : i % 700;
    ((AtomicInteger) row[1]).set(i);
    row[2] = "s" + i % 300;
    row[3] = BigDecimal.valueOf(i, 2);
    ((java.sql.Timestamp) row[4]).setTime(i * 1000L);
    ((List<Integer>) row[5]).set(0, i);
    ((Map<String, Integer>) row[6]).put("x", -i);
    return row;
  }
}
