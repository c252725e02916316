package dev.sieve.remote;

import dev.sieve.logical.Nodes;
import dev.sieve.remote.catalog.RemoteColumn;
import dev.sieve.remote.operator.ExactTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;

/** Has remote tables give their times with all the digits that they hold. */
public final class RemoteTimes {
  private RemoteTimes() {}

  /** The most digits beyond milliseconds that a node reads from a database, or stores in one. */
  public static int finerDigits(RelNode rel) {
    int digits = 0;
    if (rel instanceof JdbcTableScan scan) {
      digits = finerDigits(scan.jdbcTable);
    } else if (rel instanceof SieveRemoteModify change) {
      digits = change.finerDigits();
    } else if (rel instanceof RemotePart part) {
      int[] most = {0};
      Nodes.any(part.tree(), node -> (most[0] = Math.max(most[0], finerDigits(node))) < 0);
      digits = most[0];
    }
    return digits;
  }

  static int finerDigits(JdbcTable table) {
    return RemoteColumn.of(table).values().stream()
        .mapToInt(column -> column.fractionDigits() - RemoteColumn.MILLIS)
        .reduce(0, Math::max);
  }

  /** Whether a node writes its inputs into a remote statement, and takes exact times in them. */
  public static boolean takesExactTimes(RelNode rel) {
    return rel instanceof SieveRemoteModify;
  }

  /**
   * A remote leaf with its fine times as exact ones. Any other node stays as it is.
   *
   * @param exactType gives the type of an exact time for the declared one
   */
  public static RelNode withExactTimes(RelNode rel, UnaryOperator<RelDataType> exactType) {
    if (takesExactTimes(rel)
        || finerDigits(rel) == 0
        || (rel instanceof JdbcTableScan && RemoteRules.mayUseViews(rel))) {
      return rel;
    }
    RelNode tree = rel instanceof RemotePart part ? part.tree() : rel;
    List<RexNode> fields = new ArrayList<>();
    for (RexNode field : Nodes.fields(tree)) {
      SqlTypeName name = field.getType().getSqlTypeName();
      boolean fine =
          (name == SqlTypeName.TIMESTAMP || name == SqlTypeName.TIME)
              && field.getType().getPrecision() >= RemoteColumn.MILLIS;
      fields.add(
          fine
              ? Nodes.rex(rel)
                  .makeCall(exactType.apply(field.getType()), ExactTime.INSTANCE, List.of(field))
              : field);
    }
    if (RexUtil.isIdentity(fields, tree.getRowType())) {
      return rel;
    }
    // An exact time is in the order of the time that it stands for.
    RelDataType row =
        RexUtil.createStructType(
            rel.getCluster().getTypeFactory(), fields, rel.getRowType().getFieldNames(), null);
    return new RemotePart(
        new LogicalProject(
            rel.getCluster(),
            tree.getTraitSet().replace(Convention.NONE),
            List.of(),
            tree,
            fields,
            row,
            Set.of()));
  }
}
