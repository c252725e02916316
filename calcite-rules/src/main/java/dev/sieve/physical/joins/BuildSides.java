package dev.sieve.physical.joins;

import dev.sieve.codegen.EarlyStop;
import dev.sieve.codegen.RemoteInput;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.stats.Estimator;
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
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.schema.Table;

/**
 * Says which input a join is to try building first: by statistics when they leave no doubt, and
 * else by estimates.
 */
final class BuildSides {
  private static final double UNKNOWN = Double.NaN;

  /**
   * An input that is taken for the smaller may give this many times the other's estimated rows
   * before that is doubted.
   */
  private static final int LEEWAY = 2;

  private static final int LEAST_HEAD_START = 1024;

  /** A row that is built costs about this many times as much as a key that is added to a set. */
  private static final int KEYS_PER_ROW = 2;

  /** An input goes before a grouping that reads this many times its rows. */
  private static final int GROUPED_PER_BUILT = 4;

  /** The rows that each input may give before the other is opened. One of them is zero. */
  record HeadStarts(int left, int right) {}

  private BuildSides() {}

  /**
   * Gives a head start to the input that is estimated to be smaller. A grouping is read whole
   * before its first row, so an input whose keys could spare it most of that goes first too.
   *
   * @param onlyKeys whether the join keeps only the keys of its right input
   * @param leftGains whether the right's keys would filter the left beneath other work
   */
  static HeadStarts headStarts(
      Join join,
      Estimator estimator,
      BuildSide side,
      boolean onlyKeys,
      boolean leftGains,
      boolean rightGains) {
    double left = estimator.rows(join.getLeft());
    double right = estimator.rows(join.getRight());
    double sparedLeft = leftGains ? groupedRows(join.getLeft(), estimator) / GROUPED_PER_BUILT : 0;
    double sparedRight =
        rightGains ? groupedRows(join.getRight(), estimator) / GROUPED_PER_BUILT : 0;
    boolean leftFirst;
    if (sparedRight > Math.max(left, sparedLeft) || sparedLeft > Math.max(right, sparedRight)) {
      leftFirst = sparedRight > sparedLeft;
    } else if (side == BuildSide.SMALLER) {
      leftFirst =
          left * (onlyKeys ? KEYS_PER_ROW : 1) < right
              || (left == right && rightGains && !leftGains);
    } else {
      leftFirst = side == BuildSide.LEFT;
    }
    double other = leftFirst ? Math.max(right, sparedRight) : Math.max(left, sparedLeft);
    int rows = (int) Math.max(LEAST_HEAD_START, LEEWAY * other);
    return leftFirst ? new HeadStarts(rows, 0) : new HeadStarts(0, rows);
  }

  /** The rows that an input groups or windows before it gives its first. */
  private static double groupedRows(RelNode rel, Estimator estimator) {
    if (rel instanceof Aggregate || rel instanceof Window) {
      return estimator.rows(rel.getInput(0));
    }
    return rel instanceof Calc || rel instanceof Project || rel instanceof Filter
        ? groupedRows(rel.getInput(0), estimator)
        : 0;
  }

  static BuildSide choose(RelNode left, RelNode right) {
    if (EarlyStop.isStream(left) || EarlyStop.isStream(right)) {
      return EarlyStop.isStream(left) ? BuildSide.RIGHT : BuildSide.LEFT;
    }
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
        && (scan instanceof EnumerableTableScan || scan instanceof SieveRel)
        && !(scan instanceof RemoteInput)) {
      Table table = scan.getTable().unwrap(Table.class);
      Double rows = table == null ? null : table.getStatistic().getRowCount();
      return rows == null ? UNKNOWN : rows;
    }
    return UNKNOWN;
  }
}
