package dev.sieve.remote;

import dev.sieve.codegen.Codegen;
import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Variables;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.scan.Scan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * A field of the outer row, in a remote query that runs again for each such row. To the query it is
 * a parameter, with a negative index that no parameter of the statement has.
 */
final class OuterParameter extends RexDynamicParam {
  private final RexFieldAccess field;

  private OuterParameter(RexFieldAccess field, int index) {
    super(field.getType(), index);
    this.field = field;
  }

  /** The tree with the fields of these variables as parameters. */
  static RelNode bind(RelNode tree, Set<CorrelationId> variables) {
    List<RexFieldAccess> fields = new ArrayList<>();
    return new DeepShuttle() {
      @Override
      public RexNode visitFieldAccess(RexFieldAccess access) {
        if (!(access.getReferenceExpr() instanceof RexCorrelVariable row
                && variables.contains(row.id))
            || !SqlTypeUtil.isAtomic(access.getType())
            || SqlTypeUtil.isInterval(access.getType())) {
          return super.visitFieldAccess(access);
        }
        if (!fields.contains(access)) {
          fields.add(access);
        }
        return new OuterParameter(access, -1 - fields.indexOf(access));
      }
    }.applyToTree(tree);
  }

  /** The scan of a tree, with the tree's outer values among the variables of each run. */
  static Scan supply(Scan scan, RelNode tree, Codegen codegen) {
    Map<String, Context.Slot<Object>> slots = new HashMap<>();
    new DeepShuttle() {
      @Override
      public RexNode visitDynamicParam(RexDynamicParam parameter) {
        if (parameter instanceof OuterParameter value) {
          slots.computeIfAbsent(
              value.getName(), name -> codegen.slot(value.read(codegen), Object.class));
        }
        return parameter;
      }
    }.applyToTree(tree);
    if (slots.isEmpty()) {
      return scan;
    }
    return (context, request) ->
        scan.open(
            new Context(
                context.execution(),
                context.generated(),
                name ->
                    slots.containsKey(name)
                        ? context.get(slots.get(name))
                        : context.variables().apply(name),
                context.limited(),
                context.prompt(),
                context.fedBack()),
            request);
  }

  private Expression read(Codegen codegen) {
    return Expressions.box(
        codegen
            .implementor()
            .getCorrelVariableGetter(Variables.variable(field).getName())
            .field(new BlockBuilder(), field.getField().getIndex(), null));
  }
}
