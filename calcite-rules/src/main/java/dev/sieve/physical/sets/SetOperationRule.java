package dev.sieve.physical.sets;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.RuleConfig;
import dev.sieve.physical.SieveCalc;
import dev.sieve.physical.aggregates.GroupKeys;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableIntersect;
import org.apache.calcite.adapter.enumerable.EnumerableMinus;
import org.apache.calcite.adapter.enumerable.EnumerableUnion;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Replaces Calcite's UNION, INTERSECT and EXCEPT by Sieve's. UNION ALL has nothing to gain between
 * two nodes that work on rows, and is replaced only next to one of Sieve's.
 *
 * <pre>
 * EnumerableMinus(all=[false])   =&gt;   SieveMinus(all=[false])
 * </pre>
 */
public final class SetOperationRule extends RelRule<RuleConfig> {
  private SetOperationRule(RuleConfig config) {
    super(config);
  }

  public static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(SetOp.class, "SieveSetOperationRule", sieve, SetOperationRule::new)
        .toRule();
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    SetOp operation = call.rel(0);
    if (!isConcatenation(operation)
        || operation.getInputs().stream().anyMatch(input -> input.stripped() instanceof SieveRel)) {
      RelNode replacement = replace(operation, config.sieve());
      if (replacement != null) {
        call.transformTo(replacement);
      }
    }
  }

  /** Sieve's node for one of Calcite's, or null. */
  public static @Nullable RelNode replace(SetOp operation, SieveConfig config) {
    return isCalcites(operation) ? implement(operation, operation.getInputs(), config) : null;
  }

  /** Sieve's node for a set operation of any convention over Enumerable inputs, or null. */
  public static @Nullable RelNode implement(
      SetOp operation, List<RelNode> physical, SieveConfig config) {
    if (reasonToDecline(operation, config) != null) {
      return null;
    }
    List<RelNode> inputs =
        physical.stream().map(input -> aligned(input, operation.getRowType(), config)).toList();
    RelTraitSet traits = operation.getCluster().traitSetOf(EnumerableConvention.INSTANCE);
    if (operation instanceof Union) {
      return new SieveUnion(traits, inputs, operation.all, config.settings());
    }
    return operation instanceof Intersect
        ? new SieveIntersect(traits, inputs, operation.all, config.settings())
        : new SieveMinus(traits, inputs, operation.all, config.settings());
  }

  /**
   * Says why a finished plan's node stays Calcite's, if it is a set operation that compares rows.
   */
  public static void noteDeclined(RelNode rel, SieveConfig config) {
    if (rel instanceof SetOp operation && isCalcites(operation) && !isConcatenation(operation)) {
      PlanningContext.of(rel.getCluster())
          .decline(
              operation.kind + " of " + rel.getRowType().getFieldNames(),
              requireNonNull(reasonToDecline(operation, config)));
    }
  }

  private static @Nullable String reasonToDecline(SetOp operation, SieveConfig config) {
    if (!config.aggregates()) {
      return "sieve.aggregates is false";
    }
    return isConcatenation(operation)
        ? null
        : GroupKeys.reasonToDecline(RelOptUtil.getFieldTypeList(operation.getRowType()));
  }

  /**
   * An input whose values have the classes of the result's, as an INTEGER under a BIGINT has not.
   */
  private static RelNode aligned(RelNode input, RelDataType result, SieveConfig config) {
    RexBuilder rex = input.getCluster().getRexBuilder();
    List<RexNode> columns = new ArrayList<>();
    for (RexNode column : rex.identityProjects(input.getRowType())) {
      RelDataType from = column.getType();
      RelDataType to = result.getFieldList().get(columns.size()).getType();
      boolean differs =
          SqlTypeUtil.isNumeric(from)
              && SqlTypeUtil.isNumeric(to)
              && from.getSqlTypeName() != to.getSqlTypeName();
      // A Java table holds JDBC's date classes, where a DATE is an integer.
      differs |=
          SqlTypeUtil.isDatetime(from)
              && RelDataTypeFactoryImpl.isJavaType(from)
              && !RelDataTypeFactoryImpl.isJavaType(to);
      columns.add(
          differs
              ? rex.makeAbstractCast(
                  rex.getTypeFactory().createTypeWithNullability(to, from.isNullable()),
                  column,
                  false)
              : column);
    }
    if (columns.stream().allMatch(RexInputRef.class::isInstance)) {
      return input;
    }
    RexProgram program =
        RexProgram.create(
            input.getRowType(), columns, null, input.getRowType().getFieldNames(), rex);
    return new SieveCalc(
        input.getCluster().traitSetOf(EnumerableConvention.INSTANCE),
        input,
        program,
        config.settings());
  }

  /** A merge union keeps its inputs' order, and needs no memory. */
  private static boolean isCalcites(SetOp operation) {
    Class<?> type = operation.getClass();
    return type == EnumerableUnion.class
        || type == EnumerableIntersect.class
        || type == EnumerableMinus.class;
  }

  private static boolean isConcatenation(SetOp operation) {
    return operation instanceof Union && operation.all;
  }
}
