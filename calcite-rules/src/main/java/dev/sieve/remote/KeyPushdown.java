package dev.sieve.remote;

import dev.sieve.codegen.FilterRouting;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.logical.context.Plans;
import dev.sieve.remote.operator.KeyTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Places the test of a join's keys in a remote tree, as far down as a local join filter would go.
 *
 * <pre>
 * Aggregate(group=[k])          Aggregate(group=[k])
 *   Union(a, b)           =&gt;      Union(Filter(k IN keys) a, Filter(k IN keys) b)
 * </pre>
 */
final class KeyPushdown {
  private final int slot;
  private final RelDataType type;

  private KeyPushdown(int slot, RelDataType type) {
    this.slot = slot;
    this.type = type;
  }

  /** The tree with the keys of a slot tested against one of its columns. */
  static RelNode place(RelNode tree, int column, int slot) {
    return new KeyPushdown(slot, Nodes.field(tree, column).getType()).push(tree, column);
  }

  private RelNode push(RelNode rel, int column) {
    RelNode node = rel instanceof SubQueryJoin join ? asCalciteJoin(join) : rel;
    List<RelNode> inputs = new ArrayList<>();
    boolean complete = false;
    for (RelNode input : rel.getInputs()) {
      int ordinal = inputs.size();
      List<Integer> moved = FilterRouting.into(node, ordinal, List.of(column));
      boolean own =
          node instanceof Join join
              ? (ordinal == 0) == (column < Nodes.width(join.getLeft()))
              : ordinal == 0 || node instanceof Union;
      // A string that equals the key by one column's collation need not by another's.
      boolean moves = moved != null && (own || !SqlTypeUtil.isCharacter(type));
      inputs.add(moved != null && moves ? push(input, moved.get(0)) : input);
      complete =
          node instanceof Union ? moves && (complete || ordinal == 0) : complete || (moves && own);
    }
    RelNode pushed = Plans.withInputs(rel, inputs);
    if (complete) {
      return pushed;
    }
    KeyTest test = new KeyTest(slot);
    return LogicalFilter.create(pushed, Nodes.rex(rel).makeCall(test, Nodes.field(pushed, column)));
  }

  /** A mark join keeps its left rows as an anti join does, and its mark is past their columns. */
  private static Join asCalciteJoin(SubQueryJoin join) {
    JoinRelType type = join.type() == JoinRelType.LEFT_MARK ? JoinRelType.ANTI : join.type();
    return LogicalJoin.create(
        join.getLeft(), join.getRight(), List.of(), join.condition(), Set.of(), type);
  }
}
