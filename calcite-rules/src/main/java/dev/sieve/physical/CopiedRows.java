package dev.sieve.physical;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.Plans;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.EnumerableUnion;
import org.apache.calcite.adapter.jdbc.JdbcToEnumerableConverter;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.metadata.DelegatingMetadataRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.schema.TransientTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Copies the rows of a host's source for one of Calcite's operators that keeps them, such as a
 * sort. A source promises a row only until the next. Like any reading of rows, it does not show in
 * EXPLAIN.
 */
public final class CopiedRows extends SingleRel implements SieveRel, DelegatingMetadataRel {
  public static final Phase PHASE = new Phase("copy kept rows", CopiedRows::addTo);

  private final Settings settings;

  private CopiedRows(RelNode input, Settings settings) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.settings = settings;
  }

  private static RelNode addTo(RelNode rel, SieveConfig config) {
    if (!(rel instanceof EnumerableRel)) {
      return rel;
    }
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : rel.getInputs()) {
      RelNode rows = addTo(input, config);
      inputs.add(
          keepsValues(rel) && mayChange(rows, !(rel instanceof Aggregate))
              ? new CopiedRows(rows, config.settings())
              : rows);
    }
    return Plans.withInputs(rel, inputs);
  }

  private static boolean keepsValues(RelNode rel) {
    return !(rel instanceof SieveRel)
        && (rel instanceof Sort
            || rel instanceof Window
            || rel instanceof Join
            || rel instanceof Aggregate
            || rel instanceof Collect
            || rel instanceof org.apache.calcite.rel.core.Spool
            || rel instanceof RepeatUnion
            || (rel instanceof SetOp set && !(set.all && set instanceof EnumerableUnion)));
  }

  /**
   * Whether a host may later change a node's values, or, if {@code wholeRows}, the arrays that hold
   * them.
   */
  private static boolean mayChange(RelNode rel, boolean wholeRows) {
    if (rel instanceof SieveRel
        || rel instanceof Values
        || rel instanceof JdbcToEnumerableConverter
        || !(rel instanceof EnumerableRel)
        || keepsValues(rel)) {
      return false;
    }
    if (rel.getInputs().isEmpty() || !(rel.getInput(0) instanceof EnumerableRel)) {
      RelOptTable table = rel.getTable();
      return (table == null || table.unwrap(TransientTable.class) == null)
          && (wholeRows
              || rel.getRowType().getFieldList().stream()
                  .anyMatch(field -> isMutable(field.getType())));
    }
    boolean passesRows = !(rel instanceof Calc calc) || calc.getProgram().projectsOnlyIdentity();
    return rel.getInputs().stream().anyMatch(input -> mayChange(input, wholeRows && passesRows));
  }

  private static boolean isMutable(RelDataType type) {
    return type.isStruct()
        || SqlTypeUtil.isCollection(type)
        || SqlTypeUtil.isMap(type)
        || type.getSqlTypeName() == SqlTypeName.ANY;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new CopiedRows(sole(inputs), settings);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public void explain(RelWriter writer) {
    input.explain(writer);
  }

  @Override
  public RelNode stripped() {
    return input.stripped();
  }

  @Override
  public RelNode getMetadataDelegateRel() {
    return input;
  }

  /** A caller that asks for a table's own objects gets them. */
  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer pref) {
    return pref == Prefer.CUSTOM
        ? ((EnumerableRel) input).implement(implementor, pref)
        : SieveRel.super.implement(implementor, Prefer.ARRAY);
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    return codegen.input(input, needed);
  }
}
