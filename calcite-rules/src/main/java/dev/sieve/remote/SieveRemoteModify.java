package dev.sieve.remote;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.RowLayouts;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import dev.sieve.remote.run.RemoteChange;
import dev.sieve.remote.run.RemoteDatabase;
import dev.sieve.remote.sql.LocalRows;
import dev.sieve.remote.sql.StatementWriter;
import dev.sieve.remote.sql.Unwritable;
import dev.sieve.remote.text.SqlTemplate;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Sends a change to its database as one statement. The parts of it that read other sources are its
 * inputs, and their rows are written into the statement.
 *
 * <pre>
 * TableModify(r.t, DELETE)                     SieveRemoteModify(DELETE FROM t WHERE k IN (...))
 *   Filter(k IN (SELECT k FROM local))   =&gt;      Project(k), Scan(local)
 *     Scan(r.t)
 * </pre>
 */
final class SieveRemoteModify extends AbstractRelNode implements SieveRel {
  private static final RelOptRule RULE = EnumerableInputsRule.of(SieveRemoteModify.class);

  private final RemoteDatabase database;
  private final SqlTemplate template;
  private final List<RelNode> inputs;
  private final Settings settings;

  private SieveRemoteModify(
      RelNode like,
      RelTraitSet traits,
      RemoteDatabase database,
      SqlTemplate template,
      List<RelNode> inputs,
      Settings settings) {
    super(like.getCluster(), traits);
    this.database = database;
    this.template = template;
    this.inputs = new ArrayList<>(inputs);
    this.settings = settings;
    this.rowType = like.getRowType();
  }

  /**
   * The node for a change of a JDBC table.
   *
   * @throws Unwritable if the database cannot be sent it
   */
  static RelNode of(TableModify change, Databases databases, SieveConfig config) {
    RemoteDatabase database = databases.of(change.getTable().unwrapOrThrow(JdbcTable.class));
    List<RelNode> inputs = new ArrayList<>();
    SqlTemplate template;
    try {
      template =
          write(change, withLocalRows(change.getInput(), database, databases, inputs), database);
    } catch (Unwritable e) {
      if (!change.isInsert()) {
        throw e;
      }
      inputs.clear();
      inputs.add(change.getInput());
      template = write(change, new LocalRows(change.getInput(), 0), database);
    }
    return new SieveRemoteModify(
        change,
        change.getCluster().traitSetOf(Convention.NONE),
        database,
        template,
        inputs,
        config.settings());
  }

  private static SqlTemplate write(TableModify change, RelNode input, RemoteDatabase database) {
    return StatementWriter.change(
        (TableModify) change.copy(change.getTraitSet(), List.of(input)), database.dialect());
  }

  /** Replaces each largest part that needs nothing of the database, and adds it to the inputs. */
  private static RelNode withLocalRows(
      RelNode rel, RemoteDatabase database, Databases databases, List<RelNode> inputs) {
    if (databases.isOutside(rel, database) && Variables.freeIn(rel).isEmpty()) {
      inputs.add(rel);
      return new LocalRows(rel, inputs.size() - 1);
    }
    java.util.function.UnaryOperator<RelNode> replace =
        part -> withLocalRows(part, database, databases, inputs);
    return Nodes.mapSubQueries(Plans.mapInputs(rel, replace), replace);
  }

  @Override
  public List<RelNode> getInputs() {
    return List.copyOf(inputs);
  }

  @Override
  public void replaceInput(int ordinal, RelNode input) {
    inputs.set(ordinal, input);
    recomputeDigest();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> newInputs) {
    return new SieveRemoteModify(this, traits, database, template, newInputs, settings);
  }

  @Override
  public void register(RelOptPlanner planner) {
    planner.addRule(RULE);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    for (int i = 0; i < inputs.size(); i++) {
      writer.input("input#" + i, inputs.get(i));
    }
    return writer
        .item("database", database.name())
        .item("sql", template.outline(database.dialect()));
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    return new RemoteChange(
        database,
        template,
        inputs.stream()
            .map(input -> codegen.input(input, ImmutableBitSet.range(Nodes.width(input))))
            .toList(),
        inputs.stream().map(Nodes::width).toList(),
        RowLayouts.arrays(getRowType(), needed, codegen),
        getId());
  }
}
