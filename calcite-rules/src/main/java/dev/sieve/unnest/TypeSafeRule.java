package dev.sieve.unnest;

import com.google.common.base.Throwables;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.rules.TransformationRule;

/**
 * One of Calcite's rules, less the rewrites that change a field's nullability. Volcano refuses such
 * a rewrite by failing the statement, though it has other plans to choose from.
 */
final class TypeSafeRule extends RelRule<RelRule.Config> implements TransformationRule {
  private final RelRule<?> stock;

  TypeSafeRule(RelRule<?> stock) {
    super(stock.config.withDescription("Sieve" + stock));
    this.stock = stock;
  }

  @Override
  public boolean matches(RelOptRuleCall call) {
    return stock.matches(call);
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    try {
      stock.onMatch(call);
    } catch (RuntimeException e) {
      // Volcano checks the type before it registers anything, so the rewrite leaves no trace.
      if (!String.valueOf(Throwables.getRootCause(e).getMessage()).startsWith("Type mismatch")) {
        throw e;
      }
    }
  }
}
