package dev.sieve.runtime.aggregate.frame;

import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.Aggregation;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;

/**
 * The frames of a mergeable function, a batch at a time. No row is ever subtracted, so a large or
 * infinite value leaves no trace once it is out of the frame.
 *
 * <p>Frames that move forward and hold one position, the <em>pivot</em>, are each a suffix of the
 * rows before it and a prefix of the rows from it on. Each suffix is the next one and a few more
 * rows, and each prefix the last one and a few more. So a row is added twice at most, and a frame
 * takes three merges. Whatever long range is left, at the edge of a batch or where frames jump
 * about, comes from a {@link SegmentTree}.
 */
final class MergedFrames implements FrameEvaluator {
  /** A range with this many whole blocks is worth the tree. */
  private static final int LEAST_BLOCKS = 2;

  private final Aggregation states;
  private final SegmentTree tree;
  private final RangeAdder prefixes;
  private final RangeAdder suffixes;
  private final MemoryBudget.Reservation memory;
  private final Merges forward = new Merges();
  private final Merges backward = new Merges();
  private final Merges joins = new Merges();

  /** The rows whose frames are not those of the rows before them. */
  private int[] distinct = new int[0];

  MergedFrames(AggregateFunction.Mergeable function, FrameSource rows, Context context) {
    this.states = Aggregation.of(function);
    this.tree = new SegmentTree(function, rows, context);
    this.prefixes = new RangeAdder(states, rows, context);
    this.suffixes = new RangeAdder(states, rows, context);
    this.memory = context.execution().memory().reserve();
  }

  @Override
  public Column evaluate(Frames frames) {
    int size = frames.size();
    distinct = distinct.length < size ? new int[size] : distinct;
    int[] resultOf = new int[size];
    int count = 0;
    for (int row = 0; row < size; row++) {
      if (!frames.repeats(row)) {
        distinct[count++] = row;
      }
      resultOf[row] = count - 1;
    }
    states.states().reset(2 * count * frames.ranges());
    tree.cover(frames.leastStart(), frames.greatestEnd());
    for (int range = 0; range < frames.ranges(); range++) {
      scan(frames.starts()[range], frames.ends()[range], count, 2 * count * range);
    }
    memory.overdraw(states.states().bytes(0));
    Column results = states.results(Batch.ALL, count);
    return count == size ? results : new Gather(resultOf, size, false).apply(results);
  }

  @Override
  public void close() {
    tree.close();
    states.states().clear();
    memory.close();
  }

  /**
   * Merges one range of frame {@code f} into state {@code f}. Its prefix is state {@code offset +
   * f}, and its suffix comes {@code count} later.
   */
  private void scan(long[] starts, long[] ends, int count, int offset) {
    int last = -1;
    long lastStart = 0;
    long lastEnd = 0;
    long pivot = 0;
    for (int f = 0; f < count; f++) {
      long start = starts[distinct[f]];
      long end = ends[distinct[f]];
      if (end <= start) {
        continue;
      }
      int prefix = offset + f;
      if (last >= 0 && start >= lastStart && start <= pivot && end >= lastEnd) {
        add(suffixes, lastStart, start, last + count);
        add(prefixes, lastEnd, end, prefix);
        forward.add(last, prefix);
        if (start < pivot) {
          backward.add(prefix + count, last + count);
        }
      } else {
        add(suffixes, lastStart, pivot, last + count);
        pivot = start > lastStart && start < lastEnd ? end : start;
        add(prefixes, pivot, end, prefix);
      }
      if (start < pivot) {
        joins.add(prefix + count, f);
      }
      if (offset > 0) {
        joins.add(prefix, f);
      }
      last = prefix;
      lastStart = start;
      lastEnd = end;
    }
    add(suffixes, lastStart, pivot, last + count);
    prefixes.flush();
    suffixes.flush();
    tree.flush(states);
    forward.run(states, states);
    backward.reverse();
    backward.run(states, states);
    joins.run(states, states);
  }

  private void add(RangeAdder adder, long start, long end, int state) {
    int shift = tree.shift();
    if (end - start > (long) LEAST_BLOCKS << shift) {
      long firstBlock = ((start - 1) >> shift) + 1;
      long endBlock = end >> shift;
      add(adder, start, firstBlock << shift, state);
      tree.add(firstBlock, endBlock, state);
      add(adder, endBlock << shift, end, state);
    } else if (start < end) {
      adder.add(start, end, state);
    }
  }
}
