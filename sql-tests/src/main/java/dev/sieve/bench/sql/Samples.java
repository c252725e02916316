package dev.sieve.bench.sql;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The times that one engine took for one workload, or the reason why it has none. */
public final class Samples {
  private final ListMultimap<Measure, Double> millis = ArrayListMultimap.create();
  private @Nullable Failure failure;

  /** Why a workload was not timed: a word for its cell, and the detail. */
  public record Failure(String word, String detail) {}

  void add(Measure measure, Duration time) {
    millis.put(measure, time.toNanos() / 1e6);
  }

  void fail(String word, String detail) {
    failure = new Failure(word, detail);
    millis.clear();
  }

  public @Nullable Failure failure() {
    return failure;
  }

  /** The median of the later half, since the earlier half warms up. NaN if there is no sample. */
  public double millis(Measure measure) {
    List<Double> warm = warm(measure);
    return warm.isEmpty() ? Double.NaN : Quantiles.median().compute(warm);
  }

  public boolean isOneSample(Measure measure) {
    return warm(measure).size() == 1;
  }

  private List<Double> warm(Measure measure) {
    List<Double> all = millis.get(measure);
    return all.subList(all.size() / 2, all.size());
  }
}
