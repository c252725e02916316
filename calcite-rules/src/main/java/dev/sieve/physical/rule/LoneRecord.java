package dev.sieve.physical.rule;

import dev.sieve.logical.context.Plans;
import org.apache.calcite.adapter.enumerable.EnumerableAggregateBase;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableUnion;
import org.apache.calcite.jdbc.JavaRecordType;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexProgramBuilder;

/**
 * Calcite's operators cast a row to {@code Object[]} if its only column is a record of a host's
 * class. Dropping the unused columns leaves such rows, so they get a constant beside the record.
 */
final class LoneRecord {
  private LoneRecord() {}

  static RelNode padAll(RelNode plan) {
    RelNode rel = Plans.mapInputs(plan, LoneRecord::padAll);
    if (rel instanceof EnumerableCalc calc && isLone(calc.getInput())) {
      return over(calc, padded(calc.getInput()));
    }
    return rel instanceof EnumerableAggregateBase && isLone(rel.getInput(0))
        ? Plans.mapInputs(rel, LoneRecord::padded)
        : rel;
  }

  private static boolean isLone(RelNode rel) {
    return rel.getRowType().getFieldCount() == 1
        && rel.getRowType().getFieldList().get(0).getType() instanceof JavaRecordType;
  }

  private static RelNode padded(RelNode rel) {
    if (rel instanceof EnumerableLimit || (rel instanceof EnumerableUnion union && union.all)) {
      return Plans.mapInputs(rel, LoneRecord::padded);
    }
    RexBuilder rex = rel.getCluster().getRexBuilder();
    Calc calc =
        rel instanceof Calc given
            ? given
            : EnumerableCalc.create(rel, RexProgram.createIdentity(rel.getRowType()));
    RexProgramBuilder program = RexProgramBuilder.forProgram(calc.getProgram(), rex, false);
    program.addProject(rex.makeLiteral(true), null);
    return calc.copy(calc.getTraitSet(), calc.getInput(), program.getProgram());
  }

  private static RelNode over(Calc calc, RelNode input) {
    RexProgram program = calc.getProgram();
    RexLocalRef condition = program.getCondition();
    return calc.copy(
        calc.getTraitSet(),
        input,
        RexProgram.create(
            input.getRowType(),
            program.expandList(program.getProjectList()),
            condition == null ? null : program.expandLocalRef(condition),
            program.getOutputRowType(),
            calc.getCluster().getRexBuilder()));
  }
}
