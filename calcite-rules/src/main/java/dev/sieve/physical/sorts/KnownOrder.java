package dev.sieve.physical.sorts;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Orders;
import dev.sieve.scalar.KeyKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableHashJoin;
import org.apache.calcite.adapter.enumerable.EnumerableInterpreter;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableMergeJoin;
import org.apache.calcite.adapter.enumerable.EnumerableMergeUnion;
import org.apache.calcite.adapter.enumerable.EnumerableNestedLoopJoin;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.interpreter.Bindables.BindableTableScan;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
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
import org.apache.calcite.rel.type.RelDataType;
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
          rel,
          Orders.beneath(order, calc.getProgram().expandList(calc.getProgram().getProjectList())),
          order);
    } else if (rel instanceof Project project) {
      return project.containsOver()
          ? null
          : through(rel, Orders.beneath(order, project.getProjects()), order);
    } else if (rel instanceof Filter || rel instanceof Sort || rel instanceof EnumerableLimit) {
      return through(rel, order, order);
    } else if (rel instanceof Converter || rel instanceof EnumerableInterpreter) {
      return trace(rel.getInput(0), order) == null ? null : promising(rel, order, rel.getInputs());
    } else if (rel instanceof Join join) {
      return ofJoin(join, order);
    } else if (rel instanceof Union union && !(rel instanceof EnumerableMergeUnion)) {
      return rel instanceof EnumerableRel ? merged(union, order) : null;
    } else if (rel instanceof BindableTableScan scan) {
      RelCollation stored = Orders.map(order, scan.projects::get);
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
    return followsLeft
        ? through(join, Orders.map(order, key -> key < width ? key : -1), order)
        : null;
  }

  /** Calcite's merge compares Java objects, and so tells the two zeros apart. */
  private static @Nullable RelNode merged(Union union, RelCollation order) {
    List<RelDataType> types = RelOptUtil.getFieldTypeList(union.getRowType());
    if (order.getKeys().stream().map(types::get).anyMatch(SqlTypeUtil::isApproximateNumeric)
        || !(union.all || types.stream().allMatch(type -> KeyKind.of(type) == KeyKind.EXACT))) {
      return null;
    }
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : union.getInputs()) {
      RelNode sorted = trace(input, order);
      if (sorted == null
          || !SqlTypeUtil.equalAsStructSansNullability(
              union.getCluster().getTypeFactory(), input.getRowType(), union.getRowType(), null)) {
        return null;
      }
      inputs.add(sorted);
    }
    return EnumerableMergeUnion.create(order, inputs, union.all);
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
}
