package dev.sieve.logical;

import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The row of an enclosing node, as its sub-queries see it through correlation variables. Field
 * {@code i} of each variable is field {@code i} of that row.
 */
public record OuterRow(RexBuilder rex, Set<CorrelationId> ids) {
  /** Takes the given variables and a new one, so that there is always one to refer through. */
  public static OuterRow of(RelOptCluster cluster, Set<CorrelationId> ids) {
    return new OuterRow(
        cluster.getRexBuilder(),
        ImmutableSet.<CorrelationId>builder().add(cluster.createCorrel()).addAll(ids).build());
  }

  public CorrelationId id() {
    return ids.iterator().next();
  }

  /** Returns references to all fields of the row, which is one of {@code rows}. */
  public List<RexNode> accesses(RelNode rows) {
    RexNode variable = rex.makeCorrel(rows.getRowType(), id());
    return IntStream.range(0, Nodes.width(rows))
        .mapToObj(i -> rex.makeFieldAccess(variable, i))
        .toList();
  }

  public boolean isUsedBy(RelNode rel) {
    return !fieldsUsedBy(rel).isEmpty();
  }

  public boolean isUsedBy(RexNode expression) {
    return !fieldsUsedBy(expression).isEmpty();
  }

  public boolean isUsedBy(List<RexNode> expressions) {
    return expressions.stream().anyMatch(this::isUsedBy);
  }

  public ImmutableSet<CorrelationId> idsUsedBy(List<RexNode> expressions) {
    return Variables.freeIn(expressions).stream()
        .filter(this::owns)
        .map(use -> Variables.variable(use).id)
        .collect(ImmutableSet.toImmutableSet());
  }

  public ImmutableBitSet fieldsUsedBy(RelNode rel) {
    return fields(Variables.freeIn(rel));
  }

  public ImmutableBitSet fieldsUsedBy(RexNode expression) {
    return fields(Variables.freeIn(List.of(expression)));
  }

  /** Replaces each use of a field of the row by the value at the field's index. */
  public RexNode replace(RexNode expression, IntFunction<RexNode> values) {
    return expression.accept(replacing(values));
  }

  public RelNode replace(RelNode rel, IntFunction<RexNode> values) {
    return replacing(values).applyToTree(rel);
  }

  /** Whether every use of the row names one of the given fields, with its type. */
  public boolean matches(List<RexFieldAccess> uses, List<RelDataType> types) {
    for (RexFieldAccess use : uses) {
      int index = use.getField().getIndex();
      if (owns(use)
          && (index >= types.size()
              || !SqlTypeUtil.equalSansNullability(
                  rex.getTypeFactory(), types.get(index), use.getType()))) {
        return false;
      }
    }
    return true;
  }

  private DeepShuttle replacing(IntFunction<RexNode> values) {
    return new DeepShuttle() {
      @Override
      public RexNode visitFieldAccess(RexFieldAccess access) {
        return owns(access)
            ? Scalars.fit(rex, values.apply(access.getField().getIndex()), access.getType())
            : super.visitFieldAccess(access);
      }
    };
  }

  private ImmutableBitSet fields(List<RexFieldAccess> uses) {
    return ImmutableBitSet.of(
        uses.stream().filter(this::owns).map(use -> use.getField().getIndex()).toList());
  }

  private boolean owns(RexFieldAccess access) {
    return access.getReferenceExpr() instanceof RexCorrelVariable v && ids.contains(v.id);
  }
}
