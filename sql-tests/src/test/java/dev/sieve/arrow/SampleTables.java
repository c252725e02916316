package dev.sieve.arrow;

import dev.sieve.data.HeapTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.calcite.sql.type.SqlTypeName;

/** Heap tables whose rows follow from their number, with NULLs in every nullable column. */
final class SampleTables {
  private SampleTables() {}

  /** Columns id (from 0), k, big, s and x. */
  static HeapTable facts(int count) {
    Random random = new Random(count);
    List<Object[]> rows = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      int k = random.nextInt(1000);
      Object[] row = {id, k, k * 1_000_000_007L, "name " + random.nextInt(50), k / 4.0};
      for (int c = 1; c < row.length; c++) {
        row[c] = random.nextInt(10) == 0 ? null : row[c];
      }
      rows.add(row);
    }
    return HeapTable.of(
        types ->
            types
                .builder()
                .add("id", SqlTypeName.INTEGER)
                .add("k", SqlTypeName.INTEGER)
                .nullable(true)
                .add("big", SqlTypeName.BIGINT)
                .nullable(true)
                .add("s", SqlTypeName.VARCHAR)
                .nullable(true)
                .add("x", SqlTypeName.DOUBLE)
                .nullable(true)
                .build(),
        rows);
  }
}
