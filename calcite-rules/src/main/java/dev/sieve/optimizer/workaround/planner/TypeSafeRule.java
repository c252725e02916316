package dev.sieve.optimizer.workaround.planner;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.CheckedRule;
import dev.sieve.logical.context.Orders;
import dev.sieve.logical.context.PlanningContext;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.interpreter.Bindables.BindableTableScan;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.rules.TransformationRule;

/**
 * One of Calcite's rules, less the rewrites that do not fit their row type.
 *
 * <p>The faults: some rules can get a field's nullability wrong where a group key is constant.
 * Others leave a scan of few columns with an order on a column that it does not have.
 */
final class TypeSafeRule extends CheckedRule implements TransformationRule {
  private static final List<TypeSafeRule> SUBSTITUTES =
      List.of(
          new TypeSafeRule(CoreRules.AGGREGATE_ANY_PULL_UP_CONSTANTS),
          new TypeSafeRule(CoreRules.AGGREGATE_PROJECT_MERGE),
          new TypeSafeRule(CoreRules.PROJECT_MERGE),
          new TypeSafeRule(CoreRules.PROJECT_TABLE_SCAN),
          new TypeSafeRule(CoreRules.PROJECT_INTERPRETER_TABLE_SCAN));

  private TypeSafeRule(RelRule<?> stock) {
    super(stock, TypeSafeRule::widened);
  }

  static void substitute(PlanningContext context) {
    for (TypeSafeRule rule : SUBSTITUTES) {
      if (context.withdrawRule(rule.stock)) {
        context.lendRule(rule);
      }
    }
  }

  /** Has a scan read as many columns as the keys in its traits need. */
  private static RelNode widened(RelNode rel) {
    if (rel instanceof Project project && project.getInput() instanceof BindableTableScan scan) {
      RelNode wider = widened(scan);
      return wider == scan
          ? rel
          : Nodes.project(wider.getInput(0), project.getProjects(), rel.getRowType());
    }
    if (!(rel instanceof BindableTableScan scan)) {
      return rel;
    }
    Set<Integer> columns = new LinkedHashSet<>(scan.projects);
    for (RelCollation order : Orders.of(scan.getTraitSet())) {
      for (int column = 0; !order.getKeys().stream().allMatch(key -> key < columns.size()); ) {
        columns.add(column++);
      }
    }
    return columns.size() == scan.projects.size()
        ? rel
        : Nodes.project(
            BindableTableScan.create(
                rel.getCluster(), scan.getTable(), scan.filters, List.copyOf(columns)),
            Nodes.fields(scan),
            rel.getRowType());
  }
}
