package dev.sieve.jdbc.prepare;

import dev.sieve.jdbc.run.SupervisedPlan;
import dev.sieve.runtime.SieveException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.jdbc.CalcitePrepare.CalciteSignature;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * {@code EXPLAIN ANALYZE <query>}. It is recognised before parsing, so that it works with whatever
 * parser the host has configured.
 */
final class ExplainAnalyze {

  private ExplainAnalyze() {}

  /**
   * The query of an EXPLAIN ANALYZE, or null for any other statement. Spaces take the place of the
   * keywords, so that errors keep their positions.
   */
  static @Nullable String queryOf(String sql) {
    Matcher keywords = Keywords.EXPLAIN_ANALYZE.matcher(sql);
    if (!keywords.lookingAt()) {
      return null;
    }
    char[] query = sql.toCharArray();
    Arrays.fill(query, keywords.start(1), keywords.end(1), ' ');
    Arrays.fill(query, keywords.start(2), keywords.end(2), ' ');
    return new String(query);
  }

  /** Calcite has no transaction in which a change could be tried and undone. */
  static SieveException notAQuery() {
    return new SieveException(
        SieveException.Reason.BAD_INPUT,
        "EXPLAIN ANALYZE runs its statement, so it takes only a query. To see the plan of a"
            + " statement that changes data, use EXPLAIN PLAN FOR");
  }

  /** A statement with the parameters of the query, and the one row and column of any EXPLAIN. */
  @SuppressWarnings("unchecked") // The cursor factory, not T, says what a row is.
  static <T> CalciteSignature<T> signature(
      @Nullable String sql,
      CalciteSignature<T> query,
      SupervisedPlan<T> plan,
      RelDataTypeFactory types) {
    return (CalciteSignature<T>)
        new CalciteSignature<String>(
            sql,
            query.parameters,
            query.internalParameters,
            RelOptUtil.createDmlRowType(SqlKind.EXPLAIN, types),
            List.of(
                MetaImpl.columnMetaData(
                    AvaticaConnection.PLAN_COLUMN_NAME, 0, String.class, false)),
            Meta.CursorFactory.OBJECT,
            query.rootSchema,
            List.of(),
            -1,
            root -> Linq4j.singletonEnumerable(plan.analyze(root).toString()),
            Meta.StatementType.SELECT);
  }

  static SieveException noPlan() {
    return new SieveException(
        SieveException.Reason.BAD_INPUT,
        "EXPLAIN ANALYZE needs a plan in the Enumerable convention, and the prepare step made none");
  }
}
