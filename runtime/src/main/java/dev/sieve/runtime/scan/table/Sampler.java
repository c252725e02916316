package dev.sieve.runtime.scan.table;

import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.vector.Column;
import java.math.RoundingMode;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Samples a column in short blocks of rows from its first to its last, which touches few pages.
 *
 * <p>Neighbouring rows often have one value, so a value counts once for each block that has it. The
 * distinct values are then estimated from the share of them that was seen in only one block, by the
 * unsmoothed jackknife of Haas and Stokes.
 */
public final class Sampler {
  /** 8,192 rows tell a million distinct values from two million, and take about a millisecond. */
  private static final int BLOCKS = 256;

  private static final int BLOCK_ROWS = 32;

  /** A compressed chunk costs its whole column, so the blocks come from only this many. */
  private static final int COMPRESSED_BATCHES = 4;

  /** Very long rows are sampled more thinly, so that no more than this is read. */
  private static final long MAX_BYTES = 32 << 20;

  /** How often a value was seen. */
  private static final class Sightings {
    int blocks;
    int lastBlock = -1;
  }

  private final long tableRows;

  /** The rows from which the sample is taken, which may be some of the table's files. */
  private final long sourceRows;

  /** Blocks lie at random, since even steps could keep meeting one value of a repeating column. */
  private final SplittableRandom random = new SplittableRandom(0);

  private final Map<Object, Sightings> values = new HashMap<>();
  private final DoubleSummaryStatistics numbers = new DoubleSummaryStatistics();
  private boolean integers = true;
  private int blocks;
  private long rows;
  private long nulls;
  private long sightings;
  private long changes;

  private Sampler(long sourceRows, long tableRows) {
    this.sourceRows = sourceRows;
    this.tableRows = tableRows;
  }

  /**
   * Samples one column of a table, from a cursor over {@code sourceRows} of its rows. Returns null
   * if there are none.
   */
  public static @Nullable ColumnSample sample(
      ScanColumn column, Function<ScanRun, Chunk.Cursor> source, long sourceRows, long tableRows) {
    Sampler sampler = new Sampler(sourceRows, tableRows);
    try (Execution execution = DatasetScan.ownExecution();
        Chunk.Cursor chunks = source.apply(ScanRun.of(column, execution))) {
      long offset = 0;
      for (Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
        try {
          sampler.add(chunk, offset);
        } finally {
          chunk.memory().close();
        }
        offset += chunk.rows();
      }
    }
    return sampler.rows == 0 ? null : sampler.result();
  }

  private void add(Chunk chunk, long offset) {
    long rowBytes = chunk.bytes() / chunk.rows() + 1;
    long budget = Math.max(2, Math.min(BLOCKS, MAX_BYTES / rowBytes / BLOCK_ROWS));
    long end = offset + chunk.rows();
    long wanted = LongMath.divide(chunk.rows(), BLOCK_ROWS, RoundingMode.UP);
    if (sourceRows > budget * BLOCK_ROWS) {
      long marks = chunk.compressed() ? Math.min(budget, COMPRESSED_BATCHES) : budget;
      wanted =
          Math.min(wanted, (marksBefore(end, marks) - marksBefore(offset, marks)) * budget / marks);
    }
    for (long block = 0; block < wanted; block++) {
      long from = chunk.rows() * block / wanted;
      long to = chunk.rows() * (block + 1) / wanted;
      int count = (int) Math.min(BLOCK_ROWS, to - from);
      // A sorted column has its range in the first and the last row.
      long first =
          offset + from == 0
              ? 0
              : offset + to == sourceRows ? to - count : random.nextLong(from, to - count + 1);
      addBlock(chunk.columns().get(0), first, count);
    }
  }

  /** Of this many marks, spread evenly from the first row to the last, those before a row. */
  private long marksBefore(long row, long marks) {
    if (row == 0 || row >= sourceRows) {
      return row == 0 ? 0 : marks;
    }
    return 1 + (long) ((double) row / sourceRows * (marks - 1));
  }

  private void addBlock(Chunk.Values column, long first, int count) {
    Object previous = null;
    Column page = Column.NULL;
    for (int row = 0, start = 0, end = 0; row < count; row++) {
      if (row == end) {
        start = row;
        end = (int) Math.min(count, column.pageEnd(first + row) - first);
        page = column.slice(first + row, end - start);
      }
      Object value = page.get(row - start);
      if (value == null) {
        nulls++;
      } else {
        addValue(value);
      }
      if (row > 0 && !Objects.equals(value, previous)) {
        changes++;
      }
      previous = value;
    }
    rows += count;
    blocks++;
  }

  private void addValue(Object value) {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      numbers.accept(number.doubleValue());
    }
    integers &= value instanceof Integer || value instanceof Long;
    // Long strings are not kept.
    Sightings seen =
        values.computeIfAbsent(
            value instanceof Number ? value : value.hashCode(), key -> new Sightings());
    if (seen.lastBlock != blocks) {
      seen.lastBlock = blocks;
      seen.blocks++;
      sightings++;
    }
  }

  private ColumnSample result() {
    Range<Double> range =
        numbers.getCount() == 0 ? null : Range.closed(numbers.getMin(), numbers.getMax());
    return new ColumnSample(distinct(), (double) nulls / rows, range);
  }

  private double distinct() {
    if (values.isEmpty() || rows >= tableRows) {
      return values.size();
    }
    double share = (double) rows / tableRows;
    long once = values.values().stream().filter(seen -> seen.blocks == 1).count();
    double estimate = values.size() / (1 - (1 - share) * once / sightings);
    // A column has no more values than runs of equal rows, nor more integers than its range.
    double runs = (changes + 1.0) / (rows - blocks + 1) * tableRows;
    double span = integers ? numbers.getMax() - numbers.getMin() + 1 : tableRows;
    return Math.max(values.size(), Math.min(estimate, Math.min(runs, span)));
  }
}
