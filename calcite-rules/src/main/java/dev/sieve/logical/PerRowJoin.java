package dev.sieve.logical;

import dev.sieve.logical.context.PlanningContext;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.adapter.enumerable.EnumerableCorrelate;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/**
 * A logical join that runs its right input once for each left row. It becomes Calcite's {@link
 * EnumerableCorrelate}, but is no {@code Correlate} until then, which hides it from Calcite's
 * decorrelators.
 */
public final class PerRowJoin extends BiRel {
  private final JoinRelType type;
  private final CorrelationId variable;

  private PerRowJoin(RelNode left, RelNode right, JoinRelType type, CorrelationId variable) {
    super(left.getCluster(), left.getCluster().traitSetOf(Convention.NONE), left, right);
    this.type = type;
    this.variable = variable;
  }

  /** Joins a right input that reads field {@code leftField(i)} where it uses outer field i. */
  public static PerRowJoin create(
      RelNode left, RelNode right, JoinRelType type, OuterRow outer, IntUnaryOperator leftField) {
    OuterRow row = OuterRow.of(left.getCluster(), Set.of());
    List<RexNode> fields = row.accesses(left);
    return new PerRowJoin(
        left, outer.replace(right, i -> fields.get(leftField.applyAsInt(i))), type, row.id());
  }

  public JoinRelType type() {
    return type;
  }

  public OuterRow outer() {
    return new OuterRow(Nodes.rex(this), getVariablesSet());
  }

  @Override
  public Set<CorrelationId> getVariablesSet() {
    return Set.of(variable);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new PerRowJoin(inputs.get(0), inputs.get(1), type, variable);
  }

  @Override
  public void register(RelOptPlanner planner) {
    PlanningContext.of(getCluster()).implementations().forEach(planner::addRule);
  }

  @Override
  protected RelDataType deriveRowType() {
    return SqlValidatorUtil.deriveJoinRowType(
        left.getRowType(),
        right.getRowType(),
        type,
        getCluster().getTypeFactory(),
        null,
        List.of());
  }

  @Override
  public double estimateRowCount(RelMetadataQuery mq) {
    return mq.getRowCount(left);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("correlation", variable)
        .item("joinType", type.lowerName);
  }
}
