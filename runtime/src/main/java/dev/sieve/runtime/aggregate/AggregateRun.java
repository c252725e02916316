package dev.sieve.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Sink;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of an {@link AggregateOperator}. Each thread groups its share of the input by the finest
 * sets. Each set then goes out in turn, and rolls up into coarser ones as it does. Those go next,
 * so that even a large CUBE has few tables at a time.
 */
final class AggregateRun implements BatchStream, Resource, Sink<AggregateRun.Share, Long> {
  /**
   * Each table has scratch arrays as long as the batches that it is given. Beyond this many tables
   * the batches are cut, so that those arrays take no more in all.
   */
  private static final int TABLES_WITH_WHOLE_BATCHES = 16;

  private final AggregateOperator operator;
  private final Context context;
  private final NodeStats stats;

  /** The sets that have tables and have not gone out. */
  private final Deque<Pending> pending = new ArrayDeque<>();

  private int threads;

  /** The morsels of the inputs that have been read. */
  private long morsels;

  private boolean started;
  private @Nullable Pending current;
  private BatchStream groups = () -> null;

  private record Pending(int index, SetGroups tables) {}

  /** One thread's way into the sets that read the input. */
  final class Share implements Sink.Part {
    private final List<SetGroups.Input> sets = new ArrayList<>();
    private final int rowsAtOnce;
    private long lastMorsel;

    Share(int thread) {
      pending.forEach(set -> sets.add(set.tables.input(thread)));
      long tables = sets.size() * (1 + operator.feeds().stream().filter(Feed::isDistinct).count());
      rowsAtOnce =
          tables <= TABLES_WITH_WHOLE_BATCHES
              ? Settings.MAX_BATCH_SIZE
              : (int)
                  Math.max(
                      1,
                      (long) context.settings().batchSize() * TABLES_WITH_WHOLE_BATCHES / tables);
      startMorsel(0);
    }

    @Override
    public void startMorsel(long number) {
      lastMorsel = morsels + number;
      sets.forEach(set -> set.startMorsel(lastMorsel));
    }

    @Override
    public void add(Batch batch) {
      for (int from = 0; from < batch.size(); from += rowsAtOnce) {
        Batch piece = batch.slice(from, Math.min(rowsAtOnce, batch.size() - from));
        for (SetGroups.Input set : sets) {
          set.add(piece);
        }
      }
    }
  }

  AggregateRun(AggregateOperator operator, Context context) {
    this.operator = operator;
    this.context = context;
    this.stats = context.execution().stats(operator.nodeId());
  }

  @Override
  public Share newPart() {
    return new Share(threads++);
  }

  /** Returns the morsels of all inputs so far. */
  @Override
  public Long finish(List<Share> parts) {
    threads = 0;
    return parts.stream().mapToLong(part -> part.lastMorsel).max().orElseThrow() + 1;
  }

  @Override
  public @Nullable Batch next() {
    if (!started) {
      started = true;
      start(-1);
      boolean sequential = operator.feeds().stream().anyMatch(Feed::isSequential);
      for (Operator input : operator.inputs()) {
        Flow flow = input.open(context);
        flow.readAhead();
        morsels = (sequential ? flow.serial() : flow).drainInto(this);
      }
    }
    Batch batch = groups.next();
    while (batch == null && nextSet()) {
      batch = groups.next();
    }
    return batch == null ? null : rows(requireNonNull(current).index, batch);
  }

  @Override
  public void close() {
    Throwable failure = current == null ? null : Resources.closeAfter(null, current.tables);
    current = null;
    while (!pending.isEmpty()) {
      failure = Resources.closeAfter(failure, pending.pop().tables);
    }
    Resources.rethrow(failure);
  }

  private boolean nextSet() {
    groups = () -> null;
    if (current != null) {
      current.tables.close();
    }
    current = pending.poll();
    if (current != null) {
      groups = current.tables.finish(start(current.index));
    }
    return current != null;
  }

  /** Makes the tables of the sets that another set feeds, or that the input does. */
  private List<SetGroups> start(int finer) {
    List<SetGroups> fed = new ArrayList<>();
    for (int index = operator.sets().size() - 1; index > finer; index--) {
      AggregateOperator.GroupingSet set = operator.sets().get(index);
      if (set.finer() == finer) {
        SetGroups tables = new SetGroups(set.keys(), operator.feeds(), 0, context, stats);
        pending.push(new Pending(index, tables));
        fed.add(tables);
      }
    }
    return fed;
  }

  private Batch rows(int set, Batch finished) {
    List<GroupKey> own = operator.sets().get(set).keys();
    Column[] columns = new Column[operator.keys().size() + operator.outputs().size()];
    int at = 0;
    for (GroupKey key : operator.keys()) {
      columns[at++] = own.contains(key) ? finished.column(own.indexOf(key)) : Column.NULL;
    }
    for (AggregateOperator.Output output : operator.outputs()) {
      columns[at++] =
          output instanceof AggregateOperator.Result result
              ? finished.column(own.size() + indexOf(result))
              : constant(((AggregateOperator.PerSet) output).values().get(set), finished.extent());
    }
    return finished.withColumns(columns);
  }

  /** Its place among the results of all feeds. */
  private int indexOf(AggregateOperator.Result result) {
    int index = result.measure();
    for (Feed feed : operator.feeds().subList(0, result.feed())) {
      index += feed.measures().size();
    }
    return index;
  }

  private static Column constant(@Nullable Object value, int count) {
    if (value == null) {
      return Column.NULL;
    }
    @Nullable Object[] values = new Object[count];
    Arrays.fill(values, value);
    return new ValueColumn(values, ObjectSizes.of(value));
  }
}
