package dev.sieve.logical.stats;

import com.google.common.collect.ImmutableList;
import dev.sieve.scalar.ColumnEquality;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepRelVertex;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Pair;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the nodes of a plan, logical or physical, each once. It stands in for Calcite's
 * metadata, which has no distinct counts for tables and is slow on deep joins.
 */
public final class Estimator {
  private final IdentityHashMap<RelNode, Estimate> known = new IdentityHashMap<>();

  private final IdentityHashMap<RelNode, Supplier<RelNode>> standIns = new IdentityHashMap<>();

  /** Has a leaf estimated as the tree that it stands for, which is made only if it is needed. */
  public void standIn(RelNode leaf, Supplier<RelNode> tree) {
    standIns.put(leaf, tree);
  }

  /** The number of rows that a node is expected to give. */
  public double rows(RelNode rel) {
    return of(rel).rows();
  }

  public Estimate of(RelNode rel) {
    Estimate estimate = known.get(rel);
    if (estimate == null) {
      Supplier<RelNode> tree = standIns.get(rel);
      estimate = tree == null ? derive(rel) : of(tree.get());
      known.put(rel, estimate);
    }
    return estimate;
  }

  private Estimate derive(RelNode rel) {
    if (rel instanceof HepRelVertex vertex) {
      return of(vertex.getCurrentRel());
    } else if (rel instanceof TableScan scan) {
      return ScanEstimates.of(scan);
    } else if (rel instanceof Filter filter) {
      return of(filter.getInput()).filter(RelOptUtil.conjunctions(filter.getCondition()));
    } else if (rel instanceof Project project) {
      return of(project.getInput()).project(project.getProjects());
    } else if (rel instanceof Calc calc) {
      Pair<ImmutableList<RexNode>, ImmutableList<RexNode>> parts = calc.getProgram().split();
      return of(calc.getInput()).filter(parts.right).project(parts.left);
    } else if (rel instanceof Join join) {
      return join(rel, join.getJoinType(), join.getCondition());
    } else if (rel instanceof JoinLike join) {
      return join(rel, join.type(), join.condition());
    } else if (rel instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (rel instanceof SetOp operation) {
      return setOperation(operation);
    } else if (rel instanceof Sort sort) {
      return limit(sort.getInput(), sort.fetch);
    } else if (rel instanceof EnumerableLimit limit) {
      return limit(limit.getInput(), limit.fetch);
    } else if (rel.getInputs().isEmpty()) {
      return Estimate.ofRows(rel.getCluster().getMetadataQuery().getRowCount(rel));
    }
    RelNode first = rel.getInput(0);
    Estimate input = of(first);
    // Most other nodes keep their first input's rows and columns, and may add columns.
    int kept =
        rel.getRowType().getFieldCount() >= first.getRowType().getFieldCount()
            ? first.getRowType().getFieldCount()
            : 0;
    return new Estimate(
        input.rows(), i -> i < kept ? input.column(i) : ColumnEstimate.unknown(input.rows()));
  }

  private Estimate limit(RelNode input, @Nullable RexNode fetch) {
    return fetch instanceof RexLiteral literal && literal.getValue() instanceof Number count
        ? of(input).limit(count.doubleValue())
        : of(input);
  }

  private Estimate join(RelNode join, JoinRelType type, RexNode condition) {
    Estimate left = of(join.getInput(0));
    Estimate right = of(join.getInput(1));
    int width = join.getInput(0).getRowType().getFieldCount();
    IntFunction<ColumnEstimate> pair = i -> i < width ? left.column(i) : right.column(i - width);
    List<RexNode> conditions = RelOptUtil.conjunctions(condition);
    ImmutableBitSet onRight =
        ImmutableBitSet.range(width, width + join.getInput(1).getRowType().getFieldCount());
    double joined =
        left.rows() * JoinSelectivity.rowsPerLeftRow(type, conditions, pair, onRight, right.rows());
    double rows = type.generatesNullsOnLeft() ? Math.max(joined, right.rows()) : joined;
    if (type == JoinRelType.LEFT_MARK) {
      return new Estimate(rows, i -> i < width ? left.column(i) : ColumnEstimate.unknown(2));
    }
    return new Estimate(
        rows,
        i -> {
          ColumnEstimate column = pair.apply(i);
          if (type == JoinRelType.INNER || type == JoinRelType.SEMI) {
            for (RexNode conjunct : conditions) {
              ColumnEquality key = ColumnEquality.of(conjunct);
              if (key != null && (key.first().getIndex() == i || key.second().getIndex() == i)) {
                column =
                    column.atMost(
                        pair.apply(key.first().getIndex() + key.second().getIndex() - i)
                            .distinct());
              }
            }
          }
          return (i < width ? type.generatesNullsOnLeft() : type.generatesNullsOnRight())
              ? column.padded()
              : column;
        });
  }

  private Estimate aggregate(Aggregate aggregate) {
    Estimate input = of(aggregate.getInput());
    double rows = aggregate.getGroupSets().stream().mapToDouble(keys -> groups(input, keys)).sum();
    return new Estimate(
        rows,
        i -> {
          if (i >= aggregate.getGroupCount()) {
            return ColumnEstimate.unknown(rows);
          }
          ColumnEstimate key = input.column(aggregate.getGroupSet().nth(i));
          return new ColumnEstimate(
              key.distinct(), 0, key.range(), Math.max(rows, key.distinct()), key.guessed());
        });
  }

  /** Keys from one table have no more combinations than it has rows. Its size identifies it. */
  private static double groups(Estimate input, ImmutableBitSet keys) {
    Map<Double, Double> byTable = new HashMap<>();
    for (int key : keys) {
      ColumnEstimate column = input.column(key);
      byTable.merge(
          column.sourceRows(), column.distinct(), (a, b) -> Math.min(a * b, column.sourceRows()));
    }
    return Math.min(input.rows(), byTable.values().stream().reduce(1.0, (a, b) -> a * b));
  }

  private Estimate setOperation(SetOp operation) {
    List<Estimate> inputs = operation.getInputs().stream().map(this::of).toList();
    DoubleSummaryStatistics sizes = inputs.stream().mapToDouble(Estimate::rows).summaryStatistics();
    if (!(operation instanceof Union)) {
      return inputs.get(0).limit(operation instanceof Intersect ? sizes.getMin() : sizes.getMax());
    }
    return new Estimate(
        sizes.getSum(),
        i -> {
          List<ColumnEstimate> parts = inputs.stream().map(input -> input.column(i)).toList();
          ColumnEstimate widest =
              Collections.max(parts, Comparator.comparingDouble(ColumnEstimate::distinct));
          // Branches that each have a constant have different ones.
          return widest.withDistinct(Math.max(widest.distinct(), parts.size()));
        });
  }
}
