package dev.sieve.jdbc;

import dev.sieve.jdbc.prepare.Preparation;
import dev.sieve.sql.RefusedTokens;
import dev.sieve.sql.SieveRexBuilder;
import dev.sieve.sql.StatementText;
import java.lang.reflect.Type;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.interpreter.BindableConvention;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.sql.parser.SqlParser;
import org.apiguardian.api.API;

/**
 * Calcite's prepare step with Sieve's parsing of long lists, and with {@link SievePreparingStmt}. A
 * host that extends {@link CalcitePrepareImpl} extends this instead. Outside a Sieve connection it
 * does what Calcite's does.
 */
@API(status = API.Status.STABLE)
public class SievePrepare extends CalcitePrepareImpl {
  public SievePrepare() {}

  @Override
  protected SqlParser createParser(String sql, SqlParser.Config parserConfig) {
    Preparation preparation = Preparation.current();
    if (preparation == null || !preparation.config().enabled()) {
      return super.createParser(sql, parserConfig);
    }
    String text = RefusedTokens.respell(sql, parserConfig);
    return super.createParser(
        preparation.config().lists() ? StatementText.forParser(text, parserConfig) : text,
        parserConfig);
  }

  @Override
  protected CalcitePreparingStmt getPreparingStmt(
      CalcitePrepare.Context context,
      Type elementType,
      CalciteCatalogReader catalog,
      RelOptPlanner planner) {
    return new SievePreparingStmt(
        this,
        context,
        catalog,
        context.getTypeFactory(),
        context.getRootSchema(),
        elementType == Object[].class ? EnumerableRel.Prefer.ARRAY : EnumerableRel.Prefer.CUSTOM,
        createCluster(planner, new SieveRexBuilder(context.getTypeFactory())),
        enableBindable ? BindableConvention.INSTANCE : EnumerableConvention.INSTANCE,
        createConvertletTable());
  }
}
