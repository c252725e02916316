package dev.sieve.bench.jmh;

import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.batch.KeyType;
import dev.sieve.runtime.flow.Flow;
import dev.sieve.runtime.flow.Operator;
import dev.sieve.runtime.join.JoinType;
import java.util.List;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A join on batches of primitive keys, build included, with the prefilter and without. */
@State(Scope.Benchmark)
public class PrefilterBenchmark {
  static final String WITH = "With";
  static final String WITHOUT = "Without";

  @Param({})
  public String workload = "";

  @Param({"SEMI", "ANTI", "INNER"})
  public JoinType type = JoinType.SEMI;

  @Param({WITH, WITHOUT})
  public String contender = WITH;

  private Supplier<Flow> join =
      () -> {
        throw new IllegalStateException("not set up");
      };

  @Setup
  public void setUp() {
    JoinCase joinCase = JoinCase.parse(workload);
    Operator operator =
        JoinPlans.join(
            type,
            KeyType.Basic.INTEGER,
            JoinPlans.batches(joinCase.probeKeys()),
            JoinPlans.batches(joinCase.buildKeys()));
    PrefilterSettings on = PrefilterSettings.DEFAULT;
    Settings settings =
        new Settings(
            Settings.DEFAULT.batchSize(),
            1,
            Settings.FOLLOW_HEAP,
            new PrefilterSettings(
                contender.equals(WITH), on.maxSpan(), on.minPrunedRatio(), on.window()));
    join = () -> operator.open(JoinPlans.context(settings, List.of()));
  }

  @Benchmark
  public long join() {
    return JoinPlans.count(join.get());
  }
}
