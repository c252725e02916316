package dev.sieve.bench.jmh;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.Quantiles;
import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.join.JoinType;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.vector.KeyType;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * A join on batches of primitive keys, build included, with the prefilter and without. The two take
 * turns in one JVM, because JVMs differ by more than the few percent that are to be shown.
 */
@State(Scope.Benchmark)
public class PrefilterBenchmark {
  private static final Settings WITH = settings(true);
  private static final Settings WITHOUT = settings(false);

  @Param({})
  public String workload = "";

  @Param({"SEMI", "ANTI", "INNER"})
  public JoinType type = JoinType.SEMI;

  private Operator join =
      context -> {
        throw new IllegalStateException("not set up");
      };

  /** The times of one iteration, which JMH reports by the names of the methods. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Times {
    private final List<Double> with = new ArrayList<>();
    private final List<Double> without = new ArrayList<>();

    @Setup(Level.Iteration)
    public void clear() {
      with.clear();
      without.clear();
    }

    public double millisWith() {
      return Quantiles.median().compute(with);
    }

    public double millisWithout() {
      return Quantiles.median().compute(without);
    }
  }

  @Setup
  public void setUp() {
    JoinCase joinCase = JoinCase.parse(workload);
    join =
        JoinPlans.join(
            type,
            KeyType.Basic.INTEGER,
            JoinPlans.batches(joinCase.probeKeys()),
            JoinPlans.batches(joinCase.buildKeys()));
  }

  @Benchmark
  public void inTurns(Times times) {
    int rows = time(WITH, times.with);
    checkState(time(WITHOUT, times.without) == rows, "the prefilter changes the answer");
  }

  private int time(Settings settings, List<Double> millis) {
    long start = System.nanoTime();
    int rows = JoinPlans.count(join.open(JoinPlans.context(settings, List.of())));
    millis.add((System.nanoTime() - start) / 1e6);
    return rows;
  }

  private static Settings settings(boolean prefilter) {
    PrefilterSettings usual = PrefilterSettings.DEFAULT;
    return new Settings(
        Settings.DEFAULT.batchSize(),
        1,
        Settings.FOLLOW_HEAP,
        new PrefilterSettings(prefilter, usual.maxSpan(), usual.minPrunedRatio(), usual.window()));
  }
}
