package dev.sieve.runtime.join;

import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.join.probe.JoinType;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.partition.PartitionWriter;
import dev.sieve.runtime.partition.SpilledPartitions;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A spilled join that keeps the order of its left input. It numbers the left rows, joins in any
 * order, and puts the output back in order of those numbers. They are dense, so it does that by
 * splitting their range until a part fits in memory.
 */
final class OrderedSpill implements BatchStream, Resource {
  private static final int PARTS = SpilledPartitions.FAN_OUT;

  private final HashJoinOperator join;
  private final Context context;
  private final NodeStats stats;

  /** The column of the number, which follows the left input's own. */
  private final int number;

  private final SpilledColumns columns;
  private final Resources files = new Resources();
  private final Deque<Part> parts = new ArrayDeque<>();
  private final LongVector numbers = new LongVector();
  private final RowStore rows;
  private final MemoryBudget.Reservation orderMemory;
  private BatchStream current = () -> null;
  private @Nullable SpillRun currentRun;
  private long leftRows;

  /** The output rows with the {@code span} numbers from {@code first} on. */
  private record Part(SpillRun run, long first, long span) {}

  OrderedSpill(HashJoinOperator join, Context context) {
    this.join = join;
    this.context = context;
    this.stats = context.execution().stats(join.nodeId());
    this.number =
        Math.max(join.left().width(), Iterables.getLast(join.left().used().used(), -1) + 1);
    this.columns = outputColumns();
    this.orderMemory = context.execution().memory().reserve();
    this.rows = new RowStore(columns.used(), orderMemory.part(), context.settings().batchSize());
  }

  Flow start(Side left, Side right, Side refused) {
    JoinInput own = join.left();
    SpilledColumns used =
        new SpilledColumns(
            Stream.concat(own.used().used().stream(), Stream.of(number)).toList(),
            own.used().names());
    JoinInput numbered =
        new JoinInput(own.operator(), number + 1, used, 0, 0, own.traits(), List.of());
    try (SpilledJoin anyOrder =
        new SpilledJoin(
            new HashJoinOperator(
                join.nodeId(),
                join.type(),
                numbered,
                join.right(),
                join.keys(),
                join.residual(),
                join.buildSide(),
                false),
            context)) {
      anyOrder.start(
          () -> left.stream().serial().then(Stage.of(() -> this::numbered)),
          right::stream,
          refused);
      split(anyOrder, 0, leftRows + 1);
    }
    return new Flow(context, Source.atHand(this, this));
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch batch = current.next();
      if (batch != null) {
        return withoutNumber(batch);
      }
      release();
      if (parts.isEmpty()) {
        return null;
      }
      current = open(parts.pop());
    }
  }

  @Override
  public void close() {
    parts.clear();
    current = BatchStream.EMPTY;
    rows.close();
    orderMemory.close();
    files.close();
  }

  private Batch numbered(Batch batch) {
    long[] values = new long[batch.extent()];
    for (int i = 0; i < batch.size(); i++) {
      values[batch.rows()[i]] = leftRows++;
    }
    Column[] all = Column.nulls(number + 1);
    System.arraycopy(batch.columns(), 0, all, 0, Math.min(number, batch.columns().length));
    all[number] = new LongColumn(ValueType.LONG, values, null);
    return batch.withColumns(all);
  }

  private Batch withoutNumber(Batch batch) {
    int width = join.left().width();
    Column[] all = Column.nulls(width + extraWidth());
    System.arraycopy(batch.columns(), 0, all, 0, width);
    System.arraycopy(
        batch.columns(),
        number + 1,
        all,
        width,
        Math.min(extraWidth(), batch.columns().length - number - 1));
    return batch.withColumns(all);
  }

  private int extraWidth() {
    return join.type().makesPairs() ? join.right().width() : join.type() == JoinType.MARK ? 1 : 0;
  }

  private SpilledColumns outputColumns() {
    List<Integer> used = new ArrayList<>(join.left().used().used());
    used.removeIf(column -> column >= join.left().width());
    used.add(number);
    List<Integer> extra = join.type().makesPairs() ? join.right().used().used() : List.of(0);
    extra.stream()
        .filter(column -> column < extraWidth())
        .forEach(column -> used.add(number + 1 + column));
    List<String> names = new ArrayList<>(join.left().used().names());
    names.addAll(Collections.nCopies(number + 1 - names.size(), ""));
    names.addAll(join.right().used().names());
    return new SpilledColumns(used, names);
  }

  private void split(BatchStream input, long first, long span) {
    long step = LongMath.divide(span, PARTS, RoundingMode.CEILING);
    SpilledPartitions.Assignment byRange =
        (batch, into) -> {
          long[] values = numbersOf(batch);
          for (int i = 0; i < batch.size(); i++) {
            into[i] = (int) ((values[i] - first) / step);
          }
        };
    SpilledPartitions split =
        new SpilledPartitions(columns, PARTS, () -> byRange, context.execution(), stats);
    files.add(split);
    PartitionWriter writer = split.newWriter();
    writer.addAll(input);
    writer.flush();
    for (int p = PARTS - 1; p >= 0; p--) {
      parts.push(new Part(split.runs().get(p), first + p * step, step));
    }
  }

  private BatchStream open(Part part) {
    currentRun = part.run;
    if (part.span == 1) {
      return part.run.read();
    }
    if (part.span <= Integer.MAX_VALUE && load(part.run)) {
      return inOrder(part.first).bounded();
    }
    rows.close();
    split(part.run.read(), part.first, part.span);
    return () -> null;
  }

  private boolean load(SpillRun run) {
    boolean few = SpilledRows.of(run).isOneBatch(context.settings());
    if (!(few ? Claim.OVERDRAW : Claim.TRY).resize(orderMemory, run.rows() * Long.BYTES)) {
      return false;
    }
    BatchStream batches = run.read();
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      if (few) {
        rows.overdraw(batch);
      } else if (!rows.tryAdd(batch)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Sorts words that have a row's number in their high half, and its place in the store in the low
   * half.
   */
  private BatchStream inOrder(long first) {
    long[] order = new long[rows.size()];
    int row = 0;
    BatchStream batches = rows.replay();
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      long[] values = numbersOf(batch);
      for (int i = 0; i < batch.size(); i++, row++) {
        order[row] = (values[i] - first) << Integer.SIZE | row;
      }
    }
    Arrays.sort(order);
    int batchSize = context.settings().batchSize();
    PrimitiveIterator.OfInt starts =
        IntStream.iterate(0, from -> from < order.length, from -> from + batchSize).iterator();
    return () -> {
      if (!starts.hasNext()) {
        return null;
      }
      int from = starts.nextInt();
      int[] index = new int[Math.min(batchSize, order.length - from)];
      Arrays.setAll(index, i -> (int) order[from + i]);
      Column[] sorted = new Column[rows.columns().length];
      new Gather(index, index.length, false).apply(rows.columns(), sorted.length, sorted, 0);
      return new Batch(sorted, index.length);
    };
  }

  /** A right row without a match has no number, and comes last. */
  private long[] numbersOf(Batch batch) {
    numbers.read(batch, number);
    long[] values = numbers.values();
    for (int i = 0, n = numbers.hasNulls() ? batch.size() : 0; i < n; i++) {
      values[i] = numbers.nulls()[i] == 0 ? values[i] : leftRows;
    }
    return values;
  }

  private void release() {
    rows.close();
    orderMemory.close();
    if (currentRun != null) {
      currentRun.close();
    }
  }
}
