package dev.sieve.runtime.window;

import java.util.Arrays;
import java.util.BitSet;

/**
 * The consecutive positions whose results are being computed, with the partition and the peers of
 * each. It only moves forward, so it finds each border once.
 */
final class Stretch {
  private final Groups partitions;
  private final Groups peers;
  private int from;
  private int count;

  Stretch(OrderedRows rows) {
    this.partitions = new Groups(rows.partitions(), rows.size());
    this.peers = new Groups(rows.peers(), rows.size());
  }

  /** Moves on to the next positions. */
  void advance(int newCount) {
    from += count;
    count = newCount;
  }

  int from() {
    return from;
  }

  int count() {
    return count;
  }

  /** For each row, the first position of its partition. */
  int[] partitionStarts() {
    return partitions.found().starts;
  }

  /** For each row, the position after its partition. */
  int[] partitionEnds() {
    return partitions.found().ends;
  }

  int[] peerStarts() {
    return peers.found().starts;
  }

  int[] peerEnds() {
    return peers.found().ends;
  }

  private final class Groups {
    private final BitSet borders;
    private final int size;
    private int[] starts = new int[0];
    private int[] ends = new int[0];
    private int foundFrom = -1;

    /** The last group that was found. */
    private int start;

    private int end;

    Groups(BitSet borders, int size) {
      this.borders = borders;
      this.size = size;
    }

    Groups found() {
      if (foundFrom == from) {
        return this;
      } else if (starts.length < count) {
        starts = new int[count];
        ends = new int[count];
      }
      foundFrom = from;
      for (int i = 0; i < count; ) {
        while (end <= from + i) {
          start = end;
          int next = borders.nextSetBit(start + 1);
          end = next < 0 ? size : next;
        }
        int last = Math.min(count, end - from);
        if (last == i + 1) {
          starts[i] = start;
          ends[i] = end;
        } else {
          Arrays.fill(starts, i, last, start);
          Arrays.fill(ends, i, last, end);
        }
        i = last;
      }
      return this;
    }
  }
}
