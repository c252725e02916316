package dev.sieve.physical;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.Plans;
import dev.sieve.runtime.Settings;
import dev.sieve.scalar.Fallibility;
import dev.sieve.scalar.FunctionTable;
import dev.sieve.scalar.Volatility;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Has a host's function run once for a row where a filter and what follows it both call it.
 * Calcite's Calc runs it again for the projection, and so would Sieve's.
 *
 * <pre>
 * Calc(f(x), where k = 1 AND f(x) &gt; 0)        Calc(y, where y &gt; 0)
 *   t                                    to     Calc(*, y = f(x), where k = 1)
 *                                                 t
 * </pre>
 */
public final class RepeatedCalls {
  public static final Phase PHASE = new Phase("share calls", RepeatedCalls::rewrite);

  private static final Set<SqlKind> CONDITIONAL =
      EnumSet.of(SqlKind.CASE, SqlKind.COALESCE, SqlKind.AND, SqlKind.OR);

  private RepeatedCalls() {}

  private static RelNode rewrite(RelNode plan, SieveConfig config) {
    return Plans.anyNode(plan, RepeatedCalls::mayRepeat) ? inTree(plan, config.settings()) : plan;
  }

  private static RelNode inTree(RelNode plan, Settings settings) {
    RelNode rel = Plans.mapInputs(plan, input -> inTree(input, settings));
    return mayRepeat(rel) ? split((Calc) rel, settings) : rel;
  }

  private static boolean mayRepeat(RelNode rel) {
    return rel instanceof Calc calc
        && rel instanceof EnumerableRel
        && calc.getProgram().getCondition() != null
        && calc.getProgram().getExprList().stream().anyMatch(RepeatedCalls::isHosts);
  }

  private static Calc split(Calc calc, Settings settings) {
    RexProgram program = calc.getProgram();
    List<RexNode> columns = program.expandList(program.getProjectList());
    List<RexNode> conditions =
        RelOptUtil.conjunctions(program.expandLocalRef(requireNonNull(program.getCondition())));
    for (int i = 0; i < conditions.size(); i++) {
      RexNode call =
          repeated(conditions.get(i), Scalars.concat(Util.skip(conditions, i + 1), columns));
      if (call == null) {
        continue;
      }
      List<RexNode> before = new ArrayList<>(conditions.subList(0, i));
      List<RexNode> after = new ArrayList<>();
      Util.skip(conditions, i).forEach(c -> (Fallibility.isHarmless(c) ? before : after).add(c));
      RelNode input = calc.getInput();
      List<RexNode> computed = Scalars.concat(Nodes.fields(input), List.of(call));
      Calc lower = SieveCalc.create(input, program(input, computed, before, null), settings);
      RexShuttle reuse =
          new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall visited) {
              return visited.equals(call)
                  ? Nodes.field(lower, Nodes.width(input))
                  : super.visitCall(visited);
            }
          };
      return split(
          new SieveCalc(
              calc.getTraitSet(),
              lower,
              program(lower, reuse.apply(columns), reuse.apply(after), calc.getRowType()),
              settings),
          settings);
    }
    return calc;
  }

  /** A host's call that is evaluated whenever the expression is, and that the later ones hold. */
  private static @Nullable RexNode repeated(RexNode expression, List<RexNode> later) {
    if (!(expression instanceof RexCall call)) {
      return null;
    } else if (isHosts(call) && later.stream().anyMatch(other -> holds(other, call))) {
      return call;
    }
    for (RexNode operand : call.isA(CONDITIONAL) ? call.operands.subList(0, 1) : call.operands) {
      RexNode found = repeated(operand, later);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private static boolean holds(RexNode expression, RexCall part) {
    return expression instanceof RexCall call
        && (call.equals(part) || call.operands.stream().anyMatch(operand -> holds(operand, part)));
  }

  private static boolean isHosts(RexNode node) {
    return node instanceof RexCall call && FunctionTable.volatility(call) == Volatility.UNKNOWN;
  }

  private static RexProgram program(
      RelNode input, List<RexNode> columns, List<RexNode> conditions, @Nullable RelDataType row) {
    RexBuilder rex = Nodes.rex(input);
    RexNode condition = conditions.isEmpty() ? null : RexUtil.composeConjunction(rex, conditions);
    return RexProgram.create(
        input.getRowType(), columns, condition, row == null ? null : row.getFieldNames(), rex);
  }
}
