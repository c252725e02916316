package dev.sieve.jdbc.prepare;

import dev.sieve.SieveConfig;
import dev.sieve.jdbc.run.PlanOutline;
import dev.sieve.jdbc.run.StatementCall;
import dev.sieve.jdbc.run.SupervisedPlan;
import dev.sieve.jdbc.run.Supervisor;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.StopSignal;
import dev.sieve.sql.ExactTypeFactory;
import java.lang.reflect.Type;
import java.util.function.Supplier;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.jdbc.CalcitePrepare.CalciteSignature;
import org.apache.calcite.linq4j.Queryable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Runs a prepare step, Sieve's or a host's, for a Sieve connection, and has the executions of its
 * statements supervised.
 */
public record SupervisingPrepare(CalcitePrepare step, SieveConfig config, Supervisor supervisor)
    implements CalcitePrepare {
  @Override
  public <T> CalciteSignature<T> prepareSql(
      CalcitePrepare.Context given, Query<T> query, Type elementType, long maxRowCount) {
    if (query.sql == null) {
      Query<T> plan = query.rel == null ? query : Query.of(FinishedPlan.hideIfFinished(query.rel));
      return prepare(
          given,
          Preparation.Purpose.PLAN,
          null,
          maxRowCount,
          () -> step.prepareSql(given, plan, elementType, -1));
    }
    CalcitePrepare.Context context = config.enabled() ? ExactTypeFactory.in(given) : given;
    String analyzed = ExplainAnalyze.queryOf(query.sql);
    return prepare(
        given,
        analyzed == null ? Preparation.Purpose.SQL : Preparation.Purpose.EXPLAIN_ANALYZE,
        query.sql,
        maxRowCount,
        () ->
            step.prepareSql(
                context, analyzed == null ? query : Query.of(analyzed), elementType, -1));
  }

  @Override
  public <T> CalciteSignature<T> prepareQueryable(
      CalcitePrepare.Context context, Queryable<T> queryable) {
    return prepare(
        context,
        Preparation.Purpose.SQL,
        null,
        -1,
        () -> step.prepareQueryable(context, queryable));
  }

  @Override
  public ParseResult parse(CalcitePrepare.Context context, String sql) {
    return step.parse(context, sql);
  }

  @Override
  public ConvertResult convert(CalcitePrepare.Context context, String sql) {
    return step.convert(context, sql);
  }

  @Override
  public void executeDdl(CalcitePrepare.Context context, SqlNode node) {
    step.executeDdl(context, node);
  }

  @Override
  public AnalyzeViewResult analyzeView(CalcitePrepare.Context context, String sql, boolean fail) {
    return step.analyzeView(context, sql, fail);
  }

  private <T> CalciteSignature<T> prepare(
      CalcitePrepare.Context context,
      Preparation.Purpose purpose,
      @Nullable String sql,
      long maxRows,
      Supplier<CalciteSignature<T>> compile) {
    StopSignal stop = StatementCall.stopSignal();
    Preparation preparation = new Preparation(config, context, stop, purpose);
    Resource cancel = () -> stop.cancelled().set(true);
    supervisor.started(cancel);
    CalciteSignature<T> stock;
    try {
      stock = preparation.during(compile);
    } finally {
      supervisor.ended(cancel);
    }
    RelNode plan = preparation.plan();
    boolean analyzing = purpose == Preparation.Purpose.EXPLAIN_ANALYZE;
    if (plan == null) {
      if (analyzing) {
        throw ExplainAnalyze.noPlan();
      }
      return stock;
    }
    if (!config.enabled()) {
      PlanningContext.of(plan.getCluster()).decline("the whole query", "sieve.enabled is false");
    }
    PlanOutline outline = PlanOutline.of(sql, plan, analyzing || !supervisor.listeners().isEmpty());
    SupervisedPlan<T> supervised =
        new SupervisedPlan<>(
            outline, stock::enumerable, supervisor, maxRows, stock.statementType.canUpdate());
    return analyzing
        ? ExplainAnalyze.signature(sql, stock, supervised, context.getTypeFactory())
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
            supervised,
            stock.statementType);
  }
}
