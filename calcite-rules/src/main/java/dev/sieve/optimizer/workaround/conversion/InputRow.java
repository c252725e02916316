package dev.sieve.optimizer.workaround.conversion;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a node's expressions read. A correlation variable's type still has the field names
 * of the row that it was made for, which tell where its fields are now.
 */
record InputRow(RelNode rel) {
  static InputRow of(RelNode node) {
    if (!(node instanceof Join join)) {
      return new InputRow(node.getInput(0));
    }
    RexNode always = Nodes.rex(join).makeLiteral(true);
    return new InputRow(
        LogicalJoin.create(
            join.getLeft(), join.getRight(), List.of(), always, Set.of(), JoinRelType.INNER));
  }

  /** Returns the use in terms of this row, or null if there is no telling which field it means. */
  @Nullable RexNode bind(RexFieldAccess use) {
    int index = trace(use);
    if (index < 0) {
      return fitsInPlace(use) ? use : null;
    } else if (describes(use, rel)) {
      return use;
    }
    RexBuilder rex = Nodes.rex(rel);
    RexNode moved =
        rex.makeFieldAccess(rex.makeCorrel(rel.getRowType(), Variables.variable(use).id), index);
    return Scalars.fit(rex, moved, use.getType());
  }

  /** Follows a field up from the row that its variable describes. Returns its index, or -1. */
  int trace(RexFieldAccess use) {
    if (describes(use, rel)) {
      return use.getField().getIndex();
    } else if (!(rel instanceof Filter || rel instanceof Project || rel instanceof Aggregate)) {
      return -1;
    }
    int below = of(rel).trace(use);
    if (below < 0 || rel instanceof Filter) {
      return below;
    }
    return rel instanceof Aggregate aggregate
        ? aggregate.getGroupSet().indexOf(below)
        : ((Project) rel).getProjects().indexOf(Nodes.field(rel.getInput(0), below));
  }

  /** A host's own rules may have renamed the fields, or dropped some at the end. */
  private boolean fitsInPlace(RexFieldAccess use) {
    List<String> names = rel.getRowType().getFieldNames();
    int named = names.indexOf(use.getField().getName());
    if (named == use.getField().getIndex()) {
      return true;
    }
    RelDataType row = Variables.variable(use).getType();
    return !(named >= 0 && isGrouped(rel))
        && row.getFieldCount() == names.size()
        && SqlTypeUtil.equalAsStructSansNullability(
            rel.getCluster().getTypeFactory(), row, rel.getRowType(), null);
  }

  private static boolean isGrouped(RelNode rel) {
    return rel instanceof Aggregate || (rel instanceof Filter f && isGrouped(f.getInput()));
  }

  /** Fields that Calcite has added at the end do not matter. */
  private static boolean describes(RexFieldAccess use, RelNode rel) {
    List<String> expected = Variables.variable(use).getType().getFieldNames();
    List<String> names = rel.getRowType().getFieldNames();
    return names.size() >= expected.size() && names.subList(0, expected.size()).equals(expected);
  }
}
