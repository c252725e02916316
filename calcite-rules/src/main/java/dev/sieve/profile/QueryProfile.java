package dev.sieve.profile;

import com.google.common.collect.ImmutableList;
import com.google.common.graph.Traverser;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What one execution of a query did, or why a statement could not be planned.
 *
 * @param sql the statement, or null if the query was given as a plan
 * @param rows how many rows it made
 * @param time from its start to its end, with the time that the caller spent between rows
 * @param plan the root of its physical plan, or {@link NodeProfile#NONE} if planning failed
 * @param leftToCalcite each predicate or join that Sieve did not take, with the reason
 * @param failure what ended it, or null if it ran to its end or was closed
 * @param planningTime what it took to prepare the statement, which {@code time} leaves out. Only
 *     the first execution of a prepared statement has any
 * @param planCached whether the plan came from the plan cache
 */
@API(status = API.Status.STABLE)
public record QueryProfile(
    @Nullable String sql,
    long rows,
    Duration time,
    NodeProfile plan,
    List<String> leftToCalcite,
    @Nullable Throwable failure,
    Duration planningTime,
    boolean planCached) {
  public QueryProfile {
    leftToCalcite = List.copyOf(leftToCalcite);
  }

  /** Every node of the plan, each before its inputs. */
  public List<NodeProfile> nodes() {
    return ImmutableList.copyOf(Traverser.forTree(NodeProfile::inputs).depthFirstPreOrder(plan));
  }

  /** The text that EXPLAIN ANALYZE gives. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    plan.appendTo(text, 0);
    leftToCalcite.forEach(note -> Paragraph.append(text, 0, false, "Left to Calcite: " + note));
    return text.append("Total: rows = ")
        .append(rows)
        .append(", time = ")
        .append(NodeFigures.millis(time))
        .append(", planning = ")
        .append(NodeFigures.millis(planningTime))
        .append('\n')
        .toString();
  }

  /** The bytes that all its nodes wrote to disk. */
  public long bytesSpilled() {
    return nodes().stream()
        .map(NodeProfile::figures)
        .filter(Objects::nonNull)
        .map(NodeFigures::storage)
        .filter(Objects::nonNull)
        .mapToLong(StorageFigures::bytesSpilled)
        .sum();
  }
}
