package dev.sieve.jdbc;

import dev.sieve.SieveConfig;
import dev.sieve.sql.ListConvertlets;
import java.lang.reflect.Type;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rex.RexBuilder;

/** Prepares statements with Sieve's hooks. */
public final class SievePrepare extends CalcitePrepareImpl {
  public SievePrepare() {}

  @Override
  protected CalcitePreparingStmt getPreparingStmt(
      CalcitePrepare.Context context,
      Type elementType,
      CalciteCatalogReader catalog,
      RelOptPlanner planner) {
    SieveConfig config =
        SieveConfig.of(
            ((CalciteConnection) context.getDataContext().getQueryProvider()).getProperties());
    if (!config.enabled()) {
      return super.getPreparingStmt(context, elementType, catalog, planner);
    }
    return new SieveStatement(
        this,
        context,
        catalog,
        elementType == Object[].class ? EnumerableRel.Prefer.ARRAY : EnumerableRel.Prefer.CUSTOM,
        createCluster(planner, new RexBuilder(context.getTypeFactory())),
        ListConvertlets.wrap(createConvertletTable(), config),
        config);
  }
}
