package dev.sieve.profile;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What one of Sieve's nodes did. Figures add up over threads, and over the runs of a correlated
 * input.
 *
 * @param rowsIn the rows that it took from all its inputs; for a scan, the rows that it read
 * @param time the time in the node and its inputs
 * @param strategy the kind of set or table that it used, or null if it has none
 * @param join what it built and probed, or null if it is no join or never started
 * @param storage how it laid out and spilled its rows, or null if it keeps none
 * @param remote what it asked of a remote database, or null if it asked nothing
 * @param skipped what a scan did not have to read, or null if there is nothing
 */
@API(status = API.Status.STABLE)
public record NodeFigures(
    long rowsIn,
    long rowsOut,
    Duration time,
    @Nullable String strategy,
    @Nullable JoinFigures join,
    @Nullable StorageFigures storage,
    @Nullable RemoteFigures remote,
    @Nullable SkipFigures skipped) {
  @Override
  public String toString() {
    return String.join(", ", lines(""));
  }

  /** The figures by topic, with a remark after the time. */
  List<String> lines(String remark) {
    return Stream.of(
            "rows in = " + rowsIn + ", rows out = " + rowsOut + ", time = " + millis(time) + remark,
            strategy == null ? null : "strategy = " + strategy,
            join,
            storage,
            remote,
            skipped)
        .filter(Objects::nonNull)
        .map(Object::toString)
        .toList();
  }

  static String millis(Duration time) {
    return String.format(Locale.ROOT, "%.2f ms", time.toNanos() / 1e6);
  }
}
