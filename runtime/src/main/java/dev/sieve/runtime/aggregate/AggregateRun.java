package dev.sieve.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Sink;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of an {@link AggregateOperator}. Each thread groups its share of the input by the finest
 * sets. The shares are combined, and each set then goes out in turn, and rolls up into coarser ones
 * as it does.
 */
final class AggregateRun
    implements BatchStream, Resource, Sink<AggregateRun.Share, AggregateRun.Share> {
  private final AggregateOperator operator;
  private final Context context;
  private final NodeStats stats;
  private final Resources resources = new Resources();

  /** The sets that have tables and have not gone out, by their index. */
  private final Map<Integer, SetGroups> pending = new HashMap<>();

  /** Whether a thread has the tables of {@link #pending}, so that the next needs its own. */
  private boolean shared;

  private int set = -1;
  private @Nullable SetGroups current;
  private BatchStream groups = () -> null;

  /** One thread's tables for the sets that read the input. */
  record Share(List<SetGroups> sets) implements Sink.Part {
    @Override
    public void add(Batch batch) {
      for (SetGroups set : sets) {
        set.add(batch);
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
    if (!shared) {
      shared = true;
      return whole();
    }
    List<SetGroups> siblings =
        setsFrom(-1).mapToObj(index -> requireNonNull(pending.get(index)).sibling()).toList();
    siblings.forEach(resources::add);
    return new Share(siblings);
  }

  @Override
  public Share finish(List<Share> parts) {
    shared = false;
    Share whole = whole();
    for (Share part : parts) {
      for (int i = 0; i < part.sets().size() && !part.equals(whole); i++) {
        whole.sets().get(i).absorb(part.sets().get(i));
      }
    }
    return whole;
  }

  @Override
  public @Nullable Batch next() {
    if (set < 0) {
      start(-1);
      operator.inputs().forEach(input -> input.open(context).drainInto(this));
    }
    Batch batch = groups.next();
    while (batch == null && nextSet()) {
      batch = groups.next();
    }
    return batch == null ? null : rows(requireNonNull(current), batch);
  }

  @Override
  public void close() {
    resources.close();
  }

  private boolean nextSet() {
    groups = () -> null;
    if (current != null) {
      current.close();
    }
    current = pending.remove(++set);
    if (current != null) {
      groups = current.finish(start(set), context.execution());
    }
    return current != null;
  }

  /** Makes the tables of the sets that another set feeds, or that the input does. */
  private List<SetGroups> start(int finer) {
    List<SetGroups> started = new ArrayList<>();
    for (int index : setsFrom(finer).toArray()) {
      SetGroups tables =
          new SetGroups(operator.sets().get(index).keys(), operator.feeds(), context, stats);
      resources.add(tables);
      pending.put(index, tables);
      started.add(tables);
    }
    return started;
  }

  private IntStream setsFrom(int finer) {
    return IntStream.range(0, operator.sets().size())
        .filter(index -> operator.sets().get(index).finer() == finer);
  }

  private Batch rows(SetGroups tables, Batch finished) {
    Column[] columns = new Column[operator.keys().size() + operator.outputs().size()];
    int at = 0;
    for (GroupKey key : operator.keys()) {
      columns[at++] = tables.key(key, finished);
    }
    for (AggregateOperator.Output output : operator.outputs()) {
      columns[at++] =
          output instanceof AggregateOperator.Result result
              ? tables.result(result.feed(), result.measure(), finished)
              : constant(((AggregateOperator.PerSet) output).values().get(set), finished.size());
    }
    return finished.withColumns(columns);
  }

  private static Column constant(@Nullable Object value, int count) {
    if (value == null) {
      return Column.NULL;
    }
    @Nullable Object[] values = new Object[count];
    Arrays.fill(values, value);
    return new ValueColumn(values);
  }

  private Share whole() {
    return new Share(setsFrom(-1).mapToObj(index -> requireNonNull(pending.get(index))).toList());
  }
}
