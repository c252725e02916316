package dev.sieve.physical;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.CompiledPlan;
import dev.sieve.codegen.GivenCode;
import dev.sieve.codegen.TieredRows;
import dev.sieve.codegen.expr.ExpressionCompiler;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.Plans;
import dev.sieve.runtime.Settings;
import dev.sieve.scalar.corrected.Corrections;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.EnumerableUnion;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlConformance;

/**
 * Calcite's Calc between a host's table and the caller, which is compiled only once enough rows
 * have come. Kernels run it until then: they start at once, but take several times as long for a
 * row that must go on by itself.
 */
public final class TieredCalc extends EnumerableCalc {
  public static final Phase PHASE = new Phase("defer compilation", TieredCalc::addTo);

  private final Settings settings;

  private TieredCalc(RelTraitSet traits, RelNode input, RexProgram program, Settings settings) {
    super(input.getCluster(), traits, input, program);
    this.settings = settings;
  }

  /** Beneath any other node of Calcite's, the plan has a class anyway. */
  private static RelNode addTo(RelNode rel, SieveConfig config) {
    if (!(rel instanceof EnumerableCalc
        || rel instanceof EnumerableLimit
        || (rel instanceof EnumerableUnion union && union.all))) {
      return rel;
    }
    RelNode node = Plans.mapInputs(rel, input -> addTo(input, config));
    return node instanceof EnumerableCalc calc && suitsKernels(calc.getProgram())
        ? new TieredCalc(calc.getTraitSet(), calc.getInput(), calc.getProgram(), config.settings())
        : node;
  }

  /** A batch would copy nested values. */
  private static boolean suitsKernels(RexProgram program) {
    List<RexNode> all = new ArrayList<>(program.expandList(program.getProjectList()));
    if (program.getCondition() != null) {
      all.add(program.expandLocalRef(program.getCondition()));
    }
    return all.stream().allMatch(ExpressionCompiler::hasTwoForms)
        && RelOptUtil.InputFinder.bits(all, null).asList().stream()
            .allMatch(field -> SqlTypeUtil.isAtomic(program.getExprList().get(field).getType()));
  }

  @Override
  public TieredCalc copy(RelTraitSet traits, RelNode newInput, RexProgram newProgram) {
    return new TieredCalc(traits, newInput, newProgram, settings);
  }

  /** It has Calcite's results, and in the end its code. */
  @Override
  public String getRelTypeName() {
    return EnumerableCalc.class.getSimpleName();
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer pref) {
    if (pref != Prefer.ARRAY) {
      return generated(input, program).implement(implementor, pref);
    }
    Result rows = implementor.visitChild(this, 0, (EnumerableRel) input, pref);
    JavaRowFormat format = rows.physType.getFormat();
    SqlConformance conformance = implementor.getConformance();
    CompiledPlan kernels =
        format == JavaRowFormat.ARRAY || format == JavaRowFormat.SCALAR
            ? CompiledPlan.withoutClass(
                SieveCalc.create(givenRows(getCluster(), program, format), program, settings),
                conformance)
            : null;
    if (kernels == null) {
      RelNode implemented = new GivenCode(getCluster(), input.getRowType(), unused -> rows);
      return generated(implemented, program).implement(implementor, pref);
    }
    TieredRows tiers =
        new TieredRows(
            kernels, compiler(getCluster().getRexBuilder(), program, format, conformance));
    BlockBuilder block = new BlockBuilder();
    block.add(
        Expressions.return_(
            null,
            Expressions.call(
                implementor.stash(tiers, TieredRows.class),
                Types.lookupMethod(TieredRows.class, "over", Enumerable.class, DataContext.class),
                block.append("rows", rows.block),
                DataContext.ROOT)));
    return implementor.result(
        PhysTypeImpl.of(implementor.getTypeFactory(), getRowType(), JavaRowFormat.ARRAY),
        block.toBlock());
  }

  private static EnumerableRel generated(RelNode input, RexProgram program) {
    RelTraitSet traits = input.getCluster().traitSetOf(EnumerableConvention.INSTANCE);
    return (EnumerableRel)
        Corrections.applyTo(new EnumerableCalc(input.getCluster(), traits, input, program));
  }

  private static Supplier<CompiledPlan> compiler(
      RexBuilder rex, RexProgram program, JavaRowFormat format, SqlConformance conformance) {
    return () -> {
      RelOptCluster cluster = GivenCode.newCluster(rex);
      RelNode rows = givenRows(cluster, program, format);
      return CompiledPlan.of(generated(rows, program), Prefer.ARRAY, conformance);
    };
  }

  /** The rows that {@link TieredRows} hands to either tier. */
  private static RelNode givenRows(RelOptCluster cluster, RexProgram reader, JavaRowFormat format) {
    Expression rows =
        Expressions.call(DataContext.ROOT, "get", Expressions.constant(TieredRows.INPUT));
    RelDataType type = reader.getInputRowType();
    return new GivenCode(
        cluster,
        type,
        implementor ->
            implementor.result(
                PhysTypeImpl.of(implementor.getTypeFactory(), type, format, false),
                Blocks.toFunctionBlock(Expressions.convert_(rows, Enumerable.class))));
  }
}
