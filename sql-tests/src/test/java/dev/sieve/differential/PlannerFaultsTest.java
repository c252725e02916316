package dev.sieve.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Preconditions;
import com.google.common.collect.Sets;
import dev.sieve.Sieve;
import dev.sieve.SieveConfig;
import dev.sieve.embedding.Host;
import dev.sieve.logical.Nodes;
import dev.sieve.plan.Phase;
import dev.sieve.plan.Plans;
import dev.sieve.unnest.SubQueryRules;
import dev.sieve.workaround.Mending;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.MulticastRelOptListener;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The faults of Calcite's planner that need assertions, or the joins of a sub-query, to show. Each
 * test fails once its fault is mended. The other work-arounds are in {@code workarounds.iq}.
 */
class PlannerFaultsTest {
  /** Far more than these plans need, and reached in about a second by a cycle of rules. */
  private static final int MAX_RULE_CALLS = 1_500;

  private static final List<Phase> UNMENDED =
      List.of(Mending.BEFORE_UNNESTING, SubQueryRules.UNNEST);
  private static final List<Phase> MENDED =
      List.of(Mending.BEFORE_UNNESTING, SubQueryRules.UNNEST, Mending.BEFORE_CALCITE);

  @ParameterizedTest(name = "{1}")
  @CsvSource({
    "0, FaultyRule.WINDOW_FIELD_NAMES, distinct field names",
    "1, NullTests, validateStrongPolicy",
    "2, TypeSafeRule, Type mismatch",
    "3, FaultyRule.AGGREGATE_CYCLE, too many rule calls"
  })
  void calciteNeedsTheWorkAround(int index, String workAround, String symptom) throws IOException {
    Trial trial = Trial.read("planner-faults.txt").get(index);
    String failure = String.valueOf(check(trial, UNMENDED));
    assertTrue(failure.contains(symptom), workAround + ": " + failure);
    assertNull(check(trial, MENDED));
  }

  @Test
  void calciteStillNestsConjunctions() {
    RelBuilder b = RelBuilder.create(Frameworks.newConfigBuilder().build());
    b.values(new String[] {"A", "B"}, true, true, false, true);
    RelNode both = Nodes.append(b.peek(), List.of(b.or(b.fields())));
    RelNode plan = Nodes.filter(both, List.of(b.or(Nodes.lastFields(both, 2))));
    assertThrows(
        AssertionError.class, () -> Plans.apply(plan, List.of(CoreRules.FILTER_PROJECT_TRANSPOSE)));
  }

  @Test
  void calciteStillMisbindsVariables() throws IOException {
    Trial trial = Trial.read("misbound-variables.txt").get(0);
    Host host =
        new Host(trial.storage().store(trial.sql(), trial.tables()), Frameworks::getPlanner);
    assertNotNull(trial.check(() -> host.run(host.plan(trial.sql(), Programs.standard()))));
  }

  /** Runs some phases as a host's own program would, and checks that its planner is left intact. */
  private static @Nullable String check(Trial trial, List<Phase> phases) {
    Program program =
        (planner, rel, traits, views, lattices) -> {
          Set<RelOptRule> before = Set.copyOf(planner.getRules());
          planner.addListener(new RuleLimit());
          RelNode plan = rel;
          for (Phase phase : phases) {
            plan = phase.rewrite().apply(plan, SieveConfig.defaults());
          }
          plan = Programs.standard().run(planner, plan, traits, views, lattices);
          assertEquals(Set.of(), Sets.difference(before, Set.copyOf(planner.getRules())));
          return plan;
        };
    Host host = new Host(trial.storage().store(trial.sql(), trial.tables()), Sieve::planner);
    return trial.check(() -> host.run(host.plan(trial.sql(), program)));
  }

  private static final class RuleLimit extends MulticastRelOptListener {
    private int calls;

    @Override
    public void ruleAttempted(RuleAttemptedEvent event) {
      Preconditions.checkState(
          !event.isBefore() || ++calls < MAX_RULE_CALLS, "too many rule calls");
    }
  }
}
