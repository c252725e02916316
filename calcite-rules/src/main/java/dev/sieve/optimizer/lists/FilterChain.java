package dev.sieve.optimizer.lists;

import dev.sieve.logical.list.ListOperator;
import dev.sieve.physical.SieveCalc;
import dev.sieve.physical.SieveFilter;
import dev.sieve.runtime.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Splits a program into a {@link SieveFilter} for each conjunct that has a list, and a {@link
 * SieveCalc} for what lies between and after them.
 *
 * <p>The conjuncts keep their order, so one that guards another still does. Only a list that cannot
 * fail moves to the front, where it is the cheapest way to drop rows.
 */
final class FilterChain {
  private final RexBuilder rex;
  private final Settings settings;
  private final RelTraitSet inputTraits;
  private final List<RexNode> pending = new ArrayList<>();
  private RelNode top;

  private FilterChain(RelNode input, Settings settings) {
    this.rex = input.getCluster().getRexBuilder();
    this.settings = settings;
    this.inputTraits = input.getTraitSet();
    this.top = input;
  }

  /** The nodes that replace {@code original}, which filters and projects {@code input}. */
  static RelNode build(
      RelNode original,
      RelNode input,
      @Nullable RexNode condition,
      List<? extends RexNode> projects,
      Settings settings) {
    FilterChain chain = new FilterChain(input, settings);
    List<RexNode> conjuncts = new ArrayList<>(conjuncts(condition));
    conjuncts.sort(Comparator.comparing(conjunct -> !isQuickList(conjunct)));
    conjuncts.forEach(chain::add);
    boolean identity =
        RexUtil.isIdentity(projects, input.getRowType())
            && original.getRowType().equals(input.getRowType());
    if (identity && chain.pending.isEmpty()) {
      return chain.top.copy(original.getTraitSet(), chain.top.getInputs());
    }
    return chain.calc(original.getTraitSet(), projects, original.getRowType());
  }

  /** The conjuncts in order, without what makes no difference in a filter. */
  static List<RexNode> conjuncts(@Nullable RexNode condition) {
    if (condition == null) {
      return List.of();
    }
    boolean transparent =
        condition.isA(SqlKind.AND)
            || condition.isA(SqlKind.IS_TRUE)
            || (condition.isA(SqlKind.CAST)
                && SqlTypeUtil.isBoolean(((RexCall) condition).getOperands().get(0).getType()));
    return transparent
        ? ((RexCall) condition).getOperands().stream().flatMap(o -> conjuncts(o).stream()).toList()
        : List.of(condition);
  }

  private static boolean isQuickList(RexNode conjunct) {
    ListOperator operator = ListOperator.of(conjunct);
    return operator != null
        && operator.list().items().isConstant()
        && ((RexCall) conjunct).getOperands().stream().allMatch(RexInputRef.class::isInstance);
  }

  private void add(RexNode conjunct) {
    if (!ListOperator.isIn(conjunct)) {
      pending.add(conjunct);
      return;
    }
    if (!pending.isEmpty()) {
      top = calc(inputTraits, rex.identityProjects(top.getRowType()), top.getRowType());
      pending.clear();
    }
    top = new SieveFilter(inputTraits, top, conjunct.accept(new FlatShuttle()), settings);
  }

  private RelNode calc(RelTraitSet traits, List<? extends RexNode> projects, RelDataType rowType) {
    RexNode condition = RexUtil.composeConjunction(rex, pending, true);
    RexProgram program = RexProgram.create(top.getRowType(), projects, condition, rowType, rex);
    return new SieveCalc(traits, top, program.normalize(rex, null), settings);
  }
}
