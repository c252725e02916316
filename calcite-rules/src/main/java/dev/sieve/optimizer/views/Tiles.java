package dev.sieve.optimizer.views;

import com.google.common.collect.Iterables;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.materialize.Lattice;
import org.apache.calcite.materialize.TileKey;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.ViewExpanders;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Pair;
import org.jspecify.annotations.Nullable;

/**
 * Answers aggregates from a lattice's tiles. Calcite's own matching takes any join of the lattice's
 * tables for the lattice's, loses DISTINCT and FILTER, and counts a tile's rows for the table's.
 *
 * <pre>
 * Aggregate(d.g, COUNT(*))                Aggregate(g, SUM(n))
 *   Filter(f.v &gt; 2)            becomes      Filter(v &gt; 2)
 *     Join(f.k = d.id)                        tile(v, g, n = COUNT(*))
 * </pre>
 */
record Tiles(RelOptLattice lattice) {
  private static final Set<SqlAggFunction> MEASURES =
      Set.of(
          SqlStdOperatorTable.COUNT,
          SqlStdOperatorTable.SUM,
          SqlStdOperatorTable.MIN,
          SqlStdOperatorTable.MAX);

  private static final Lattice.Measure ROWS =
      new Lattice.Measure(SqlStdOperatorTable.COUNT, false, null, List.of());

  /** Serves what it can of a plan, unless the connection has turned materialisations off. */
  static RelNode useIn(RelNode given, List<RelOptLattice> lattices) {
    CalciteConnectionConfig connection =
        given.getCluster().getPlanner().getContext().unwrap(CalciteConnectionConfig.class);
    RelNode plan = given;
    if (connection != null && connection.materializationsEnabled()) {
      for (RelOptLattice lattice : lattices) {
        Tiles tiles = new Tiles(lattice);
        plan = tiles.rewrite(new ViewAverages(tiles::rewrite).rewrite(plan));
      }
    }
    return plan;
  }

  private RelNode rewrite(RelNode rel) {
    RelNode served = rel instanceof LogicalAggregate aggregate ? fromTile(aggregate) : null;
    return served != null ? served : Plans.mapInputs(rel, this::rewrite);
  }

  private @Nullable RelNode fromTile(Aggregate aggregate) {
    StarRows star = StarRows.of(aggregate.getInput(), lattice.lattice);
    List<Lattice.Measure> measures = star == null ? null : measures(aggregate, star);
    if (star == null || measures == null) {
      return null;
    }
    List<RexNode> keys =
        aggregate.getGroupSet().asList().stream().map(star.columns()::get).toList();
    Pair<CalciteSchema.TableEntry, TileKey> tile =
        lattice.getAggregate(
            aggregate.getCluster().getPlanner(),
            RelOptUtil.InputFinder.bits(Scalars.concat(keys, star.conditions()), null),
            // Calcite never adds this one to a tile that it has, nor any measure of a dimension.
            Stream.concat(measures.stream(), Stream.of(ROWS)).distinct().toList());
    if (tile == null || !tile.right.measures.containsAll(measures)) {
      return null;
    }
    RelNode scan =
        RelOptTableImpl.create(
                lattice.starRelOptTable.getRelOptSchema(),
                tile.left.getTable().getRowType(aggregate.getCluster().getTypeFactory()),
                tile.left,
                null)
            .toRel(ViewExpanders.simpleContext(aggregate.getCluster()));
    ImmutableBitSet dimensions = tile.right.dimensions;
    RexShuttle toTile =
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            RexNode stored = Nodes.field(scan, dimensions.indexOf(column.getIndex()));
            return Nodes.rex(scan).ensureType(column.getType(), stored, false);
          }
        };
    List<RexNode> columns = new ArrayList<>(toTile.apply(keys));
    for (Lattice.Measure measure : measures) {
      columns.add(
          Nodes.field(scan, dimensions.cardinality() + tile.right.measures.indexOf(measure)));
    }
    return rolledUp(
        aggregate, Nodes.project(Nodes.filter(scan, toTile.apply(star.conditions())), columns));
  }

  /** Null unless each call is a plain function of a column, and can be rolled up. */
  private @Nullable List<Lattice.Measure> measures(Aggregate aggregate, StarRows star) {
    List<Lattice.Measure> measures = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<Lattice.Column> arguments = new ArrayList<>();
      for (int argument : call.getArgList()) {
        if (star.columns().get(argument) instanceof RexInputRef column) {
          arguments.add(lattice.lattice.columns.get(column.getIndex()));
        }
      }
      if (!MEASURES.contains(call.getAggregation())
          || arguments.size() < call.getArgList().size()
          || arguments.size() > 1
          || call.isDistinct()
          || call.hasFilter()
          || call.distinctKeys != null) {
        return null;
      }
      measures.add(new Lattice.Measure(call.getAggregation(), false, null, arguments));
    }
    return measures;
  }

  /** The same aggregate, of rows that have its keys and then a part of each of its results. */
  private static RelNode rolledUp(Aggregate aggregate, RelNode parts) {
    int keys = aggregate.getGroupCount();
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      SqlAggFunction function = Objects.requireNonNull(call.getAggregation().getRollup());
      calls.add(
          Nodes.call(function, parts, aggregate.hasEmptyGroup() ? 0 : keys, keys + calls.size()));
    }
    List<ImmutableBitSet> sets =
        aggregate.getGroupSets().stream()
            .map(
                set ->
                    ImmutableBitSet.of(Iterables.transform(set, aggregate.getGroupSet()::indexOf)))
            .toList();
    RelNode groups =
        LogicalAggregate.create(parts, List.of(), ImmutableBitSet.range(keys), sets, calls);
    return RelOptUtil.createCastRel(groups, aggregate.getRowType(), true);
  }
}
