package dev.sieve.list;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Junction;
import dev.sieve.runtime.expr.TruthMapping;
import dev.sieve.runtime.expr.list.InList;
import dev.sieve.runtime.vector.Truth;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Implements a predicate that has lists in it, so that each list tests a whole batch at once. */
public final class ListConditions {
  private final Codegen codegen;
  private final RelNode input;
  private final int nodeId;

  /** For predicates over the batches of {@code input}, in the node with this id. */
  public ListConditions(Codegen codegen, RelNode input, int nodeId) {
    this.codegen = codegen;
    this.input = input;
    this.nodeId = nodeId;
  }

  public Condition of(RexNode predicate) {
    if (!ListOperator.isIn(predicate)) {
      return codegen.condition(input, predicate);
    }
    List<RexNode> operands = ((RexCall) predicate).getOperands();
    RexNode first = operands.get(0);
    return switch (predicate.getKind()) {
      case AND -> new Junction(operands.stream().map(this::of).toList(), Truth.FALSE);
      case OR -> new Junction(operands.stream().map(this::of).toList(), Truth.TRUE);
      case NOT -> TruthMapping.not(of(first));
      case IS_TRUE -> new TruthMapping(of(first), Truth.FALSE, Truth.TRUE, Truth.FALSE);
      case IS_NOT_TRUE -> new TruthMapping(of(first), Truth.TRUE, Truth.FALSE, Truth.TRUE);
      case IS_FALSE -> new TruthMapping(of(first), Truth.TRUE, Truth.FALSE, Truth.FALSE);
      case IS_NOT_FALSE -> new TruthMapping(of(first), Truth.FALSE, Truth.TRUE, Truth.TRUE);
      default -> leaf(predicate, operands);
    };
  }

  private Condition leaf(RexNode predicate, List<RexNode> key) {
    ListOperator operator = ListOperator.of(predicate);
    if (operator == null || !key.stream().allMatch(RexInputRef.class::isInstance)) {
      Guards guards = new Guards(input.getCluster().getRexBuilder());
      return Condition.of(codegen.expression(input.getRowType(), predicate.accept(guards)));
    }
    InList list = SieveRel.isColumnar(input) ? operator.list().columnar() : operator.list();
    return list.condition(
        key.stream().map(field -> ((RexInputRef) field).getIndex()).toList(), nodeId);
  }
}
