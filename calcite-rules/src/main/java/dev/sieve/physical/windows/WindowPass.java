package dev.sieve.physical.windows;

import dev.sieve.physical.aggregates.GroupKeys;
import dev.sieve.physical.aggregates.SortKeys;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.window.Ranking;
import dev.sieve.runtime.window.WindowFunction;
import dev.sieve.runtime.window.WindowOperator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;

/** The calls of a window node that one operator computes, after one sort. */
final class WindowPass {
  /** The partition keys and the order. */
  record Order(ImmutableBitSet keys, List<RelFieldCollation> fields) {}

  /**
   * A compiled call.
   *
   * @param field that of the node which it computes
   * @param reads the columns of its arguments and offsets
   */
  record Call(int field, Order order, WindowFunction function, ImmutableBitSet reads) {}

  private final Order order;
  private final List<Call> calls = new ArrayList<>();

  private WindowPass(Order order) {
    this.order = order;
  }

  /**
   * Gives calls with one order one pass, whatever their frames, and adds the totals of partitions
   * to a pass that sorts those anyway. Passes of ranks alone go last, where a filter can cut them
   * short.
   */
  static List<WindowPass> of(List<Call> calls) {
    Map<Order, WindowPass> byOrder = new LinkedHashMap<>();
    calls.forEach(call -> byOrder.computeIfAbsent(call.order, WindowPass::new).calls.add(call));
    List<WindowPass> passes = new ArrayList<>();
    for (WindowPass pass : byOrder.values()) {
      byOrder.values().stream()
          .filter(host -> pass.canJoin(host))
          .findFirst()
          .ifPresentOrElse(host -> host.calls.addAll(pass.calls), () -> passes.add(pass));
    }
    passes.sort(Comparator.comparing(WindowPass::onlyRanks));
    return passes;
  }

  List<Call> calls() {
    return calls;
  }

  /** The columns that it reads. */
  ImmutableBitSet reads() {
    return ImmutableBitSet.union(calls.stream().map(Call::reads).toList())
        .union(order.keys)
        .union(
            ImmutableBitSet.of(
                order.fields.stream().map(RelFieldCollation::getFieldIndex).toList()));
  }

  /**
   * The operator, whose input has {@code width} columns.
   *
   * @param kept the columns that it must store
   * @param constants those that it needs, and that have one value
   */
  Operator over(
      Operator input,
      SieveWindow window,
      ImmutableBitSet kept,
      ImmutableBitSet constants,
      int width) {
    RelDataType row = window.getInput().getRowType();
    return new WindowOperator(
        input,
        new SpilledColumns(List.copyOf(kept.asList()), List.copyOf(row.getFieldNames())),
        List.copyOf(constants.asList()),
        width,
        GroupKeys.of(window.getInput(), order.keys.asList()),
        order.keys.asList().stream()
            .map(key -> SortKeys.orNatural(new RelFieldCollation(key), row))
            .toList(),
        order.fields.stream().map(key -> SortKeys.orNatural(key, row)).toList(),
        calls.stream().map(Call::function).toList(),
        List.of(),
        window.getId());
  }

  private boolean canJoin(WindowPass host) {
    return order.fields.isEmpty()
        && !host.order.fields.isEmpty()
        && host.order.keys.equals(order.keys)
        && !host.onlyRanks()
        && calls.stream().allMatch(call -> call.function.total() != null);
  }

  private boolean onlyRanks() {
    return calls.stream()
        .allMatch(call -> call.function instanceof Ranking rank && rank.countsEarlierRows());
  }
}
