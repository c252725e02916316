package dev.sieve.sql;

import dev.sieve.physical.aggregates.ExactFunction;
import dev.sieve.physical.aggregates.Formulas;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.jdbc.JdbcConvention;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.jspecify.annotations.Nullable;

/**
 * Keeps AVG and the variances whole in a window. Calcite's converter expands them into sums of the
 * argument's own type, which overflow. It also casts a SUM of decimals to its type, which one of
 * products may exceed.
 *
 * <pre>
 * CAST(SUM(x) OVER w AS t) / COUNT(x) OVER w   =>   AVG(x) OVER w
 * </pre>
 *
 * <p>A window that a remote database will run keeps the expansion, which every dialect knows.
 */
public final class WindowConvertlets implements SqlRexConvertletTable {
  private final SqlRexConvertletTable stock;

  private WindowConvertlets(SqlRexConvertletTable stock) {
    this.stock = stock;
  }

  public static SqlRexConvertletTable wrap(SqlRexConvertletTable stock) {
    return new WindowConvertlets(stock);
  }

  @Override
  public @Nullable SqlRexConvertlet get(SqlCall call) {
    SqlRexConvertlet expansion = stock.get(call);
    return expansion != null
            && (call.getKind() == SqlKind.SUM || Formulas.isReducible(call.getOperator()))
        ? (cx, same) -> convert(cx, call, expansion)
        : expansion;
  }

  private static RexNode convert(SqlRexContext cx, SqlCall call, SqlRexConvertlet expansion) {
    // The sums in an expansion have not been validated.
    RelDataType type = cx.getValidator().getValidatedNodeTypeIfKnown(call);
    if (type == null
        || isRemote(Blackboards.inputOf(cx))
        || (call.getKind() == SqlKind.SUM && !SqlTypeUtil.isDecimal(type))) {
      return expansion.convertCall(cx, call);
    }
    List<RexNode> operands = call.getOperandList().stream().map(cx::convertExpression).toList();
    SqlAggFunction function =
        ExactFunction.replacing(
            (SqlAggFunction) call.getOperator(),
            type,
            RexUtil.types(operands),
            cx.getTypeFactory().getTypeSystem());
    return function instanceof ExactFunction
        ? cx.getRexBuilder().makeCall(call.getParserPosition(), type, function, operands)
        : expansion.convertCall(cx, call);
  }

  /** Whether all of the tables are in one JDBC database that has windows. */
  private static boolean isRemote(@Nullable RelNode input) {
    if (input == null) {
      return false;
    }
    Set<Convention> conventions = new HashSet<>();
    collectLeaves(input, conventions);
    return conventions.size() == 1
        && conventions.iterator().next() instanceof JdbcConvention jdbc
        && jdbc.dialect.supportsWindowFunctions();
  }

  private static void collectLeaves(RelNode rel, Set<Convention> conventions) {
    if (rel.getInputs().isEmpty()) {
      conventions.add(rel.getConvention());
    }
    rel.getInputs().forEach(input -> collectLeaves(input, conventions));
  }

  /** Only a subclass of the converter may name its blackboard. */
  private abstract static class Blackboards extends SqlToRelConverter {
    @SuppressWarnings("UnusedMethod") // The class cannot do without one.
    private Blackboards(
        RelOptTable.ViewExpander views,
        Prepare.CatalogReader catalog,
        RelOptCluster cluster,
        SqlRexConvertletTable convertlets) {
      super(views, null, catalog, cluster, convertlets, config());
    }

    static @Nullable RelNode inputOf(SqlRexContext cx) {
      return cx instanceof Blackboard blackboard ? blackboard.root : null;
    }
  }
}
