package dev.sieve.prepare;

import dev.sieve.codegen.CompiledPlan;
import dev.sieve.logical.Nodes;
import dev.sieve.physical.SieveCalc;
import java.lang.reflect.Type;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.validate.SqlConformance;
import org.jspecify.annotations.Nullable;

/** The last step of a prepare. It does what Calcite's does, but through a {@link CompiledPlan}. */
public final class PreparedPlan extends Prepare.PreparedResultImpl {
  private final CompiledPlan plan;

  /**
   * Compiles a physical plan.
   *
   * @param operation what the statement does to its table, or null for a query
   */
  public PreparedPlan(
      RelRoot root,
      EnumerableRel.Prefer prefer,
      SqlConformance conformance,
      RelDataType parameters,
      List<? extends @Nullable List<String>> origins,
      TableModify.@Nullable Operation operation) {
    super(
        root.rel.getRowType(),
        parameters,
        origins,
        root.collation.getFieldCollations().isEmpty() ? List.of() : List.of(root.collation),
        root.rel,
        operation,
        root.kind.belongsTo(SqlKind.DML));
    this.plan = CompiledPlan.of(withResultFields(root), prefer, conformance);
  }

  /** Drops the columns that only ORDER BY needed. */
  private static EnumerableRel withResultFields(RelRoot root) {
    RelNode rel = root.rel;
    if (root.isRefTrivial()) {
      return (EnumerableRel) rel;
    }
    List<RexNode> fields = root.fields.leftList().stream().map(i -> Nodes.field(rel, i)).toList();
    RexProgram program =
        RexProgram.create(rel.getRowType(), fields, null, root.validatedRowType, Nodes.rex(rel));
    return SieveCalc.orCalcites(rel, program);
  }

  @Override
  public String getCode() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Bindable<Object> getBindable(Meta.CursorFactory cursorFactory) {
    return plan;
  }

  @Override
  public Type getElementType() {
    return plan.elementType();
  }
}
