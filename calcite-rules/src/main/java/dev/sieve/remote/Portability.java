package dev.sieve.remote;

import com.google.common.collect.Sets;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.remote.sql.StatementWriter;
import dev.sieve.scalar.HiddenComparison;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlMinMaxAggFunction;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Tells the comparisons that every database makes as Sieve does. Text has collations, times have
 * precisions and zones, and floating-point numbers have NaN.
 */
final class Portability {
  private static final Set<SqlKind> COMPARING =
      Sets.union(
          SqlKind.BINARY_COMPARISON,
          EnumSet.of(
              SqlKind.SEARCH,
              SqlKind.LIKE,
              SqlKind.SIMILAR,
              SqlKind.NULLIF,
              SqlKind.LEAST,
              SqlKind.GREATEST));

  private Portability() {}

  static boolean isPortable(RelDataType type) {
    return SqlTypeUtil.isExactNumeric(type)
        || SqlTypeUtil.isDate(type)
        || SqlTypeUtil.isBoolean(type);
  }

  /**
   * Whether a call is itself a comparison that a database may make by other rules, or one that only
   * a database can run.
   */
  static boolean needsDatabase(RexNode node) {
    if (StatementWriter.onlyDatabaseRuns(node)) {
      return true;
    }
    return HiddenComparison.revealed(node) instanceof RexCall call
        && (call.isA(COMPARING) || ListOperator.of(call) != null)
        && !call.operands.stream().allMatch(operand -> isPortable(operand.getType()));
  }

  /** Whether Sieve gives the database's answer for a node, given the same input. */
  static boolean isPortable(RelNode rel) {
    ImmutableBitSet.Builder compared = ImmutableBitSet.builder();
    if (rel instanceof Aggregate aggregate) {
      compared.addAll(aggregate.getGroupSet());
      for (AggregateCall call : aggregate.getAggCallList()) {
        boolean compares =
            call.isDistinct() || call.getAggregation() instanceof SqlMinMaxAggFunction;
        compared.addAll(compares ? call.getArgList() : List.of()).addAll(call.collation.getKeys());
      }
    } else if (rel instanceof Sort sort) {
      compared.addAll(sort.getCollation().getKeys());
    } else if (rel instanceof SetOp operation && !(operation.all && rel instanceof Union)) {
      compared.set(0, Nodes.width(rel));
    }
    return compared.build().asList().stream()
            .allMatch(i -> isPortable(Nodes.field(rel.getInput(0), i).getType()))
        && Nodes.expressions(rel).stream().allMatch(Portability::isPortable);
  }

  static boolean isPortable(RexNode node) {
    return !(node instanceof RexCall call)
        || (!(call instanceof RexSubQuery || call instanceof RexOver || needsDatabase(call))
            && call.operands.stream().allMatch(Portability::isPortable));
  }
}
