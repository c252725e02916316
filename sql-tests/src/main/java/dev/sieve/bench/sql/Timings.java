package dev.sieve.bench.sql;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Table;
import java.util.List;

/**
 * What a trial of a suite found.
 *
 * @param notes what a reader should know about answers that were not fully checked
 */
public record Timings(
    Suite suite, Table<Workload, Contender, Samples> samples, List<String> notes) {
  public Samples of(Workload workload, Contender contender) {
    return requireNonNullElseGet(samples.get(workload, contender), Samples::new);
  }

  /** NaN if the engine has no time for the workload. */
  public double millis(Workload workload, Contender contender, Measure measure) {
    return of(workload, contender).millis(measure);
  }

  /** Whether Sieve gave the right answer to every workload. */
  public boolean passed() {
    return samples.cellSet().stream()
        .noneMatch(cell -> cell.getColumnKey().isSieve() && cell.getValue().failure() != null);
  }
}
