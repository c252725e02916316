package dev.sieve.optimizer.workaround;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.Plans;
import dev.sieve.optimizer.workaround.conversion.ConverterFaults;
import dev.sieve.optimizer.workaround.conversion.NullableReferences;
import dev.sieve.optimizer.workaround.planner.MendedMetadata;
import dev.sieve.optimizer.workaround.planner.PlannerFaults;
import dev.sieve.physical.TieredCalc;
import dev.sieve.physical.recursion.Recursions;
import dev.sieve.scalar.corrected.CorrectedExecutor;
import dev.sieve.scalar.corrected.Corrections;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;

/** The phases that step around faults of Calcite. They apply to every statement. */
public final class Mending {
  /** Repairs what the converter has left, before anything is simplified or moved. */
  public static final Phase BEFORE_UNNESTING = new Phase("mend", Mending::beforeUnnesting);

  /** Keeps from Calcite's operators and generated code what they would get wrong. */
  public static final Phase BEFORE_PHYSICAL = new Phase("mend operators", Mending::beforePhysical);

  /** Keeps from Calcite's planner what it would get wrong. The direct route does without it. */
  public static final Phase BEFORE_CALCITE =
      new Phase("prepare for Calcite", Mending::beforeCalcite);

  /** Mends the keys and the calls of the nodes that Calcite still runs. */
  public static final Phase AFTER_PHYSICAL =
      new Phase("mend keys", (plan, config) -> correctCalls(CanonicalKeys.mendOperators(plan)));

  private Mending() {}

  private static RelNode beforeUnnesting(RelNode plan, SieveConfig config) {
    MendedMetadata.useIn(plan.getCluster());
    CorrectedExecutor.useIn(plan.getCluster());
    RelNode repaired = NullableReferences.mend(Measures.expand(ConverterFaults.repair(plan)));
    return expressions(
        AsofJoins.replace(Recursions.replace(repaired, config.settings()), config.settings()));
  }

  /** Mends scalar expressions. Doing so again changes nothing. */
  public static RelNode expressions(RelNode plan) {
    RexBuilder rex = Nodes.rex(plan);
    RelNode mended =
        new RowComparisons(rex).applyToTree(new CheckedSafeCasts(rex).applyToTree(plan));
    return new DistinctOperands(rex).applyToTree(CaseBranches.mend(FloatOrder.mend(mended)));
  }

  /** Sieve's own nodes correct their calls as they are compiled. */
  private static RelNode correctCalls(RelNode plan) {
    RelNode rel = Plans.mapInputs(plan, Mending::correctCalls);
    return rel instanceof EnumerableRel && !(rel instanceof SieveRel || rel instanceof TieredCalc)
        ? Corrections.applyTo(LongValues.replace(rel))
        : rel;
  }

  private static RelNode beforePhysical(RelNode plan, SieveConfig config) {
    RelNode mended =
        new ArrayQuantifiers(Nodes.rex(plan)).applyToTree(CanonicalKeys.mendWindows(plan));
    return new GrandTotals(config).restore(mended);
  }

  private static RelNode beforeCalcite(RelNode plan, SieveConfig config) {
    RelNode mended = new ArithmeticTypes(Nodes.rex(plan)).applyToTree(plan);
    return PlannerFaults.avoid(Intersections.restate(mended), config);
  }
}
