package dev.sieve.jdbc;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.Consumers;
import dev.sieve.codegen.SieveRel;
import dev.sieve.plan.Plans;
import dev.sieve.plan.phases.SieveProgram;
import dev.sieve.sql.SieveConverter;
import dev.sieve.sql.SieveValidator;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.tools.Program;

/** A statement that is prepared with Sieve's validator, converter and rules. */
final class SieveStatement extends PlanKeepingStatement {
  private final RelOptCluster cluster;
  private final SieveConfig sieve;

  SieveStatement(
      CalcitePrepareImpl prepare,
      CalcitePrepare.Context context,
      CalciteCatalogReader catalog,
      EnumerableRel.Prefer prefer,
      RelOptCluster cluster,
      SqlRexConvertletTable convertlets,
      SieveConfig sieve) {
    super(prepare, context, catalog, prefer, cluster, convertlets);
    this.cluster = cluster;
    this.sieve = sieve;
  }

  @Override
  protected SqlValidator createSqlValidator(
      CatalogReader catalog, UnaryOperator<SqlValidator.Config> transform) {
    return new SieveValidator(super.createSqlValidator(catalog, transform), sieve);
  }

  @Override
  protected SqlToRelConverter getSqlToRelConverter(
      SqlValidator validator, CatalogReader catalog, SqlToRelConverter.Config config) {
    boolean topDown = context.config().topDownGeneralDecorrelationEnabled();
    return new SieveConverter(
        this,
        validator,
        catalog,
        cluster,
        convertletTable,
        config.withTopDownGeneralDecorrelationEnabled(topDown),
        sieve);
  }

  @Override
  protected Program getProgram() {
    return new SieveProgram(sieve, super.getProgram(), false);
  }

  @Override
  protected PreparedResult implement(RelRoot root) {
    return super.implement(root.withRel(Consumers.mark(StoppableScan.addTo(root.rel))));
  }

  /** Planning a finished plan again would hand Sieve's joins back to Calcite, or fail. */
  @Override
  public PreparedResult prepareRel(RelNode rel) {
    if (!isFinished(rel)) {
      return super.prepareRel(rel);
    }
    fieldOrigins = Collections.nCopies(rel.getRowType().getFieldCount(), null);
    parameterRowType = typeFactory.builder().build();
    // A host that hands its plans to a RelRunner has never had to make Calcs of these.
    List<RelOptRule> toCalc =
        List.of(
            EnumerableRules.ENUMERABLE_PROJECT_TO_CALC_RULE,
            EnumerableRules.ENUMERABLE_FILTER_TO_CALC_RULE);
    return implement(RelRoot.of(Plans.apply(rel, toCalc), SqlKind.SELECT));
  }

  /** Whether a plan is physical throughout, and has a node that Calcite cannot plan again. */
  private static boolean isFinished(RelNode rel) {
    return rel instanceof EnumerableRel
        && Plans.anyNode(rel, node -> node instanceof SieveRel || node instanceof EnumerableCalc)
        && !Plans.anyNode(rel, node -> node.getConvention() == Convention.NONE);
  }
}
