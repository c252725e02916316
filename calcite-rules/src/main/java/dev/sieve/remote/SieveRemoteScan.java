package dev.sieve.remote;

import com.google.common.base.Suppliers;
import dev.sieve.SieveConfig;
import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.RemoteInput;
import dev.sieve.codegen.RowLayouts;
import dev.sieve.codegen.ScanRel;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.stats.Estimator;
import dev.sieve.remote.run.RemoteDatabase;
import dev.sieve.remote.run.RemoteQuery;
import dev.sieve.remote.sql.StatementWriter;
import dev.sieve.remote.text.KeyPlaceholder;
import dev.sieve.remote.text.RemoteDialect;
import dev.sieve.remote.text.SqlTemplate;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.join.TrialRead;
import dev.sieve.runtime.scan.Scan;
import dev.sieve.runtime.scan.ScanFilter;
import dev.sieve.runtime.scan.rows.RowInput;
import dev.sieve.runtime.scan.rows.RowLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;

/** Runs a logical tree in a remote database, with the keys of the joins above it. */
final class SieveRemoteScan extends AbstractRelNode implements ScanRel, RemoteInput {
  /**
   * A list by which the query may go in several statements.
   *
   * @param keyed the tree with the list's key as its last columns
   */
  record Splittable(RexCall list, RelNode keyed) {}

  private static final RelOptRule RULE = EnumerableInputsRule.of(SieveRemoteScan.class);

  private final RelNode tree;
  private final RemoteDatabase database;
  private final @Nullable Splittable splittable;
  private final SieveConfig config;
  private final java.util.function.Supplier<String> outline;

  SieveRemoteScan(
      RelNode tree, RemoteDatabase database, @Nullable Splittable splittable, SieveConfig config) {
    this(traitsOf(tree), tree, database, splittable, config);
  }

  private SieveRemoteScan(
      RelTraitSet traits,
      RelNode tree,
      RemoteDatabase database,
      @Nullable Splittable splittable,
      SieveConfig config) {
    super(tree.getCluster(), traits);
    this.tree = tree;
    this.database = database;
    this.splittable = splittable;
    this.config = config;
    this.rowType = tree.getRowType();
    RemoteDialect dialect = database.dialect();
    this.outline =
        Suppliers.memoize(
            () ->
                StatementWriter.query(tree, ImmutableIntList.identity(Nodes.width(tree)), dialect)
                    .outline(dialect));
  }

  /** Only a sort at the top of a statement orders its rows. */
  private static RelTraitSet traitsOf(RelNode tree) {
    RelNode top = tree;
    while (top instanceof Project || top instanceof Filter) {
      top = top.getInput(0);
    }
    return top instanceof Sort
        ? tree.getTraitSet().replace(EnumerableConvention.INSTANCE)
        : tree.getCluster().traitSetOf(EnumerableConvention.INSTANCE);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return traits.equals(traitSet)
        ? this
        : new SieveRemoteScan(traits, tree, database, splittable, config);
  }

  @Override
  public void register(RelOptPlanner planner) {
    planner.addRule(RULE);
  }

  @Override
  public Settings settings() {
    return config.settings();
  }

  @Override
  public boolean skipsFilteredRows() {
    return true;
  }

  @Override
  public double estimateRowCount(RelMetadataQuery mq) {
    return new Estimator().rows(tree);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("database", database.name()).item("sql", outline.get());
  }

  /** The SQL in a plan is shortened, so equal text is no proof of equal rows. */
  @Override
  public boolean deepEquals(@Nullable Object other) {
    return other instanceof SieveRemoteScan that
        && tree == that.tree
        && Objects.equals(splittable, that.splittable)
        && traitSet.equals(that.traitSet);
  }

  @Override
  public int deepHashCode() {
    return System.identityHashCode(tree);
  }

  @Override
  public Scan implementBatches(Codegen codegen, ImmutableBitSet needed) {
    Scan scan = scan(query(codegen, needed), RowLayouts.arrays(getRowType(), needed, codegen));
    return OuterParameter.supply(scan, tree, codegen);
  }

  static Scan scan(RemoteQuery query, RowLayout layout) {
    return (context, request) ->
        new RowInput(run -> query.rows(run, request.filters()), layout, RowInput.Pace.UNKNOWN)
            .open(context, request);
  }

  private SqlTemplate trial(RelNode keyed, List<Integer> selected) {
    RexNode limit = Scalars.integer(Nodes.rex(keyed), TrialRead.LIMIT);
    return StatementWriter.query(
        LogicalSort.create(keyed, RelCollations.EMPTY, null, limit), selected, database.dialect());
  }

  /** The query for the node that is being implemented. */
  RemoteQuery query(Codegen codegen, ImmutableBitSet needed) {
    RemoteDialect dialect = database.dialect();
    RelNode plain = tree;
    List<Integer> selected = new ArrayList<>(needed.asList());
    RemoteQuery.Split split = null;
    if (splittable != null) {
      if (!Portability.isPortable(splittable.list())) {
        plain = splittable.keyed();
        selected.addAll(ImmutableBitSet.range(Nodes.width(tree), Nodes.width(plain)).asList());
      }
      split =
          new RemoteQuery.Split(
              StatementWriter.itemsOf(splittable.list(), dialect),
              selected.size() - needed.cardinality());
    }
    RelNode keyed = plain;
    List<ScanFilter> filters = codegen.filters();
    for (int slot = 0; slot < filters.size(); slot++) {
      List<Integer> columns = filters.get(slot).columns();
      if (columns.size() == 1
          && KeyPlaceholder.takes(Nodes.field(tree, columns.get(0)).getType(), dialect)) {
        keyed = KeyPushdown.place(keyed, columns.get(0), slot);
      }
    }
    boolean small = RemoteQuery.isSmall(StatementWriter.mostRows(tree));
    return new RemoteQuery(
        database,
        StatementWriter.query(plain, selected, dialect),
        keyed == plain ? null : StatementWriter.query(keyed, selected, dialect),
        filters.isEmpty() || small ? null : trial(keyed, selected),
        small,
        getRowType(),
        List.copyOf(needed.asList()),
        split,
        config.remoteKeyLimit(),
        codegen.current().getId());
  }
}
