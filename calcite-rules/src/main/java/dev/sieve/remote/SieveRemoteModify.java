package dev.sieve.remote;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.RowLayouts;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import dev.sieve.remote.catalog.OmittedColumn;
import dev.sieve.remote.operator.LocalRows;
import dev.sieve.remote.run.RemoteChange;
import dev.sieve.remote.run.RemoteDatabase;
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
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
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
  private final JdbcTable target;
  private final SqlTemplate template;
  private final List<RelNode> inputs;
  private final Settings settings;

  private SieveRemoteModify(
      RelNode like,
      RelTraitSet traits,
      RemoteDatabase database,
      JdbcTable target,
      SqlTemplate template,
      List<RelNode> inputs,
      Settings settings) {
    super(like.getCluster(), traits);
    this.database = database;
    this.target = target;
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
    JdbcTable target = change.getTable().unwrapOrThrow(JdbcTable.class);
    RemoteDatabase database = databases.of(target);
    List<RelNode> inputs = new ArrayList<>();
    SqlTemplate template =
        change.isInsert()
            ? insert(change, databases, inputs)
            : StatementWriter.change(
                (TableModify)
                    change.copy(
                        change.getTraitSet(),
                        List.of(withLocalRows(change.getInput(), database, databases, inputs))),
                database.dialect());
    return new SieveRemoteModify(
        change,
        change.getCluster().traitSetOf(Convention.NONE),
        database,
        target,
        template,
        inputs,
        config.settings());
  }

  /** Rows that the database cannot compute are computed first. */
  private static SqlTemplate insert(TableModify change, Databases databases, List<RelNode> inputs) {
    JdbcTable target = change.getTable().unwrapOrThrow(JdbcTable.class);
    RemoteDatabase database = databases.of(target);
    List<RelDataTypeField> columns = change.getTable().getRowType().getFieldList();
    RelNode rows = change.getInput();
    if (rows instanceof Project all && all.getProjects().stream().anyMatch(OmittedColumn::is)) {
      columns =
          columns.stream()
              .filter(column -> !OmittedColumn.is(all.getProjects().get(column.getIndex())))
              .toList();
      List<RexNode> values =
          columns.stream().map(column -> all.getProjects().get(column.getIndex())).toList();
      rows =
          RexUtil.isIdentity(values, all.getInput().getRowType())
              ? all.getInput()
              : LogicalProject.create(
                  all.getInput(), List.of(), values, (List<String>) null, all.getVariablesSet());
    }
    try {
      return StatementWriter.insert(
          target, columns, withLocalRows(rows, database, databases, inputs), database.dialect());
    } catch (Unwritable e) {
      inputs.clear();
      inputs.add(rows);
      return StatementWriter.insert(target, columns, new LocalRows(rows, 0), database.dialect());
    }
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

  int finerDigits() {
    return RemoteTimes.finerDigits(target);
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
    return new SieveRemoteModify(this, traits, database, target, template, newInputs, settings);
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
