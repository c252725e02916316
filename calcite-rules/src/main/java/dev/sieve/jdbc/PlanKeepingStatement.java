package dev.sieve.jdbc;

import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.jspecify.annotations.Nullable;

/** A statement that is prepared exactly as Calcite does it, and tells which plan it compiled. */
class PlanKeepingStatement extends CalcitePrepareImpl.CalcitePreparingStmt {
  private @Nullable RelNode plan;

  PlanKeepingStatement(
      CalcitePrepareImpl prepare,
      CalcitePrepare.Context context,
      CalciteCatalogReader catalog,
      EnumerableRel.Prefer prefer,
      RelOptCluster cluster,
      SqlRexConvertletTable convertlets) {
    super(
        prepare,
        context,
        catalog,
        context.getTypeFactory(),
        context.getRootSchema(),
        prefer,
        cluster,
        EnumerableConvention.INSTANCE,
        convertlets);
  }

  final @Nullable RelNode plan() {
    return plan;
  }

  @Override
  protected PreparedResult implement(RelRoot root) {
    plan = root.rel;
    return super.implement(root);
  }
}
