package dev.sieve.physical.sorts;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Orders;
import dev.sieve.scalar.CastEffect;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.adapter.enumerable.EnumerableHashJoin;
import org.apache.calcite.adapter.enumerable.EnumerableInterpreter;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableMergeJoin;
import org.apache.calcite.adapter.enumerable.EnumerableMergeUnion;
import org.apache.calcite.adapter.enumerable.EnumerableNestedLoopJoin;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.interpreter.Bindables.BindableTableScan;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.Converter;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Traces an order of a physical plan's rows to a sort, or to a source that declares it.
 *
 * <p>Calcite's traits cannot tell. They take {@code -x} for sorted if {@code x} is any key of an
 * order, and forget where the NULLs are. They credit a window with its input's order, a left merge
 * join with its right input's, and a scan of some columns with the order of others.
 */
public final class KnownOrder {
  private KnownOrder() {}

  /** The plan, with the order in the traits of the nodes that keep it, or null if none is known. */
  public static @Nullable RelNode trace(RelNode rel, RelCollation order) {
    if (rel instanceof Sort sort && !sort.collation.getKeys().isEmpty()) {
      return sort.collation.satisfies(order) ? rel : null;
    } else if (rel instanceof Calc calc) {
      return through(
          rel, map(order, calc.getProgram().expandList(calc.getProgram().getProjectList())), order);
    } else if (rel instanceof Project project) {
      return project.containsOver() ? null : through(rel, map(order, project.getProjects()), order);
    } else if (rel instanceof Filter || rel instanceof Sort || rel instanceof EnumerableLimit) {
      return through(rel, order, order);
    } else if (rel instanceof Converter || rel instanceof EnumerableInterpreter) {
      return trace(rel.getInput(0), order) == null ? null : promising(rel, order, rel.getInputs());
    } else if (rel instanceof Join join) {
      return ofJoin(join, order);
    } else if (rel instanceof Union union && !(rel instanceof EnumerableMergeUnion)) {
      return union.all && rel instanceof EnumerableRel ? merged(union, order) : null;
    } else if (rel instanceof BindableTableScan scan) {
      RelCollation stored = map(order, scan.projects::get);
      return stored != null && Orders.promises(scan, stored) ? rel : null;
    }
    return !(rel instanceof Window || rel instanceof Values) && Orders.promises(rel, order)
        ? rel
        : null;
  }

  private static @Nullable RelNode ofJoin(Join join, RelCollation order) {
    int width = Nodes.width(join.getLeft());
    if (join instanceof EnumerableMergeJoin) {
      RelCollation left = RelCollations.of(join.analyzeCondition().leftKeys);
      RelCollation right = RelCollations.of(join.analyzeCondition().rightKeys.incr(width));
      boolean holds =
          left.satisfies(order)
              || (join.getJoinType() == JoinRelType.INNER && right.satisfies(order));
      return holds ? promising(join, order, join.getInputs()) : null;
    }
    boolean followsLeft =
        (join instanceof EnumerableHashJoin || join instanceof EnumerableNestedLoopJoin)
            && !join.getJoinType().generatesNullsOnLeft();
    return followsLeft ? through(join, map(order, key -> key < width ? key : -1), order) : null;
  }

  /** Calcite's merge tells the two zeros apart, and so would ignore the keys that follow. */
  private static @Nullable RelNode merged(Union union, RelCollation order) {
    if (order.getKeys().stream()
        .anyMatch(key -> SqlTypeUtil.isApproximateNumeric(Nodes.field(union, key).getType()))) {
      return null;
    }
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : union.getInputs()) {
      RelNode sorted = trace(input, order);
      if (sorted == null) {
        return null;
      }
      inputs.add(sorted);
    }
    return EnumerableMergeUnion.create(order, inputs, true);
  }

  /** A node that has an order if its first input has another. */
  private static @Nullable RelNode through(
      RelNode rel, @Nullable RelCollation beneath, RelCollation order) {
    RelNode first = beneath == null ? null : trace(rel.getInput(0), beneath);
    if (first == null) {
      return null;
    }
    List<RelNode> inputs = new ArrayList<>(rel.getInputs());
    inputs.set(0, first);
    return promising(rel, order, inputs);
  }

  /** An adapter's nodes are only looked at. */
  private static RelNode promising(RelNode rel, RelCollation order, List<RelNode> inputs) {
    return rel instanceof EnumerableRel && !(rel instanceof Sort)
        ? rel.copy(rel.getTraitSet().replace(order), inputs)
        : rel;
  }

  private static @Nullable RelCollation map(RelCollation order, List<RexNode> columns) {
    return map(
        order,
        key ->
            CastEffect.bareValue(columns.get(key)) instanceof RexInputRef ref
                ? ref.getIndex()
                : -1);
  }

  /** The order by each key's source, or null if one has the source -1. A repeated key is idle. */
  private static @Nullable RelCollation map(RelCollation order, IntUnaryOperator sources) {
    List<RelFieldCollation> keys = new ArrayList<>();
    for (RelFieldCollation key : order.getFieldCollations()) {
      int source = sources.applyAsInt(key.getFieldIndex());
      if (source < 0) {
        return null;
      } else if (!RelCollations.ordinals(keys).contains(source)) {
        keys.add(key.withFieldIndex(source));
      }
    }
    return RelCollations.of(keys);
  }
}
