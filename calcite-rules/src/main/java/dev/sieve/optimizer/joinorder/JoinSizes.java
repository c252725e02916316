package dev.sieve.optimizer.joinorder;

import dev.sieve.logical.stats.ColumnEstimate;
import dev.sieve.logical.stats.Estimate;
import dev.sieve.logical.stats.Estimator;
import dev.sieve.logical.stats.JoinSelectivity;
import dev.sieve.logical.stats.Selectivity;
import dev.sieve.optimizer.joinorder.JoinGraph.Attachment;
import dev.sieve.optimizer.joinorder.JoinGraph.EqualColumns;
import dev.sieve.optimizer.joinorder.JoinGraph.Relation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Estimates the rows of the join of any set of a graph's relations. The estimate depends on the set
 * alone, so that no order wins by being underestimated.
 */
final class JoinSizes {
  private final JoinGraph graph;
  private final Estimator estimator;
  private final Map<ImmutableBitSet, Double> known = new HashMap<>();

  // Logarithms, since the product of many tables overflows.
  private final double[] ofRelations;
  private final double[] ofConditions;
  private final double[][] ofCompositeKeys;

  JoinSizes(JoinGraph graph, Estimator estimator) {
    this.graph = graph;
    this.estimator = estimator;
    this.ofRelations = graph.relations().stream().mapToDouble(r -> Math.log(factor(r))).toArray();
    Selectivity selectivity =
        new Selectivity(
            i -> graph.relationOf(i).attachment() == null ? column(i) : column(i).padded());
    this.ofConditions =
        graph.conditions().stream()
            .mapToDouble(c -> Math.log(selectivity.of(List.of(c.expression()))))
            .toArray();
    this.ofCompositeKeys = new double[graph.size()][graph.size()];
    for (int a = 0; a < graph.size(); a++) {
      for (int b = 0; b < a; b++) {
        ofCompositeKeys[a][b] = Math.log(correlation(a, b));
      }
    }
  }

  /** The rows of a relation before it is joined or attached. */
  double rows(int relation) {
    Relation own = graph.relations().get(relation);
    return own.attachment() == null
        ? rowsOf(ImmutableBitSet.of(relation))
        : estimator.rows(own.rel());
  }

  double rowsOf(ImmutableBitSet set) {
    return known.computeIfAbsent(set, this::estimate);
  }

  /**
   * Of some equal columns, that of the largest relation in a set, which a join filter helps most.
   */
  RexInputRef representative(EqualColumns equal, ImmutableBitSet set) {
    return equal.relations().intersect(set).asList().stream()
        .max(Comparator.comparingDouble(this::rows))
        .map(equal::columnOf)
        .orElseThrow();
  }

  private double estimate(ImmutableBitSet set) {
    double log = 0;
    int[] members = set.toArray();
    for (int a : members) {
      double composite = 0;
      for (int b : members) {
        composite = Math.max(composite, ofCompositeKeys[a][b]);
      }
      log += ofRelations[a] + composite;
    }
    for (int i = 0; i < ofConditions.length; i++) {
      log += set.contains(graph.conditions().get(i).required()) ? ofConditions[i] : 0;
    }
    for (EqualColumns equal : graph.equalities()) {
      List<ColumnEstimate> columns = new ArrayList<>();
      for (int member : members) {
        if (equal.relations().get(member)) {
          columns.add(column(equal.columnOf(member).getIndex()));
        }
      }
      log += columns.size() > 1 ? JoinSelectivity.logOfEqual(columns) : 0;
    }
    return Estimate.bounded(Math.exp(log));
  }

  /** By how much a relation multiplies the rows of a set, before inner join conditions. */
  private double factor(Relation relation) {
    double rows = estimator.rows(relation.rel());
    Attachment attachment = relation.attachment();
    return attachment == null
        ? rows
        : JoinSelectivity.rowsPerLeftRow(
            attachment.written().type(),
            attachment.conditions(),
            this::column,
            relation.columns(),
            rows);
  }

  private double correlation(int a, int b) {
    List<ColumnEstimate> first = new ArrayList<>();
    List<ColumnEstimate> second = new ArrayList<>();
    for (EqualColumns equal : graph.equalities()) {
      if (equal.relations().get(a) && equal.relations().get(b)) {
        first.add(column(equal.columnOf(a).getIndex()));
        second.add(column(equal.columnOf(b).getIndex()));
      }
    }
    return first.size() < 2 ? 1 : JoinSelectivity.correlation(first, second);
  }

  private ColumnEstimate column(int number) {
    Relation relation = graph.relationOf(number);
    return number == relation.mark()
        ? new ColumnEstimate(2, 0, null, 2, true)
        : estimator.of(relation.rel()).column(number - relation.offset());
  }
}
