package dev.sieve.bench.jmh;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Times one case of a set benchmark, with each contender in a JVM of its own. The kernels are small
 * and compile within the first iteration, so short iterations give steady figures.
 */
final class SetTimer {
  private final Consumer<String> progress;

  SetTimer(Consumer<String> progress) {
    this.progress = progress;
  }

  /** Returns each contender's median time per operation, in nanoseconds. */
  Map<String, Double> time(String benchmark, SetCase setCase, List<String> contenders)
      throws RunnerException {
    progress.accept("Timing sets: " + setCase.probeLabel());
    Options options =
        new OptionsBuilder()
            .include(Pattern.quote(benchmark))
            .param("workload", setCase.parameter())
            .param("contender", contenders.toArray(String[]::new))
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .warmupIterations(3)
            .warmupTime(TimeValue.milliseconds(70))
            .measurementIterations(5)
            .measurementTime(TimeValue.milliseconds(30))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    Map<String, Double> nanos = new HashMap<>();
    for (RunResult result : new Runner(options).run()) {
      nanos.put(
          result.getParams().getParam("contender"),
          result.getPrimaryResult().getStatistics().getPercentile(50));
    }
    return nanos;
  }
}
