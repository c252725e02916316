package dev.sieve.runtime.aggregate.frame;

import com.google.common.math.IntMath;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.Aggregation;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import java.math.RoundingMode;
import java.util.BitSet;

/**
 * The states of aligned blocks of rows, and of pairs of those, and so on. Any run of blocks is then
 * a few of its nodes. A node is worked out when it is first needed.
 */
final class SegmentTree implements Resource {
  /** A block has at first 128 rows. A range adds fewer rows than a block has at each end. */
  private static final int FIRST_SHIFT = 7;

  /** Where there would be more, blocks get longer, so that the tree stays small. */
  private static final int MAX_BLOCKS = 1 << 16;

  /** The merges that may wait while a large node is worked out. */
  private static final int MAX_PENDING = 1 << 10;

  private final Aggregation nodes;
  private final RangeAdder leaves;
  private final MemoryBudget.Reservation memory;
  private final BitSet known = new BitSet();
  private final Merges inner = new Merges();
  private final Merges outer = new Merges();

  /** The block that is the tree's first, and the one after the last that it has been asked for. */
  private long base;

  private long reach;
  private int shift = FIRST_SHIFT;

  SegmentTree(AggregateFunction.Mergeable function, FrameSource rows, Context context) {
    this.nodes = Aggregation.of(function);
    this.leaves = new RangeAdder(nodes, rows, context);
    this.memory = context.execution().memory().reserve();
  }

  /** A block has {@code 2^shift} rows, until the next {@link #cover}. */
  int shift() {
    return shift;
  }

  /**
   * Says between which positions the ranges lie until the next {@link #flush}. The tree starts anew
   * if it has nothing for those, or would grow too large.
   */
  void cover(long start, long end) {
    long block = start >>> shift;
    if (block < reach && block >= base && (end >>> shift) - base <= MAX_BLOCKS) {
      return;
    }
    nodes.states().clear();
    known.clear();
    shift = FIRST_SHIFT;
    while ((end - start) >> shift > MAX_BLOCKS / 2) {
      shift++;
    }
    base = start >>> shift;
    reach = base;
  }

  /** Merges some blocks into a state, by the time that {@link #flush} returns. */
  void add(long firstBlock, long endBlock, int state) {
    if (endBlock > reach) {
      reach = endBlock;
      int count = Math.toIntExact(2 * (reach - base));
      memory.overdraw(nodes.states().bytes(count));
      nodes.states().grow(count);
    }
    int from = (int) (firstBlock - base);
    int to = (int) (endBlock - base);
    while (from < to) {
      int level =
          Math.min(Integer.numberOfTrailingZeros(from), IntMath.log2(to - from, RoundingMode.DOWN));
      outer.add(node(from, level), state);
      from += 1 << level;
    }
  }

  void flush(Aggregation target) {
    complete();
    outer.run(nodes, target);
  }

  @Override
  public void close() {
    nodes.states().clear();
    memory.close();
  }

  /** The state of the {@code 2^level} blocks from one on. Nodes are numbered from left to right. */
  private int node(int block, int level) {
    int id = 2 * block + (1 << level) - 1;
    if (!known.get(id)) {
      known.set(id);
      if (level == 0) {
        leaves.add((base + block) << shift, (base + block + 1) << shift, id);
      } else {
        inner.add(node(block, level - 1), id);
        inner.add(node(block + (1 << (level - 1)), level - 1), id);
        if (inner.size() >= MAX_PENDING) {
          complete();
        }
      }
    }
    return id;
  }

  private void complete() {
    leaves.flush();
    inner.run(nodes, nodes);
    memory.overdraw(nodes.states().bytes(0));
  }
}
