package dev.sieve.jdbc;

import dev.sieve.SieveConfig;
import dev.sieve.plan.PlanningContext;
import dev.sieve.sql.ListConvertlets;
import dev.sieve.sql.StatementText;
import java.lang.reflect.Type;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.linq4j.Queryable;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.jspecify.annotations.Nullable;

/** Prepares one statement of a connection, and has its executions supervised. */
final class SievePrepare extends CalcitePrepareImpl {
  private final SieveConnection connection;
  private @Nullable PlanKeepingStatement statement;
  private boolean analyzing;

  SievePrepare(SieveConnection connection) {
    this.connection = connection;
  }

  @Override
  public <T> CalciteSignature<T> prepareSql(
      CalcitePrepare.Context context, Query<T> query, Type elementType, long maxRowCount) {
    String analyzed = query.sql == null ? null : ExplainAnalyze.queryOf(query.sql);
    if (analyzed == null) {
      return supervised(super.prepareSql(context, query, elementType, maxRowCount));
    }
    analyzing = true;
    CalciteSignature<T> signature = super.prepareSql(context, Query.of(analyzed), elementType, -1);
    PlanOutline plan = plan(query.sql);
    if (plan == null || signature.statementType != Meta.StatementType.SELECT) {
      throw ExplainAnalyze.notAQuery();
    }
    return ExplainAnalyze.signature(
        query.sql, signature, supervised(plan, signature), context.getTypeFactory());
  }

  @Override
  public <T> CalciteSignature<T> prepareQueryable(
      CalcitePrepare.Context context, Queryable<T> queryable) {
    return supervised(super.prepareQueryable(context, queryable));
  }

  /** Calcite runs DDL as it prepares it, so this is the last moment to refuse. */
  @Override
  public void executeDdl(CalcitePrepare.Context context, SqlNode node) {
    if (analyzing) {
      throw ExplainAnalyze.notAQuery();
    }
    super.executeDdl(context, node);
  }

  @Override
  protected SqlParser createParser(String sql, SqlParser.Config parserConfig) {
    SieveConfig config = connection.config();
    boolean lists = config.enabled() && config.lists();
    return super.createParser(
        lists ? StatementText.forParser(sql, parserConfig) : sql, parserConfig);
  }

  @Override
  protected CalcitePreparingStmt getPreparingStmt(
      CalcitePrepare.Context context,
      Type elementType,
      CalciteCatalogReader catalog,
      RelOptPlanner planner) {
    if (enableBindable) {
      return super.getPreparingStmt(context, elementType, catalog, planner);
    }
    SieveConfig config = connection.config();
    EnumerableRel.Prefer prefer =
        elementType == Object[].class ? EnumerableRel.Prefer.ARRAY : EnumerableRel.Prefer.CUSTOM;
    RelOptCluster cluster = createCluster(planner, new RexBuilder(context.getTypeFactory()));
    SqlRexConvertletTable convertlets = createConvertletTable();
    statement =
        config.enabled()
            ? new SieveStatement(
                this,
                context,
                catalog,
                prefer,
                cluster,
                ListConvertlets.wrap(convertlets, config),
                config)
            : new PlanKeepingStatement(this, context, catalog, prefer, cluster, convertlets);
    return statement;
  }

  /** The plan that was compiled. DDL and EXPLAIN have none. */
  private @Nullable PlanOutline plan(@Nullable String sql) {
    RelNode plan = statement == null ? null : statement.plan();
    if (plan == null) {
      return null;
    }
    if (!connection.config().enabled()) {
      PlanningContext.of(plan.getCluster()).decline("the whole query", "sieve.enabled is false");
    }
    return PlanOutline.of(sql, plan);
  }

  private <T> CalciteSignature<T> supervised(CalciteSignature<T> stock) {
    PlanOutline plan = plan(stock.sql);
    return plan == null
        ? stock
        : new CalciteSignature<>(
            stock.sql,
            stock.parameters,
            stock.internalParameters,
            stock.rowType,
            stock.columns,
            stock.cursorFactory,
            stock.rootSchema,
            stock.getCollationList(),
            -1,
            supervised(plan, stock),
            stock.statementType);
  }

  private <T> SupervisedPlan<T> supervised(PlanOutline plan, CalciteSignature<T> stock) {
    return new SupervisedPlan<>(
        plan, stock::enumerable, connection::listeners, connection.running());
  }
}
