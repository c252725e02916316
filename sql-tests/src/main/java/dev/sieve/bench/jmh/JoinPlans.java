package dev.sieve.bench.jmh;

import dev.sieve.runtime.Execution;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.StopSignal;
import dev.sieve.runtime.batch.KeyType;
import dev.sieve.runtime.flow.Context;
import dev.sieve.runtime.flow.Operator;
import dev.sieve.runtime.join.BuildSide;
import dev.sieve.runtime.join.HashJoinOperator;
import dev.sieve.runtime.join.JoinInput;
import dev.sieve.runtime.join.JoinKey;
import dev.sieve.runtime.join.JoinType;
import dev.sieve.runtime.join.NullMode;
import java.util.List;

/** Puts the runtime's join together by hand, on one key, building the right input. */
final class JoinPlans {
  private JoinPlans() {}

  static Operator join(JoinType type, KeyType key, Operator probe, Operator build) {
    return new HashJoinOperator(
        0,
        type,
        new JoinInput(probe, 1, List.of(0)),
        new JoinInput(build, 1, List.of(0)),
        List.of(new JoinKey(0, 0, key, NullMode.STRICT)),
        null,
        BuildSide.RIGHT,
        false);
  }

  static Context context(Settings settings, List<Object> generated) {

    return new Context(
        new Execution(settings, StopSignal.interruptOnly(), false),
        generated,
        name -> {
          throw new IllegalArgumentException("No variable " + name);
        },
        false);
  }
}
