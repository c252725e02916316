package dev.sieve.logical;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.volcano.RelSubset;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.stream.Delta;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.schema.TransientTable;

/** Finds the uses of correlation variables that a tree does not itself set, and declares them. */
public final class Variables {
  private Variables() {}

  public static List<RexFieldAccess> freeIn(RelNode node) {
    RelNode rel = node instanceof RelSubset subset ? requireNonNull(subset.getOriginal()) : node;
    List<RexFieldAccess> uses = freeIn(Nodes.expressions(rel));
    uses.removeIf(use -> rel.getVariablesSet().contains(variable(use).id));
    for (RelNode input : rel.getInputs()) {
      List<RexFieldAccess> below = freeIn(input);
      if (rel instanceof BiRel) {
        below.removeIf(use -> rel.getVariablesSet().contains(variable(use).id));
      }
      uses.addAll(below);
    }
    return uses;
  }

  public static List<RexFieldAccess> freeIn(List<RexNode> expressions) {
    return uses(expressions, true);
  }

  /** Returns the uses that are not in a sub-query. */
  public static List<RexFieldAccess> directlyIn(List<RexNode> expressions) {
    return uses(expressions, false);
  }

  private static List<RexFieldAccess> uses(List<RexNode> expressions, boolean inSubQueries) {
    List<RexFieldAccess> uses = new ArrayList<>();
    new RexVisitorImpl<Boolean>(true) {
      @Override
      public Boolean visitFieldAccess(RexFieldAccess access) {
        if (access.getReferenceExpr() instanceof RexCorrelVariable) {
          uses.add(access);
        } else {
          access.getReferenceExpr().accept(this);
        }
        return true;
      }

      @Override
      public Boolean visitSubQuery(RexSubQuery subQuery) {
        visitEach(subQuery.operands);
        if (inSubQueries) {
          uses.addAll(freeIn(subQuery.rel));
        }
        return true;
      }
    }.visitEach(expressions);
    return uses;
  }

  /** Returns the node with these as the variables through which sub-queries see its input. */
  public static RelNode declare(RelNode node, Set<CorrelationId> variables) {
    ImmutableSet<CorrelationId> ids = ImmutableSet.copyOf(variables);
    if (node instanceof Filter filter) {
      return LogicalFilter.create(filter.getInput(), filter.getCondition(), ids);
    } else if (node instanceof Project p) {
      return LogicalProject.create(
          p.getInput(), p.getHints(), p.getProjects(), p.getRowType(), ids);
    } else if (node instanceof LogicalJoin j) {
      return LogicalJoin.create(
          j.getLeft(), j.getRight(), j.getHints(), j.getCondition(), ids, j.getJoinType());
    }
    throw new UnsupportedOperationException(
        "A correlated sub-query is not supported in " + node.getRelTypeName());
  }

  public static RexCorrelVariable variable(RexFieldAccess use) {
    return (RexCorrelVariable) use.getReferenceExpr();
  }

  /**
   * Whether a tree gives the same rows wherever it stands, so that they may be kept: it uses no
   * outer row, no work table of a recursion around it, and no stream.
   */
  public static boolean isClosed(RelNode rel) {
    return freeIn(rel).isEmpty() && !readsChangingRows(rel, Set.of());
  }

  private static boolean readsChangingRows(RelNode rel, Set<List<String>> ownWorkTables) {
    if (rel instanceof Delta) {
      return true;
    }
    if (rel instanceof TableScan scan) {
      return scan.getTable().unwrap(TransientTable.class) != null
          && !ownWorkTables.contains(scan.getTable().getQualifiedName());
    }
    RelOptTable work = rel instanceof RepeatUnion union ? union.getTransientTable() : null;
    Set<List<String>> own =
        work == null ? ownWorkTables : Sets.union(ownWorkTables, Set.of(work.getQualifiedName()));
    return rel.getInputs().stream().anyMatch(input -> readsChangingRows(input, own));
  }
}
