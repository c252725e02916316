package dev.sieve.jdbc.run;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import dev.sieve.logical.stats.Estimator;
import dev.sieve.profile.JoinFigures;
import dev.sieve.profile.NodeFigures;
import dev.sieve.profile.NodeProfile;
import dev.sieve.profile.QueryProfile;
import dev.sieve.profile.RemoteFigures;
import dev.sieve.profile.SkipFigures;
import dev.sieve.profile.StorageFigures;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.NodeStats.Counter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * What a profile needs of a physical plan. A prepared statement keeps this and not the plan, which
 * would keep the whole planner alive and is not safe to read from several threads.
 *
 * @param settings those with which Sieve's nodes were planned, or null if the plan needs no
 *     execution
 */
public record PlanOutline(
    @Nullable String sql, Node root, @Nullable Settings settings, List<String> leftToCalcite) {
  /** Outlines a plan. Estimating its nodes' rows takes time, and is for those who will look. */
  public static PlanOutline of(@Nullable String sql, RelNode plan, boolean estimating) {
    Settings settings =
        Streams.stream(Traverser.forTree(RelNode::getInputs).breadthFirst(plan))
            .filter(SieveRel.class::isInstance)
            .map(rel -> ((SieveRel) rel).settings())
            .findFirst()
            .orElse(Plans.anyNode(plan, StoppableScan.class::isInstance) ? Settings.DEFAULT : null);
    return new PlanOutline(
        sql,
        Node.of(plan, estimating ? new Estimator() : null),
        settings,
        PlanningContext.of(plan.getCluster()).declined());
  }

  QueryProfile profile(
      Execution execution,
      long rows,
      Duration time,
      @Nullable Throwable failure,
      Planning planning) {
    return new QueryProfile(
        sql,
        rows,
        time,
        root.profile(execution),
        leftToCalcite,
        failure,
        planning.time(),
        planning.cached());
  }

  /** The number of its nodes. */
  public int size() {
    return Iterables.size(Traverser.forTree(Node::inputs).breadthFirst(root));
  }

  record Node(
      int id,
      String type,
      Map<String, String> attributes,
      OptionalLong estimatedRows,
      boolean isSieve,
      List<Node> inputs) {
    static Node of(RelNode rel, @Nullable Estimator estimator) {

      return new Node(
          rel.getId(),
          rel.getRelTypeName(),
          NodeTerms.of(rel),
          estimator == null
              ? OptionalLong.empty()
              : OptionalLong.of(Math.round(estimator.rows(rel))),
          rel instanceof SieveRel,
          rel.getInputs().stream().map(input -> of(input.stripped(), estimator)).toList());
    }

    NodeProfile profile(Execution execution) {
      return new NodeProfile(
          type,
          attributes,
          estimatedRows,
          isSieve || execution.stats(id).get(NodeStats.Choice.REMOTE_SQL) != null
              ? figures(execution)
              : null,
          inputs.stream().map(input -> input.profile(execution)).toList());
    }

    private NodeFigures figures(Execution execution) {
      NodeStats stats = execution.stats(id);

      String strategy = stats.get(NodeStats.Choice.STRATEGY);
      String remoteSql = stats.get(NodeStats.Choice.REMOTE_SQL);
      return new NodeFigures(
          stats.get(Counter.ROWS_IN),
          stats.get(Counter.ROWS_OUT),
          Duration.ofNanos(stats.get(Counter.NANOS)),
          strategy == null ? attributes.get("strategy") : strategy,
          joinFigures(stats),
          storageFigures(stats),
          remoteSql == null ? null : new RemoteFigures(remoteSql, stats.get(Counter.ROWS_PULLED)),
          skipFigures(stats));
    }

    private static @Nullable SkipFigures skipFigures(NodeStats stats) {
      long files = stats.get(Counter.FILES_SKIPPED);
      long rows = stats.get(Counter.ROWS_SKIPPED);
      return files == 0 && rows == 0
          ? null
          : new SkipFigures(files, stats.get(Counter.GROUPS_SKIPPED), rows);
    }

    private static @Nullable StorageFigures storageFigures(NodeStats stats) {
      String layout = stats.get(NodeStats.Choice.LAYOUT);
      long partitions = stats.get(Counter.PARTITIONS);
      long spilled = stats.get(Counter.BYTES_SPILLED);
      return layout == null && partitions == 0 && spilled == 0
          ? null
          : new StorageFigures(layout, partitions, spilled);
    }

    private static @Nullable JoinFigures joinFigures(NodeStats stats) {
      String buildSide = stats.get(NodeStats.Choice.BUILD_SIDE);
      return buildSide == null
          ? null
          : new JoinFigures(
              buildSide,
              stats.get(Counter.BUILD_ROWS),
              stats.get(Counter.BUILD_BYTES),
              stats.get(Counter.PROBE_ROWS),
              stats.get(Counter.PROBE_HITS),
              stats.get(Counter.PREFILTERS_BUILT),
              stats.get(Counter.ROWS_PRUNED));
    }
  }
}
