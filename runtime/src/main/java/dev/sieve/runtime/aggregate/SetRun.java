package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.aggregate.function.Count;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Sink;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.LongVector;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a {@link SetOperator}. Each input is a feed of one table, with a count of its own. */
final class SetRun implements BatchStream, Resource, Sink<SetRun.Share, GroupShard> {
  private final SetOperator operator;
  private final Context context;

  private final GroupTable table;
  private final int[] columns;
  private final LongVector counts = new LongVector();
  private int[] positions = new int[0];
  private int threads;
  private @Nullable BatchStream groups;

  /**
   * The groups that are going out, how many rows each has yet to give, and the first that has any.
   */
  private @Nullable Batch batch;

  private long[] repeats = new long[0];
  private int position;

  /** One thread's groups of the first input. */
  final class Share implements Sink.Part {
    private final GroupShard shard = table.shard(threads++);

    @Override
    public void startMorsel(long number) {
      shard.startMorsel(number);
    }

    @Override
    public void add(Batch batch) {
      addAll(shard, 0, batch);
    }
  }

  SetRun(SetOperator operator, Context context) {
    this.operator = operator;
    this.context = context;
    this.columns = operator.columns().stream().mapToInt(GroupKey::column).toArray();
    this.table =
        new GroupTable(
            operator.columns(),
            Collections.nCopies(operator.inputs().size(), List.of(new Count(List.of()))),
            0,
            context,
            context.execution().stats(operator.nodeId()));
  }

  @Override
  public Share newPart() {
    return new Share();
  }

  @Override
  public GroupShard finish(List<Share> parts) {
    return table.consolidate();
  }

  @Override
  public @Nullable Batch next() {
    if (groups == null) {
      GroupShard shard = operator.inputs().get(0).open(context).drainInto(this);
      boolean empty = shard.size() == 0 && !table.hasSpilled();
      for (int input = 1; input < operator.inputs().size() && !empty; input++) {
        count(shard, input);
      }
      groups = table.groups(true);
    }
    while (true) {
      Batch rows = batch == null ? null : repeat(batch);
      if (rows != null) {
        return rows;
      }
      context.execution().checkStop();
      batch = groups.next();
      if (batch == null) {
        return null;
      }
      countRepeats(batch);
    }
  }

  @Override
  public void close() {
    table.close();
  }

  /** A row that the first input lacks is not kept, unless its group may be on disk. */
  private void count(GroupShard shard, int input) {
    try (Flow flow = operator.inputs().get(input).open(context)) {
      flow.readAhead();
      for (Batch rows = flow.next(); rows != null; rows = flow.next()) {
        if (table.hasSpilled()) {
          addAll(shard, input, rows);
        } else {
          countKnown(shard, input, rows);
        }
      }
    }
  }

  private void addAll(GroupShard shard, int input, Batch rows) {
    shard.aggregation().add(input, rows, shard.add(rows, columns), 0);
    shard.settle();
  }

  private void countKnown(GroupShard shard, int input, Batch rows) {
    int[] ids = shard.find(rows, columns);
    if (positions.length < rows.size()) {
      positions = new int[rows.size()];
    }
    int known = 0;
    for (int i = 0; i < rows.size(); i++) {
      int id = ids[i];
      positions[known] = i;
      ids[known] = id;
      known += id == KeyTable.ABSENT ? 0 : 1;
    }
    Batch kept = rows.keep(positions, known);
    if (kept != null) {
      shard.aggregation().add(input, kept, ids, 0);
    }
  }

  private void countRepeats(Batch finished) {
    int size = finished.size();
    long most = operator.all() ? Long.MAX_VALUE : 1;
    boolean intersect = operator.kind() == SetOperator.Kind.INTERSECT;
    repeats = new long[size];
    position = 0;
    for (int input = 0; input < operator.inputs().size(); input++) {
      counts.read(table.aggregation().result(input, 0, finished), finished.rows(), size);
      long[] rows = counts.values();
      for (int i = 0; i < size; i++) {
        if (input == 0) {
          repeats[i] = Math.min(rows[i], most);
        } else {
          repeats[i] = intersect ? Math.min(repeats[i], rows[i]) : repeats[i] - rows[i];
        }
      }
    }
  }

  /** The next rows of some groups, or null if they have given all. */
  private @Nullable Batch repeat(Batch finished) {
    long left = 0;
    for (int i = position; i < repeats.length && left < context.settings().batchSize(); i++) {
      left += Math.max(repeats[i], 0);
    }
    int[] index = new int[(int) Math.min(left, context.settings().batchSize())];
    for (int count = 0; count < index.length; ) {
      if (repeats[position] > 0) {
        repeats[position]--;
        index[count++] = position;
      } else {
        position++;
      }
    }
    if (index.length == 0) {
      return null;
    }
    Gather gather = new Gather(index, index.length, false);
    Column[] keys = new Column[operator.columns().size()];
    Arrays.setAll(keys, key -> gather.apply(finished.column(table.aggregation().width() + key)));
    return new Batch(keys, index.length);
  }
}
