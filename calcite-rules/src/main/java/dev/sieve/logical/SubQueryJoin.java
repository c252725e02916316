package dev.sieve.logical;

import dev.sieve.SieveConfig;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.stats.JoinLike;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/**
 * A logical join that stands for a sub-query, and that only {@code SieveHashJoin} implements.
 *
 * <p>It is not a {@code Join} on purpose. Calcite would rebuild one as its own, and then may choose
 * a merge anti join that drops NULL keys or a hash mark join that mixes up correlation groups.
 */
public final class SubQueryJoin extends BiRel implements JoinLike {
  private final JoinRelType type;
  private final RexNode condition;
  private final SieveConfig config;

  public SubQueryJoin(
      RelNode left, RelNode right, JoinRelType type, RexNode condition, SieveConfig config) {
    super(left.getCluster(), left.getCluster().traitSetOf(Convention.NONE), left, right);
    this.type = type;
    this.condition = condition;
    this.config = config;
  }

  public static SubQueryJoin create(
      RelNode left, RelNode right, JoinRelType type, List<RexNode> conditions, SieveConfig config) {
    return new SubQueryJoin(left, right, type, Scalars.and(Nodes.rex(left), conditions), config);
  }

  @Override
  public JoinRelType type() {
    return type;
  }

  @Override
  public RexNode condition() {
    return condition;
  }

  public SieveConfig config() {
    return config;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SubQueryJoin(inputs.get(0), inputs.get(1), type, condition, config);
  }

  @Override
  public RelNode accept(RexShuttle shuttle) {
    RexNode visited = condition.accept(shuttle);
    return visited.equals(condition) ? this : new SubQueryJoin(left, right, type, visited, config);
  }

  @Override
  public void register(RelOptPlanner planner) {
    PlanningContext.of(getCluster()).implementations().forEach(planner::addRule);
    planner.addRule(FilterSubQueryJoinRule.of(config));
  }

  @Override
  protected RelDataType deriveRowType() {
    RelDataTypeFactory types = getCluster().getTypeFactory();
    return type == JoinRelType.LEFT_MARK
        ? SqlValidatorUtil.createMarkJoinType(
            types, left.getRowType(), condition.getType(), List.of())
        : SqlValidatorUtil.deriveJoinRowType(
            left.getRowType(), right.getRowType(), type, types, null, List.of());
  }

  @Override
  public double estimateRowCount(RelMetadataQuery mq) {
    double rows = mq.getRowCount(left);
    return switch (type) {
      case SEMI, ANTI -> rows / 2;
      case INNER -> Math.max(rows, mq.getRowCount(right));
      default -> rows;
    };
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("condition", condition).item("joinType", type.lowerName);
  }
}
