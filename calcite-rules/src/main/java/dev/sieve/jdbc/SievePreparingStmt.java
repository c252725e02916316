package dev.sieve.jdbc;

import dev.sieve.SieveConfig;
import dev.sieve.jdbc.prepare.Preparation;
import dev.sieve.prepare.PreparedPlan;
import dev.sieve.prepare.direct.StandardPlanning;
import dev.sieve.sql.ListConvertlets;
import dev.sieve.sql.SieveConverter;
import dev.sieve.sql.SieveValidator;
import dev.sieve.sql.aggregates.ViewPercentiles;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.tools.Program;
import org.apache.calcite.util.Holder;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A statement that is prepared with Sieve's validator, converter and phases. A host that extends
 * {@link CalcitePrepareImpl.CalcitePreparingStmt} extends this instead, which has the same
 * constructor. Outside a Sieve connection it does what Calcite's does.
 */
@API(status = API.Status.STABLE)
public class SievePreparingStmt extends CalcitePrepareImpl.CalcitePreparingStmt {
  private final RelOptCluster cluster;
  private final EnumerableRel.@Nullable Prefer prefer;
  private final @Nullable Preparation preparation = Preparation.current();

  /** The settings, or null if Sieve has no part in this statement. */
  private final @Nullable SieveConfig sieve;

  public SievePreparingStmt(
      CalcitePrepareImpl prepare,
      CalcitePrepare.Context context,
      CatalogReader catalog,
      RelDataTypeFactory types,
      CalciteSchema schema,
      EnumerableRel.@Nullable Prefer prefer,
      RelOptCluster cluster,
      Convention resultConvention,
      SqlRexConvertletTable convertlets) {
    super(prepare, context, catalog, types, schema, prefer, cluster, resultConvention, convertlets);
    this.cluster = cluster;
    this.prefer = prefer;
    this.sieve =
        preparation != null
                && preparation.config().enabled()
                && resultConvention == EnumerableConvention.INSTANCE
            ? preparation.config()
            : null;
    if (preparation != null) {
      preparation.plansIn(cluster);
    }
  }

  @Override
  protected SqlValidator createSqlValidator(
      CatalogReader catalog, UnaryOperator<SqlValidator.Config> transform) {
    SqlValidator stock = super.createSqlValidator(catalog, transform);
    return sieve == null ? stock : new SieveValidator(stock, sieve);
  }

  @Override
  protected SqlToRelConverter getSqlToRelConverter(
      SqlValidator validator, CatalogReader catalog, SqlToRelConverter.Config config) {
    if (sieve == null) {
      return super.getSqlToRelConverter(validator, catalog, config);
    }
    boolean topDown = context.config().topDownGeneralDecorrelationEnabled();
    return new SieveConverter(
        this,
        validator,
        catalog,
        cluster,
        ListConvertlets.wrap(convertletTable, sieve),
        config.withTopDownGeneralDecorrelationEnabled(topDown),
        sieve);
  }

  @Override
  public RelRoot expandView(
      RelDataType rowType, String sql, List<String> schemaPath, @Nullable List<String> viewPath) {
    return ViewPercentiles.check(super.expandView(rowType, sql, schemaPath, viewPath), rowType);
  }

  /** Sieve's phases around {@link #getHostProgram}, which is the method to override. */
  @Override
  protected final Program getProgram() {
    return preparation == null ? getHostProgram() : preparation.around(getHostProgram());
  }

  /** The program that takes a logical plan to a physical one. The default is Calcite's. */
  protected Program getHostProgram() {
    Holder<@Nullable Program> hooked = Holder.empty();
    Hook.PROGRAM.run(hooked);
    return Objects.requireNonNullElse(hooked.get(), StandardPlanning.INSTANCE);
  }

  @Override
  protected PreparedResult implement(RelRoot root) {
    PreparedResult result = compile(root);
    if (preparation != null && sieve != null) {
      preparation.compiled(result.getBindable(Meta.CursorFactory.ARRAY));
    }
    return result;
  }

  /** Compiles only the code that a plan needs, where Calcite makes a class of every plan. */
  private PreparedResult compile(RelRoot root) {
    if (sieve == null || prefer == null || context.spark().enabled()) {
      return super.implement(root);
    }
    Hook.PLAN_BEFORE_IMPLEMENTATION.run(root);
    CatalogReader.THREAD_LOCAL.set(catalogReader);
    try {
      return new PreparedPlan(
          root,
          prefer,
          context.config().conformance(),
          Objects.requireNonNull(parameterRowType),
          Objects.requireNonNull(fieldOrigins),
          mapTableModOp(root.kind.belongsTo(SqlKind.DML), root.kind));
    } finally {
      CatalogReader.THREAD_LOCAL.remove();
    }
  }

  /** Sieve's phases trim too, and trimming first would make two uses of a WITH table differ. */
  @Override
  protected RelRoot trimUnusedFields(RelRoot root) {
    return sieve != null && sieve.joinOrder() ? root : super.trimUnusedFields(root);
  }
}
