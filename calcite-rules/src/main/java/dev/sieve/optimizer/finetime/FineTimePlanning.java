package dev.sieve.optimizer.finetime;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.physical.SieveCalc;
import dev.sieve.remote.RemoteRules;
import dev.sieve.remote.RemoteTimes;
import dev.sieve.scalar.TimeFunction;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * The phases that carry micro- and nanosecond times through a plan as decimals of milliseconds.
 *
 * <pre>
 *                                            Calc(TIME_TO_RESULT($0))
 * Filter($0 > 2024-01-01 00:00:00)     =>      Filter($0 > 1704067200000.000)
 *   Scan(ts TIMESTAMP(3))                        Scan(ts DECIMAL(19, 3))
 * </pre>
 */
public final class FineTimePlanning {
  /** Goes first, before any phase has reasoned about the rounded values. */
  public static final Phase CARRY =
      new Phase("carry fine times", (plan, config) -> carry(plan, false));

  /**
   * Stands in for that where there are remote tables, once their databases have claimed what they
   * compute themselves.
   */
  public static final Phase CARRY_REMOTE =
      new Phase(CARRY.name(), (plan, config) -> carry(plan, true));

  /** Goes on the physical plan, so that the order that was asked for is that of the exact times. */
  public static final Phase RETURN = new Phase("return fine times", FineTimePlanning::giveBack);

  private FineTimePlanning() {}

  private static RelNode carry(RelNode plan, boolean remote) {
    if (RemoteRules.isRemote(plan) != remote) {
      return plan;
    }
    int scale = isEnumerable(plan) ? scale(plan) : 0;
    if (scale > 0) {
      ExactTimePlan exact =
          new ExactTimePlan(
              new ExactTimes(Nodes.rex(plan), scale),
              goesToJdbc(plan),
              PlanningContext.of(plan.getCluster()).hasMarkedCasts());
      RelNode rewritten = exact.rewrite(plan);
      if ((exact.readsExactTime() || exact.hasExactTime(plan, rewritten))
          && !staysCoarse(plan, rewritten)) {
        return rewritten;
      }
    }
    return withoutMarks(plan);
  }

  /**
   * Whether a query of remote times has an operator that takes only milliseconds. Calcite's adapter
   * answers it, by reading all of them so, and a change must still store no time that was cut.
   */
  private static boolean staysCoarse(RelNode plan, RelNode rewritten) {
    return !RemoteTimes.takesExactTimes(plan)
        && !Nodes.any(plan, node -> localDigits(node) > 0)
        && Nodes.any(
            rewritten,
            node -> Nodes.expressions(node).stream().anyMatch(FineTimePlanning::requiresMillis));
  }

  private static boolean requiresMillis(RexNode node) {
    return (node instanceof RexCall call
            && (TimeFunction.REQUIRE_MILLIS.isCalledBy(call)
                || call.operands.stream().anyMatch(FineTimePlanning::requiresMillis)))
        || (node instanceof RexOver over
            && over.getWindow().orderKeys.stream().anyMatch(key -> requiresMillis(key.left)));
  }

  /** The most digits beyond milliseconds that a table of the plan has. */
  private static int scale(RelNode plan) {
    int[] scale = {0};
    Nodes.any(
        plan,
        node -> {
          scale[0] = Math.max(scale[0], Math.max(localDigits(node), RemoteTimes.finerDigits(node)));
          return false;
        });
    return scale[0];
  }

  private static int localDigits(RelNode node) {
    FineTimeTable table =
        node instanceof LogicalTableScan scan ? scan.getTable().unwrap(FineTimeTable.class) : null;
    return table == null ? 0 : table.finerDigits().values().stream().reduce(0, Math::max);
  }

  private static RelNode withoutMarks(RelNode plan) {
    return new DeepShuttle() {
      @Override
      public RexNode visitCall(RexCall call) {
        return FineTimeSyntax.isMark(call)
            ? call.getOperands().get(0).accept(this)
            : super.visitCall(call);
      }
    }.applyToTree(plan);
  }

  private static RelNode giveBack(RelNode plan, SieveConfig config) {
    RelDataType expected = requireNonNull(PlanningContext.of(plan.getCluster()).goal()).rowType();
    if (!isEnumerable(plan) || Nodes.width(plan) != expected.getFieldCount()) {
      return plan;
    }
    ExactTimes times = new ExactTimes(Nodes.rex(plan), 0);
    List<RexNode> fields = new ArrayList<>();
    for (RexNode field : Nodes.fields(plan)) {
      RelDataType declared = expected.getFieldList().get(fields.size()).getType();
      // Avatica reads a time from any number, but an interval only from a Long.
      boolean keepsDigits =
          goesToJdbc(plan)
              && ExactTimes.isExact(declared, field.getType())
              && ExactTimes.isTime(declared)
              && !SqlTypeUtil.isInterval(declared);
      fields.add(
          keepsDigits
              ? TimeFunction.TO_RESULT.call(times.rex(), field.getType(), field)
              : times.rounded(field, declared));
    }
    return RexUtil.isIdentity(fields, plan.getRowType())
        ? plan
        : SieveCalc.orCalcites(
            plan,
            RexProgram.create(
                plan.getRowType(), fields, null, expected.getFieldNames(), times.rex()));
  }

  private static boolean isEnumerable(RelNode plan) {
    PlanningContext.Goal goal = PlanningContext.of(plan.getCluster()).goal();
    return goal != null && goal.traits().contains(EnumerableConvention.INSTANCE);
  }

  /** A caller that sees the plan gets the types that it declares, and binds its own parameters. */
  private static boolean goesToJdbc(RelNode plan) {
    return !requireNonNull(PlanningContext.of(plan.getCluster()).goal()).callerSeesPlan();
  }
}
