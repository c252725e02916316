package dev.sieve;

import dev.sieve.jdbc.connection.CalciteVersion;
import dev.sieve.prepare.Phases;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apiguardian.api.API;

/**
 * Sieve's rules by phase, for a host with its own Hep or Volcano planner. Any subset of them gives
 * right answers. The methods without arguments take their settings from system properties.
 */
@API(status = API.Status.STABLE)
public final class SieveRules {
  private SieveRules() {}

  /** The rules for a logical plan. Run them, in this order, before Calcite removes sub-queries. */
  public static List<RelOptRule> logical(SieveConfig config) {
    CalciteVersion.check();
    return Phases.rules(Phases.LOGICAL, config);
  }

  public static List<RelOptRule> logical() {
    return logical(SieveConfig.defaults());
  }

  /**
   * The rules that replace Enumerable nodes by Sieve's. Run them in Volcano, or in Hep after it.
   */
  public static List<RelOptRule> physical(SieveConfig config) {
    CalciteVersion.check();
    return Phases.rules(Phases.PHYSICAL, config);
  }

  public static List<RelOptRule> physical() {
    return physical(SieveConfig.defaults());
  }
}
