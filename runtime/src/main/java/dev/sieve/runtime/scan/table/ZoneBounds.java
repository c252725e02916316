package dev.sieve.runtime.scan.table;

import com.google.common.math.LongMath;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The least and the greatest values of a column of a record batch or a long page, in zones of some
 * rows. Files do not record them, so the first scan with a condition on the column finds them.
 */
public final class ZoneBounds {
  /** Testing a zone takes about as long as filtering a hundredth of its rows. */
  private static final int ZONE_ROWS = 1 << 13;

  /** A huge record batch has longer zones, so that they take little memory. */
  private static final int MAX_ZONES = 1 << 12;

  private static final int ZONE_BYTES = 320;

  private final long rows;
  private final long zoneRows;
  private final AtomicReferenceArray<@Nullable ValueSet> zones;

  /** The values of all zones, once they are known. */
  private volatile @Nullable ValueSet whole;

  public ZoneBounds(long rows) {
    this.rows = rows;
    this.zoneRows = ZONE_ROWS * (1 + rows / ZONE_ROWS / MAX_ZONES);
    this.zones = new AtomicReferenceArray<>((int) LongMath.divide(rows, zoneRows, RoundingMode.UP));
  }

  /** About the heap that it takes once all zones are known. */
  public long bytes() {
    return (long) zones.length() * ZONE_BYTES;
  }

  public boolean mayHold(ValueSet wanted) {
    ValueSet all = whole;
    if (all == null) {
      List<ValueSet> known = new ArrayList<>();
      for (int zone = zones.length() - 1; zone >= 0; zone--) {
        ValueSet values = zones.get(zone);
        if (values == null) {
          return true;
        }
        known.add(values);
      }
      all = ValueSet.anyOf(known);
      whole = all;
    }
    return wanted.meets(all);
  }

  public Chunk.Zone zone(long row, Chunk.Values column) {
    int zone = (int) (row / zoneRows);
    long end = Math.min(rows, (zone + 1) * zoneRows);
    ValueSet values = zones.get(zone);
    if (values == null) {
      values = find(column, zone * zoneRows, end);
      zones.set(zone, values);
    }
    return new Chunk.Zone(end, values);
  }

  /** Long strings are not worth a copy. */
  private static ValueSet find(Chunk.Values column, long from, long to) {
    List<ValueSet> parts = new ArrayList<>();
    for (long first = from; first < to; first += ZONE_ROWS) {
      int count = (int) Math.min(ZONE_ROWS, to - first);
      Column slice = column.slice(first, count);
      if (slice.bytes(Batch.ALL, count) > Batch.MAX_BYTES) {
        return ValueSet.ALL;
      }
      parts.add(ValueBounds.of(slice, count));
    }
    return ValueSet.anyOf(parts);
  }
}
