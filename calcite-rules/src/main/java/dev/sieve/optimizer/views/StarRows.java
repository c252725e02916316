package dev.sieve.optimizer.views;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Plans;
import dev.sieve.scalar.CastEffect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.materialize.Lattice;
import org.apache.calcite.materialize.LatticeChildNode;
import org.apache.calcite.materialize.LatticeNode;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexTableInputRef;
import org.apache.calcite.rex.RexTableInputRef.RelTableRef;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.mapping.IntPair;
import org.jspecify.annotations.Nullable;

/**
 * A tree of joins, restated over the columns of a lattice.
 *
 * @param conditions all but the lattice's own joins
 */
record StarRows(List<RexNode> columns, List<RexNode> conditions) {
  /** Null unless the tree joins the fact table to nothing but dimensions, as the lattice does. */
  static @Nullable StarRows of(RelNode tree, Lattice lattice) {
    if (Plans.anyNode(tree, rel -> !onlySelects(rel))) {
      return null;
    }
    RelMetadataQuery metadata = tree.getCluster().getMetadataQuery();
    Set<RelTableRef> tables = metadata.getTableReferences(tree);
    RelOptPredicateList predicates = metadata.getAllPredicates(tree);
    if (tables == null || predicates == null) {
      return null;
    }
    List<RexNode> conditions = new ArrayList<>();
    predicates.pulledUpPredicates.forEach(p -> conditions.addAll(RelOptUtil.conjunctions(p)));
    Map<LatticeNode, RelTableRef> uses = new HashMap<>();
    Map<RelTableRef, Integer> offsets = new HashMap<>();
    for (LatticeNode node : lattice.rootNode.descendants) {
      for (RelTableRef table : tables) {
        if (node.alias != null
            && !uses.containsKey(node)
            && !offsets.containsKey(table)
            && table.getQualifiedName().equals(node.table.t.getQualifiedName())
            && (!(node instanceof LatticeChildNode child)
                || takeLinks(conditions, uses.get(child.parent), table, child.link))) {
          uses.put(node, table);
          offsets.put(table, lattice.firstColumn(node.alias));
        }
      }
    }
    if (offsets.size() < tables.size()) {
      return null;
    }
    List<RexNode> columns = new ArrayList<>();
    for (RexNode field : Nodes.fields(tree)) {
      Set<RexNode> lineage = metadata.getExpressionLineage(tree, field);
      if (lineage == null || lineage.size() != 1) {
        return null;
      }
      columns.addAll(lineage);
    }
    RexShuttle toLattice =
        new RexShuttle() {
          @Override
          public RexNode visitTableInputRef(RexTableInputRef column) {
            return new RexInputRef(
                offsets.getOrDefault(column.getTableRef(), 0) + column.getIndex(),
                column.getType());
          }
        };
    return new StarRows(toLattice.apply(columns), toLattice.apply(conditions));
  }

  private static boolean onlySelects(RelNode rel) {
    if (rel instanceof TableScan scan) {
      return scan.getRowType().equals(scan.getTable().getRowType());
    }
    return (rel instanceof Filter
            || (rel instanceof Project project && !project.containsOver())
            || (rel instanceof LogicalJoin join && join.getJoinType() == JoinRelType.INNER))
        && Nodes.isMovable(rel)
        && !Plans.hasSubQuery(rel);
  }

  /** Removes the equalities that join a dimension to its parent, if all of them are there. */
  private static boolean takeLinks(
      List<RexNode> conditions,
      @Nullable RelTableRef parent,
      RelTableRef child,
      List<IntPair> links) {
    List<RexNode> rest = new ArrayList<>(conditions);
    for (IntPair link : links) {
      if (parent == null
          || !rest.removeIf(
              condition ->
                  condition instanceof RexCall equality
                      && equality.isA(SqlKind.EQUALS)
                      && reads(equality, parent, link.source)
                      && reads(equality, child, link.target))) {
        return false;
      }
    }
    conditions.retainAll(rest);
    return true;
  }

  private static boolean reads(RexCall equality, RelTableRef table, int field) {
    return equality.operands.stream()
        .anyMatch(
            operand ->
                CastEffect.bareValue(operand) instanceof RexTableInputRef column
                    && column.getTableRef().equals(table)
                    && column.getIndex() == field);
  }
}
