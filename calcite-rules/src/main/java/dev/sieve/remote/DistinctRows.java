package dev.sieve.remote;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.remote.operator.ExactText;
import dev.sieve.remote.text.RemoteDialect;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Has a database remove duplicate rows, but only those that Sieve would find equal too. Under a
 * collation 'abc' may equal 'ABC', so a string is grouped by its bytes as well.
 *
 * <pre>
 * tree(k, s)  =&gt;  Project(k, s), Aggregate(k, s, bytes(s)), tree
 * </pre>
 */
final class DistinctRows {
  private DistinctRows() {}

  /** Returns the same tree if it has no duplicates, or a column that cannot be grouped safely. */
  static RelNode of(RelNode tree, RemoteDialect dialect) {
    if (tree instanceof Project project
        && project.getProjects().stream().allMatch(RexLiteral.class::isInstance)) {
      return LogicalSort.create(
          tree, RelCollations.EMPTY, null, Scalars.integer(Nodes.rex(tree), 1));
    }
    List<RexNode> keys = Nodes.fields(tree);
    for (RexNode field : Nodes.fields(tree)) {
      RelDataType type = field.getType();
      if (SqlTypeUtil.isCharacter(type) && ExactText.isKnownTo(dialect)) {
        keys.add(Nodes.rex(tree).makeCall(ExactText.INSTANCE, field));
      } else if (!Portability.isPortable(type)
          && type.getSqlTypeName() != SqlTypeName.UUID
          && !SqlTypeUtil.isDatetime(type)
          && !SqlTypeUtil.isApproximateNumeric(type)) {
        return tree;
      }
    }
    if (tree instanceof Aggregate || Nodes.isLimit(tree)) {
      return tree;
    }
    RelNode distinct = Nodes.aggregate(Nodes.project(tree, keys), keys.size(), List.of());
    return Nodes.project(distinct, Nodes.fields(distinct, 0, Nodes.width(tree)), tree.getRowType());
  }
}
