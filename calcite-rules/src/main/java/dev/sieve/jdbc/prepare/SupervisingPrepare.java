package dev.sieve.jdbc.prepare;

import dev.sieve.SieveConfig;
import dev.sieve.jdbc.parameters.ParameterizedSignature;
import dev.sieve.jdbc.run.PlanOutline;
import dev.sieve.jdbc.run.Planning;
import dev.sieve.jdbc.run.StatementCall;
import dev.sieve.jdbc.run.SupervisedPlan;
import dev.sieve.jdbc.run.Supervisor;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.prepare.cache.CatalogAnswers;
import dev.sieve.prepare.cache.PlanCache;
import dev.sieve.runtime.Resource;
import dev.sieve.sql.ExactTypeFactory;
import dev.sieve.sql.ShortErrors;
import java.lang.reflect.Type;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.jdbc.CalcitePrepare.CalciteSignature;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.linq4j.Queryable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Runs a prepare step, Sieve's or a host's, for a Sieve connection, and has the executions of its
 * statements supervised.
 *
 * @param cache null if the step is a host's, which may plan a statement anew each time
 */
public record SupervisingPrepare(
    CalcitePrepare step,
    SieveConfig config,
    Supervisor supervisor,
    @Nullable PlanCache<CompiledStatement> cache)
    implements CalcitePrepare {
  @Override
  public <T> CalciteSignature<T> prepareSql(
      CalcitePrepare.Context given, Query<T> query, Type elementType, long maxRowCount) {
    return query.sql == null || !config.enabled()
        ? prepare(given, query, elementType, maxRowCount)
        : ParameterizedSignature.prepare(
            query.sql,
            given.config(),
            sql -> prepare(given, Query.of(sql), elementType, maxRowCount));
  }

  private <T> CalciteSignature<T> prepare(
      CalcitePrepare.Context given, Query<T> query, Type elementType, long maxRowCount) {
    return reportingFailure(
        query.sql,
        start -> {
          if (query.sql != null) {
            return prepareText(given, query.sql, elementType, maxRowCount, start);
          }
          Query<T> plan =
              query.rel == null ? query : Query.of(FinishedPlan.hideIfFinished(query.rel));
          Preparation preparation = preparation(given, Preparation.Purpose.PLAN);
          CalciteSignature<T> stock =
              compile(preparation, () -> step.prepareSql(given, plan, elementType, -1));
          return supervise(stock, preparation, null, maxRowCount, start);
        });
  }

  @Override
  public <T> CalciteSignature<T> prepareQueryable(
      CalcitePrepare.Context context, Queryable<T> queryable) {
    return reportingFailure(
        null,
        start -> {
          Preparation preparation = preparation(context, Preparation.Purpose.SQL);
          CalciteSignature<T> stock =
              compile(preparation, () -> step.prepareQueryable(context, queryable));
          return supervise(stock, preparation, null, -1, start);
        });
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

  private <T> CalciteSignature<T> prepareText(
      CalcitePrepare.Context given, String sql, Type elementType, long maxRows, long start) {
    PlanCache<CompiledStatement>.Search search =
        cache != null && elementType == Object[].class && Keywords.QUERY.matcher(sql).lookingAt()
            ? cache.search(given, sql, supervisor.hasListeners())
            : null;
    CalciteSchema root = given.getRootSchema();
    CompiledStatement cached = search == null ? null : search.find();
    if (cached != null) {
      return cached.signature(root, supervised(cached, maxRows, Planning.since(start, true)));
    }
    CatalogAnswers answers = new CatalogAnswers();
    CalcitePrepare.Context context =
        config.enabled()
            ? new StatementContext(
                given,
                ExactTypeFactory.over(given.getTypeFactory()),
                search == null ? root : answers.recording(root, given.getTypeFactory()))
            : given;
    String analyzed = ExplainAnalyze.queryOf(sql);
    Preparation preparation =
        preparation(
            given,
            analyzed == null ? Preparation.Purpose.SQL : Preparation.Purpose.EXPLAIN_ANALYZE);
    Query<T> query = Query.of(analyzed == null ? sql : analyzed);
    CalciteSignature<T> stock =
        compile(preparation, () -> step.prepareSql(context, query, elementType, -1));
    RelNode plan = preparation.plan();
    Bindable<?> code = preparation.code();
    if (analyzed != null) {
      if (plan == null) {
        throw ExplainAnalyze.noPlan();
      }
      CompiledStatement statement =
          new CompiledStatement(stock, stock::enumerable, outline(sql, plan, true));
      return ExplainAnalyze.signature(
          sql,
          stock,
          supervised(statement, maxRows, Planning.since(start, false)),
          given.getTypeFactory());
    }
    if (search == null || plan == null || code == null) {
      return supervise(stock, preparation, sql, maxRows, start);
    }
    CompiledStatement statement =
        new CompiledStatement(stock, code, outline(sql, plan, supervisor.hasListeners()));
    if (preparation.foldedConstants()) {
      answers.foldedConstants();
    }
    if (statement.isShareable()) {
      search.keep(statement, statement.outline().size(), answers);
    }
    return statement.signature(root, supervised(statement, maxRows, Planning.since(start, false)));
  }

  /** Runs a prepare, which is given the time at which it started. */
  private <T> CalciteSignature<T> reportingFailure(
      @Nullable String sql, LongFunction<CalciteSignature<T>> prepare) {
    long start = System.nanoTime();
    try {
      return prepare.apply(start);
    } catch (RuntimeException | Error e) {
      supervisor.failedToPlan(sql, Planning.since(start, false), e);
      throw e;
    }
  }

  private Preparation preparation(CalcitePrepare.Context context, Preparation.Purpose purpose) {
    return new Preparation(config, context, StatementCall.stopSignal(), purpose);
  }

  private <T> CalciteSignature<T> compile(
      Preparation preparation, Supplier<CalciteSignature<T>> compiler) {
    Resource cancel = preparation::cancel;
    supervisor.started(cancel);
    try {
      return preparation.during(compiler);
    } catch (RuntimeException | StackOverflowError e) {
      RuntimeException shorter = config.enabled() ? ShortErrors.inPlaceOf(e) : null;
      if (shorter != null) {
        throw shorter;
      }
      throw e;
    } finally {
      supervisor.ended(cancel);
    }
  }

  /** DDL and EXPLAIN have no plan, and stay as they are. */
  private <T> CalciteSignature<T> supervise(
      CalciteSignature<T> stock,
      Preparation preparation,
      @Nullable String sql,
      long maxRows,
      long start) {
    RelNode plan = preparation.plan();
    if (plan == null) {
      return stock;
    }
    CompiledStatement statement =
        new CompiledStatement(
            stock, stock::enumerable, outline(sql, plan, supervisor.hasListeners()));
    return statement.signature(
        stock.rootSchema, supervised(statement, maxRows, Planning.since(start, false)));
  }

  private PlanOutline outline(@Nullable String sql, RelNode plan, boolean estimating) {
    if (!config.enabled()) {
      PlanningContext.of(plan.getCluster()).decline("the whole query", "sieve.enabled is false");
    }
    return PlanOutline.of(sql, plan, estimating);
  }

  private <T> SupervisedPlan<T> supervised(
      CompiledStatement statement, long maxRows, Planning planning) {
    return new SupervisedPlan<>(
        statement.outline(),
        statement.code(),
        supervisor,
        maxRows,
        statement.changesData(),
        planning);
  }
}
