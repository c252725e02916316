package dev.sieve.codegen;

import dev.sieve.logical.context.Plans;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.metadata.DelegatingMetadataRel;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Carries join filters to the input of one of Calcite's operators, such as a window. It is added
 * only as a plan is compiled, so no rule and no EXPLAIN sees it.
 */
final class RoutedInput extends SingleRel implements SieveRel, DelegatingMetadataRel {
  private final List<FilterRoute> routes;
  private final Settings settings;

  private RoutedInput(RelNode input, List<FilterRoute> routes, Settings settings) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.routes = routes;
    this.settings = settings;
  }

  /** The node with the filters beneath its work, or the same node if they would spare it none. */
  static RelNode addBelow(RelNode rel, List<FilterRoute> routes, Settings settings) {
    if (routes.isEmpty() || !rel.getInputs().stream().allMatch(EnumerableRel.class::isInstance)) {
      return rel;
    }
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : rel.getInputs()) {
      List<FilterRoute> moved = Codegen.move(routes, rel, inputs.size());
      if (moved.isEmpty() || rel instanceof Join) {
        inputs.add(input);
      } else if (FilterRouting.needsSecondTest(rel)
          || rel instanceof Sort
          || input instanceof SieveRel
          || FilterRouting.needsSecondTest(input)) {
        inputs.add(new RoutedInput(input, moved, settings));
      } else {
        inputs.add(addBelow(input, moved, settings));
      }
    }
    return Plans.withInputs(rel, inputs);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new RoutedInput(sole(inputs), routes, settings);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public RelNode getMetadataDelegateRel() {
    return input;
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    return codegen.routed(input, needed, routes);
  }
}
