package dev.sieve.runtime.scan.table;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts some rows of a chunk into batches. A batch lies within one page of each column, is bounded
 * in bytes, and has no row of a zone that cannot hold a wanted one.
 */
final class ChunkRows implements Source.Morsel {
  private final Chunk chunk;
  private final long end;
  private final ScanRun run;
  private final Resource memory;
  private long row;

  /** The rows before this one may hold what {@link #tested} wants. */
  private long admitted;

  private List<ScanRun.Wanted> tested = List.of();

  ChunkRows(Chunk chunk, long first, long end, ScanRun run, Resource memory) {
    this.chunk = chunk;
    this.row = first;
    this.end = end;
    this.admitted = end;
    this.run = run;
    this.memory = memory;
  }

  @Override
  public @Nullable Batch next() {
    Chunk.Watch file = chunk.file();
    if (file != null && row < end) {
      file.checkUnchanged();
      skip();
    }
    if (row >= end) {
      return null;
    }
    int count = batchRows();
    Column[] columns = slice(count);
    if (bytes(columns, count, Batch.MAX_BYTES) > Batch.MAX_BYTES) {
      while (count > 1 && bytes(columns, count, 0) > Batch.MAX_BYTES) {
        count /= 2;
      }
      columns = slice(count);
    }
    row += count;
    run.stats().add(NodeStats.Counter.ROWS_IN, count);
    return new Batch(columns, count);
  }

  @Override
  public void close() {
    row = end;
    memory.close();
  }

  @SuppressWarnings("ReferenceEquality") // The list is a new one when it changes.
  private void skip() {
    List<ScanRun.Wanted> wanted = run.wanted();
    if (wanted != tested) {
      tested = wanted;
      admitted = row;
    }
    while (row >= admitted && row < end) {
      long passing = end;
      long failing = row;
      for (int i = 0; i < wanted.size() && failing == row; i++) {
        ValueSet values = wanted.get(i).values();
        // Few zones are all NULL, so IS NOT NULL does not repay finding their bounds.
        Chunk.Zone zone =
            values.isUnbounded()
                ? null
                : chunk.columns().get(wanted.get(i).column()).zone(row, values);
        if (zone != null && values.meets(zone.values())) {
          passing = Math.min(passing, zone.end());
        } else if (zone != null) {
          failing = Math.min(end, zone.end());
        }
      }
      if (failing == row) {
        admitted = passing;
      } else {
        run.stats().add(NodeStats.Counter.ROWS_SKIPPED, failing - row);
        row = failing;
      }
    }
  }

  private int batchRows() {
    long last = Math.min(admitted, row + run.execution().settings().batchSize());
    for (Chunk.Values column : chunk.columns()) {
      last = Math.min(last, column.pageEnd(row));
    }
    return (int) (last - row);
  }

  private Column[] slice(int count) {
    Column[] columns = run.newColumns();
    for (int i = 0; i < chunk.columns().size(); i++) {
      columns[run.columns().get(i).position()] = chunk.columns().get(i).slice(row, count);
    }
    return columns;
  }

  private long bytes(Column[] slices, int count, long enough) {
    long total = 0;
    for (int i = 0; i < chunk.columns().size(); i++) {
      Column slice = slices[run.columns().get(i).position()];
      total += chunk.columns().get(i).bytes(slice, row, count, enough);
    }
    return total;
  }
}
