package dev.sieve.physical.joins;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.codegen.expr.ExpressionCompiler;
import dev.sieve.logical.context.Orders;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.join.BuildSide;
import dev.sieve.runtime.join.HashJoinOperator;
import dev.sieve.runtime.join.probe.JoinKey;
import dev.sieve.runtime.join.probe.JoinType;
import dev.sieve.runtime.join.probe.Residual;
import dev.sieve.runtime.pipeline.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableHashJoin;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * A hash join of any type, on any number of keys. It extends Calcite's hash join to be given the
 * same metadata.
 */
public final class SieveHashJoin extends EnumerableHashJoin implements SieveRel {
  private final Settings settings;
  private final boolean keepOrder;

  private SieveHashJoin(
      RelTraitSet traits,
      RelNode left,
      RelNode right,
      RexNode condition,
      Set<CorrelationId> variables,
      JoinRelType joinType,
      Settings settings,
      boolean keepOrder) {
    super(left.getCluster(), traits, left, right, condition, variables, joinType);
    this.settings = settings;
    this.keepOrder = keepOrder;
  }

  /** Creates a join of two Enumerable inputs, which keeps the order of the left. */
  public static SieveHashJoin create(
      RelTraitSet traits,
      RelNode left,
      RelNode right,
      RexNode condition,
      JoinRelType joinType,
      Settings settings) {
    return new SieveHashJoin(traits, left, right, condition, Set.of(), joinType, settings, true);
  }

  /** Creates the twin of one of Calcite's Enumerable joins. */
  public static SieveHashJoin replacing(Join join, Settings settings) {
    return new SieveHashJoin(
        join.getTraitSet(),
        join.getLeft(),
        join.getRight(),
        join.getCondition(),
        join.getVariablesSet(),
        join.getJoinType(),
        settings,
        true);
  }

  /** Creates the twin of a join of any convention, over physical inputs. */
  static SieveHashJoin over(Join join, RelNode left, RelNode right, Settings settings) {
    return new SieveHashJoin(
        join.getCluster().traitSetOf(EnumerableConvention.INSTANCE),
        left,
        right,
        join.getCondition(),
        join.getVariablesSet(),
        join.getJoinType(),
        settings,
        true);
  }

  /** The runtime's name for a type of join, if it has that type. */
  public static Optional<JoinType> typeOf(JoinRelType type) {
    return Optional.ofNullable(
        switch (type) {
          case INNER -> JoinType.INNER;
          case LEFT -> JoinType.LEFT;
          case RIGHT -> JoinType.RIGHT;
          case FULL -> JoinType.FULL;
          case SEMI -> JoinType.SEMI;
          case ANTI -> JoinType.ANTI;
          case LEFT_MARK -> JoinType.MARK;
          default -> null;
        });
  }

  /** This join, for a consumer that relies on no order. */
  public SieveHashJoin inAnyOrder() {
    return new SieveHashJoin(
        traitSet.replace(RelCollations.EMPTY),
        left,
        right,
        condition,
        variablesSet,
        joinType,
        settings,
        false);
  }

  @Override
  public SieveHashJoin copy(
      RelTraitSet traits,
      RexNode newCondition,
      RelNode newLeft,
      RelNode newRight,
      JoinRelType type,
      boolean semiJoinDone) {
    return new SieveHashJoin(
        traits, newLeft, newRight, newCondition, variablesSet, type, settings, keepOrder);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public boolean isValid(Litmus litmus, RelNode.@Nullable Context context) {
    // Calcite's check refuses a mark join with both keys and a residual, which only it cannot run.
    return joinType == JoinRelType.LEFT_MARK ? litmus.succeed() : super.isValid(litmus, context);
  }

  @Override
  public @Nullable RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    double rows = mq.getRowCount(left) + mq.getRowCount(right) + mq.getRowCount(this);
    RelOptCost linear = planner.getCostFactory().makeCost(rows, 0, 0);
    RelOptCost stock = super.computeSelfCost(planner, mq);
    return (stock != null && stock.isLt(linear) ? stock : linear).multiplyBy(0.5);
  }

  @Override
  public boolean deepEquals(@Nullable Object other) {
    return deepEquals0(other) && other instanceof SieveHashJoin join && keepOrder == join.keepOrder;
  }

  @Override
  public int deepHashCode() {
    return deepHashCode0();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    JoinCondition parts = JoinCondition.of(this);
    SearchFinder search = new SearchFinder(this, parts.residual());
    int leftWidth = left.getRowType().getFieldCount();
    return super.explainTerms(writer)
        .item(
            "keys",
            join(parts.keys(), key -> key.left() + " = " + RexUtil.shift(key.right(), leftWidth)))
        .itemIf("nulls", join(parts.keys(), key -> lowerCase(key.nulls())), !parts.keys().isEmpty())
        .itemIf("residual", join(parts.residual(), RexNode::toString), !parts.residual().isEmpty())
        .itemIf("search", search.toString(), !search.isEmpty())
        .item("build", lowerCase(buildSide(parts)))
        .item("strategy", parts.strategy(search))
        .itemIf("order", "left", keepsOrder());
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer pref) {
    return SieveRel.super.implement(implementor, pref);
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    JoinCondition parts = JoinCondition.of(this);
    JoinType type = typeOf(joinType).orElseThrow();
    int leftWidth = left.getRowType().getFieldCount();
    ImmutableBitSet leftFields = ImmutableBitSet.range(leftWidth);
    ImmutableBitSet read =
        RelOptUtil.InputFinder.bits(parts.residual(), null)
            .union(type.makesPairs() ? needed : needed.intersect(leftFields));
    KeyedInput leftInput = new KeyedInput(left, read.intersect(leftFields));
    KeyedInput rightInput = new KeyedInput(right, read.except(leftFields).shift(-leftWidth));
    List<JoinKey> keys = new ArrayList<>();
    for (JoinCondition.Key key : parts.keys()) {
      keys.add(
          new JoinKey(
              leftInput.column(key.left()),
              rightInput.column(key.right()),
              key.type(),
              key.nulls()));
    }
    if (settings.prefilter().enabled()) {
      if (!type.keepsUnmatched(true)) {
        leftInput.offerFilters(parts.keys(), true);
      }
      if (!type.keepsUnmatched(false)) {
        rightInput.offerFilters(parts.keys(), false);
      }
    }
    Operator leftRows = leftInput.implement(codegen);
    Operator rightRows = rightInput.implement(codegen);
    BuildSide side = buildSide(parts);
    BuildSides.HeadStarts starts =
        BuildSides.headStarts(
            this,
            codegen.estimator(),
            side,
            !type.makesPairs() && parts.residual().isEmpty(),
            leftInput.gainsFromFilters(),
            rightInput.gainsFromFilters());
    return new HashJoinOperator(
        getId(),
        type,
        leftInput.describe(leftRows, starts.left()),
        rightInput.describe(rightRows, starts.right()),
        List.copyOf(keys),
        parts.residual().isEmpty() ? null : residual(parts, leftRows, rightRows, codegen),
        side,
        keepsOrder());
  }

  /** Outside a mark join an UNKNOWN conjunct rejects the pair, and so guards those after it. */
  private Residual residual(
      JoinCondition parts, Operator leftRows, Operator rightRows, Codegen codegen) {
    RexBuilder rex = getCluster().getRexBuilder();
    List<RexNode> conjuncts =
        joinType == JoinRelType.LEFT_MARK || parts.residual().size() == 1
            ? parts.residual()
            : parts.residual().stream()
                .map(
                    conjunct ->
                        conjunct.getType().isNullable()
                            ? rex.makeCall(SqlStdOperatorTable.IS_TRUE, conjunct)
                            : conjunct)
                .toList();
    RexNode all =
        conjuncts.size() == 1 ? conjuncts.get(0) : rex.makeCall(SqlStdOperatorTable.AND, conjuncts);
    RelDataType pair =
        SqlValidatorUtil.createJoinType(
            getCluster().getTypeFactory(), left.getRowType(), right.getRowType(), null, List.of());
    return new Residual(
        new ExpressionCompiler(codegen).condition(pair, all),
        left.getRowType().getFieldCount(),
        List.copyOf(RelOptUtil.InputFinder.bits(all).asList()),
        new SearchFinder(this, parts.residual()).compile(leftRows, rightRows, codegen));
  }

  /** Whether there is an order to keep: one in the traits, or one that metadata would report. */
  private boolean keepsOrder() {
    return keepOrder && (Orders.isOrdered(this) || Orders.isOrdered(left));
  }

  private BuildSide buildSide(JoinCondition parts) {
    JoinType type = typeOf(joinType).orElseThrow();
    boolean firstRowDecides =
        !type.makesPairs() && parts.keys().isEmpty() && parts.residual().isEmpty();
    if (firstRowDecides || (keepsOrder() && type.keepsUnmatched(false))) {
      return BuildSide.RIGHT;
    }
    return BuildSides.choose(left, right);
  }

  private static <T> String join(List<T> items, Function<T, String> text) {
    return items.stream().map(text).collect(Collectors.joining(", "));
  }

  private static String lowerCase(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
