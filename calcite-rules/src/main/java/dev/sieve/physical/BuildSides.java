package dev.sieve.physical;

import dev.sieve.codegen.SieveRel;
import dev.sieve.runtime.join.BuildSide;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableTableScan;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.schema.Table;

/** Chooses a join's build side from statistics, when they leave no doubt. */
final class BuildSides {
  private static final double UNKNOWN = Double.NaN;

  private BuildSides() {}

  static BuildSide choose(RelNode left, RelNode right) {
    if (atMost(right) <= atLeast(left)) {
      return BuildSide.RIGHT;
    }
    return atMost(left) < atLeast(right) ? BuildSide.LEFT : BuildSide.SMALLER;
  }

  /** The number of rows of an input that reads all of a table with statistics, and else zero. */
  static int knownRows(RelNode rel) {
    double rows = atLeast(rel);
    return Double.isNaN(rows) ? 0 : (int) rows;
  }

  private static double atMost(RelNode rel) {
    RelNode node = rel.stripped();
    if (node instanceof Aggregate aggregate) {
      return aggregate.getGroupCount() == 0
          ? aggregate.getGroupSets().size()
          : aggregate.getGroupSets().size() * atMost(aggregate.getInput());
    }
    boolean dropsRows =
        node instanceof Calc
            || node instanceof Project
            || node instanceof Filter
            || node instanceof Sort
            || node instanceof EnumerableLimit
            || (node instanceof Join join
                && SieveHashJoin.typeOf(join.getJoinType())
                    .filter(type -> !type.makesPairs())
                    .isPresent());
    return dropsRows ? atMost(node.getInput(0)) : rowsOfLeaf(node);
  }

  private static double atLeast(RelNode rel) {
    RelNode node = rel.stripped();
    boolean keepsRows =
        node instanceof Project
            || (node instanceof Calc calc && calc.getProgram().getCondition() == null);
    return keepsRows ? atLeast(node.getInput(0)) : rowsOfLeaf(node);
  }

  /** Calcite's estimate for a table without statistics is a made-up 100, so the table is asked. */
  private static double rowsOfLeaf(RelNode node) {
    if (node instanceof Values values) {
      return values.getTuples().size();
    }
    if (node instanceof TableScan scan
        && (scan instanceof EnumerableTableScan || scan instanceof SieveRel)) {
      Table table = scan.getTable().unwrap(Table.class);
      Double rows = table == null ? null : table.getStatistic().getRowCount();
      return rows == null ? UNKNOWN : rows;
    }
    return UNKNOWN;
  }
}
