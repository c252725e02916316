package dev.sieve.optimizer.unnest.decorrelate;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/**
 * A correlated tree in the form {@code SELECT columns FROM rel WHERE conditions}. The columns and
 * the conditions refer to the fields of {@code rel} and to the outer row.
 */
public record CorrelatedSelect(RelNode rel, List<RexNode> conditions, List<RexNode> columns) {
  public static CorrelatedSelect of(RelNode rel) {
    return new CorrelatedSelect(rel, List.of(), Nodes.fields(rel));
  }

  /** Restates expressions over the tree's result in terms of {@code rel}. */
  public List<RexNode> restate(List<RexNode> expressions) {
    return Scalars.substitute(Nodes.rex(rel), expressions, columns);
  }

  /** Returns the conditions as a join takes them. In a mark join UNKNOWN would not reject a row. */
  List<RexNode> conditionsFor(JoinRelType type) {
    return type == JoinRelType.LEFT_MARK
        ? conditions.stream().map(condition -> Scalars.isTrue(Nodes.rex(rel), condition)).toList()
        : conditions;
  }

  public CorrelatedSelect select(List<RexNode> expressions) {
    return new CorrelatedSelect(rel, conditions, restate(expressions));
  }

  public CorrelatedSelect where(List<RexNode> more) {
    return new CorrelatedSelect(rel, Scalars.concat(conditions, restate(more)), columns);
  }
}
