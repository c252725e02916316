package dev.sieve.physical.joins;

import dev.sieve.logical.Nodes;
import dev.sieve.runtime.vector.KeyType;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableInterpreter;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableMergeJoin;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinInfo;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexProgram;

/** Decides whether a merge join can be trusted to find its inputs sorted, without sorting them. */
public final class SortedInputs {
  private SortedInputs() {}

  public static boolean canMerge(Join join, JoinCondition condition) {
    JoinInfo info = join.analyzeCondition();
    return hasPlainKeys(condition)
        && condition.keys().size() == info.leftKeys.size()
        && comesSorted(join.getLeft(), info.leftKeys)
        && comesSorted(join.getRight(), info.rightKeys);
  }

  /** Whether Java's equality and order, which Calcite's joins use, agree with "=" on all keys. */
  static boolean hasPlainKeys(JoinCondition condition) {
    return condition.keys().stream()
        .allMatch(
            key ->
                key.left().getType().getSqlTypeName() == key.right().getType().getSqlTypeName()
                    && (key.type() == KeyType.Basic.INTEGER || key.type() == KeyType.Basic.OBJECT));
  }

  /** Whether the fields come, unchanged, from a table that is sorted. */
  private static boolean comesSorted(RelNode rel, List<Integer> fields) {
    RelNode node = rel.stripped();
    if (!(node instanceof EnumerableRel)) {
      return node instanceof TableScan;
    }
    if (node instanceof Calc calc) {
      List<Integer> sources = fields.stream().map(calc.getProgram()::getSourceField).toList();
      RexProgram program = calc.getProgram();
      boolean unchanged =
          fields.stream()
              .allMatch(
                  field ->
                      program.expandLocalRef(program.getProjectList().get(field))
                          instanceof RexInputRef);
      return unchanged && comesSorted(calc.getInput(), sources);
    }
    if (node instanceof Project project) {
      List<Integer> sources =
          fields.stream()
              .map(
                  field ->
                      project.getProjects().get(field) instanceof RexInputRef ref
                          ? ref.getIndex()
                          : -1)
              .toList();
      return !sources.contains(-1) && comesSorted(project.getInput(), sources);
    }
    if (node instanceof Filter
        || node instanceof EnumerableLimit
        || node instanceof EnumerableInterpreter) {
      return comesSorted(node.getInput(0), fields);
    }
    // VALUES are too few for a merge to matter, and a remote source may sort by other rules.
    return node instanceof TableScan
        || (node instanceof EnumerableMergeJoin join
            && (join.getJoinType() == JoinRelType.INNER
                || Collections.max(fields) < Nodes.width(join.getLeft())));
  }
}
