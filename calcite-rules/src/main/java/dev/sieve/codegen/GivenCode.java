package dev.sieve.codegen;

import java.util.function.Function;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.BuiltInMethod;

/** A leaf whose code is given, with which a part of a plan is compiled by itself. */
public final class GivenCode extends AbstractRelNode implements EnumerableRel {
  private final Function<EnumerableRelImplementor, Result> code;

  public GivenCode(
      RelOptCluster cluster, RelDataType type, Function<EnumerableRelImplementor, Result> code) {
    super(cluster, cluster.traitSetOf(EnumerableConvention.INSTANCE));
    this.rowType = type;
    this.code = code;
  }

  /** For code that is compiled as a plan runs, since the plan must not keep its own cluster. */
  public static RelOptCluster newCluster(RexBuilder rex) {
    RelOptPlanner planner = new VolcanoPlanner();
    planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
    return RelOptCluster.create(planner, rex);
  }

  /** Compiles the expression that makes an object for each run of a fragment. */
  static <T> Function<dev.sieve.runtime.pipeline.Context, T> compileObject(
      RelOptCluster cluster,
      EnumerableRelImplementor implementor,
      Expression object,
      Class<T> type) {
    RelDataType row = cluster.getTypeFactory().builder().add("object", SqlTypeName.ANY).build();
    Result one =
        implementor.result(
            PhysTypeImpl.of(implementor.getTypeFactory(), row, JavaRowFormat.SCALAR),
            Blocks.toFunctionBlock(
                Expressions.call(BuiltInMethod.SINGLETON_ENUMERABLE.method, object)));
    CompiledPlan plan =
        CompiledPlan.of(new GivenCode(cluster, row, unused -> one), Prefer.ARRAY, implementor);
    return context -> type.cast(plan.bind(context.get(Fragment.ROOT)).first());
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer pref) {
    return code.apply(implementor);
  }
}
