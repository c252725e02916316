package dev.sieve.optimizer.workaround;

import com.google.common.collect.ImmutableList;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Plans;
import dev.sieve.runtime.scalar.CanonicalValues;
import dev.sieve.scalar.InternalFunction;
import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableAggregate;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableIntersect;
import org.apache.calcite.adapter.enumerable.EnumerableMinus;
import org.apache.calcite.adapter.enumerable.EnumerableUnion;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Gives Calcite's windows, groupings and set operations one Java value for each SQL value of a key.
 *
 * <p>The fault: they hash keys as Java objects. So {@code 0.0} and {@code -0.0} are two groups, and
 * each ROW value is a group of its own.
 *
 * <pre>
 * Aggregate(x)                Aggregate(x)
 *   input          becomes      Calc(x = CANONICAL(x))
 *                                 input
 * </pre>
 */
final class CanonicalKeys {
  private static final SqlOperator CANONICAL =
      new InternalFunction(
          "CANONICAL",
          ReturnTypes.ARG0,
          (translator, call, nullAs) ->
              Expressions.call(
                  CanonicalValues.class,
                  "of",
                  DataContext.ROOT,
                  Expressions.convert_(
                      Expressions.box(translator.translateList(call.operands).get(0)),
                      Object.class)));

  private CanonicalKeys() {}

  /** Mends PARTITION BY, and the ORDER BY that says which rows are peers, in a logical plan. */
  static RelNode mendWindows(RelNode plan) {
    RexBuilder rex = Nodes.rex(plan);
    RelNode rel = Plans.mapInputs(plan, CanonicalKeys::mendWindows);
    if (!(rel instanceof LogicalProject project) || !project.containsOver()) {
      return rel;
    }
    return rel.accept(
        new RexShuttle() {
          @Override
          public RexWindow visitWindow(RexWindow window) {
            if (window.partitionKeys.stream().noneMatch(CanonicalKeys::needsMending)
                && window.orderKeys.stream().noneMatch(key -> needsMending(key.left))) {
              return window;
            }
            return rex.makeWindow(
                window.partitionKeys.stream().map(key -> canonical(rex, key)).toList(),
                window.orderKeys.stream()
                    .map(key -> new RexFieldCollation(canonical(rex, key.left), key.right))
                    .collect(ImmutableList.toImmutableList()),
                window.getLowerBound(),
                window.getUpperBound(),
                window.isRows(),
                window.getExclude());
          }
        });
  }

  /** Mends the operators of Calcite's that are left in a physical plan. */
  static RelNode mendOperators(RelNode plan) {
    RelNode rel = Plans.mapInputs(plan, CanonicalKeys::mendOperators);
    if (rel instanceof EnumerableAggregate aggregate) {
      return Plans.mapInputs(rel, input -> mend(input, aggregate.getGroupSet()));
    }
    boolean matches =
        (rel instanceof EnumerableUnion union && !union.all)
            || rel instanceof EnumerableIntersect
            || rel instanceof EnumerableMinus;
    return matches
        ? Plans.mapInputs(rel, input -> mend(input, ImmutableBitSet.range(Nodes.width(input))))
        : rel;
  }

  private static RelNode mend(RelNode input, ImmutableBitSet keys) {
    RexBuilder rex = Nodes.rex(input);
    List<RexNode> columns = Nodes.fields(input);
    keys.forEachInt(key -> columns.set(key, canonical(rex, columns.get(key))));
    return columns.equals(Nodes.fields(input))
        ? input
        : EnumerableCalc.create(
            input, RexProgram.create(input.getRowType(), columns, null, input.getRowType(), rex));
  }

  private static RexNode canonical(RexBuilder rex, RexNode key) {
    return needsMending(key) ? rex.makeCall(key.getType(), CANONICAL, List.of(key)) : key;
  }

  private static boolean needsMending(RexNode key) {
    return !(key instanceof RexCall call && call.op.equals(CANONICAL)) && hasTwins(key.getType());
  }

  private static boolean hasTwins(RelDataType type) {
    RelDataType item = type.getComponentType();
    return type.isStruct()
        || SqlTypeUtil.isApproximateNumeric(type)
        || (item != null && hasTwins(item));
  }
}
