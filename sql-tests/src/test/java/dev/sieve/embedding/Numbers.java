package dev.sieve.embedding;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A table that makes its rows as they are read, and counts its readers. Row {@code i} has {@code V
 * = i} and a nullable key {@code K}.
 */
final class Numbers extends AbstractTable implements ScannableTable {
  private long size;
  private final AtomicInteger opened = new AtomicInteger();
  private final AtomicInteger closed = new AtomicInteger();
  private final AtomicLong read = new AtomicLong();
  private LongUnaryOperator key = i -> i;
  private volatile LongConsumer beforeRow = i -> {};
  private boolean statistics = true;

  Numbers(long size) {
    this.size = size;
  }

  Numbers keyed(LongUnaryOperator keyOfRow) {
    key = keyOfRow;
    return this;
  }

  Numbers withStatistics(boolean known) {
    statistics = known;
    return this;
  }

  /** Has the action run, on the query's thread, before each row is made. */
  void beforeRow(LongConsumer action) {
    beforeRow = action;
  }

  /** Ends the table at the row that is being read, as some adapters do when they are cancelled. */
  void endNow() {
    size = 0;
  }

  int opened() {
    return opened.get();
  }

  int stillOpen() {
    return opened.get() - closed.get();
  }

  long rowsRead() {
    return read.get();
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return types
        .builder()
        .add("K", SqlTypeName.BIGINT)
        .nullable(true)
        .add("V", SqlTypeName.BIGINT)
        .build();
  }

  @Override
  public Statistic getStatistic() {
    return statistics ? Statistics.of((double) size, List.of()) : Statistics.UNKNOWN;
  }

  @Override
  public Enumerable<@Nullable Object[]> scan(DataContext root) {
    return new AbstractEnumerable<>() {
      @Override
      public Enumerator<@Nullable Object[]> enumerator() {
        opened.incrementAndGet();
        return new Reader();
      }
    };
  }

  private final class Reader implements Enumerator<@Nullable Object[]> {
    private long row = -1;
    private boolean open = true;

    @Override
    public @Nullable Object[] current() {
      return new Object[] {key.applyAsLong(row), row};
    }

    @Override
    public boolean moveNext() {
      beforeRow.accept(row + 1);
      return ++row < size;
    }

    @Override
    public void reset() {
      row = -1;
    }

    @Override
    public void close() {
      if (open) {
        open = false;
        read.addAndGet(Math.min(row + 1, size));
        closed.incrementAndGet();
      }
    }
  }
}
