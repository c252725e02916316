package dev.sieve.optimizer.unnest;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.optimizer.unnest.decorrelate.CorrelatedSelect;
import dev.sieve.scalar.KeyKind;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlInternalOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Puts a sub-query's tree into the shape that is simplest to join. */
final class SubQueryShapes {
  /** What Calcite says when a scalar sub-query returns several rows. */
  private static final String TOO_MANY_ROWS = "more than one value in agg SINGLE_VALUE";

  private SubQueryShapes() {}

  /** Drops what changes only the order or the number of copies of the rows. */
  static RelNode asSet(RelNode rel) {
    if (rel instanceof Sort sort && !Nodes.isLimit(sort)) {
      return asSet(sort.getInput());
    } else if (rel instanceof Aggregate aggregate
        && Aggregate.isSimple(aggregate)
        && aggregate.getGroupCount() > 0
        && aggregate.getAggCallList().isEmpty()) {
      RelNode input = asSet(aggregate.getInput());
      return Nodes.project(
          input,
          aggregate.getGroupSet().asList().stream().map(i -> Nodes.field(input, i)).toList());
    }
    return rel;
  }

  /** Drops what has no bearing on whether there are rows. */
  static RelNode asExistence(RelNode rel) {
    if (rel instanceof Aggregate aggregate && aggregate.hasEmptyGroup()) {
      return LogicalValues.createOneRow(rel.getCluster());
    }
    boolean irrelevant =
        rel instanceof Project
            || rel instanceof Aggregate
            || (rel instanceof Sort sort && keepsFirstRow(sort));
    return irrelevant ? asExistence(rel.getInput(0)) : rel;
  }

  /** Returns the tree in terms of the aggregate without GROUP BY that is its source, or null. */
  static @Nullable CorrelatedSelect overTotal(RelNode rel) {
    if (rel instanceof Aggregate aggregate) {
      return aggregate.getGroupCount() == 0 && Aggregate.isSimple(aggregate)
          ? CorrelatedSelect.of(rel)
          : null;
    }
    List<RexNode> expressions = Nodes.expressions(rel);
    boolean passes =
        rel instanceof Project
            || rel instanceof Filter
            || (rel instanceof Sort sort && keepsFirstRow(sort));
    CorrelatedSelect input =
        passes && expressions.stream().allMatch(Scalars::isDeterministic)
            ? overTotal(rel.getInput(0))
            : null;
    if (input == null || rel instanceof Sort) {
      return input;
    }
    return rel instanceof Project ? input.select(expressions) : input.where(expressions);
  }

  /**
   * Returns a scalar sub-query's value in terms of an aggregate. The check for a second row comes
   * after the aggregate, so rows that no outer row asks for raise no error.
   */
  static CorrelatedSelect asScalar(RelNode rel) {
    CorrelatedSelect total = overTotal(rel);
    if (total != null) {
      return total;
    }
    RexBuilder rex = Nodes.rex(rel);
    RexNode one = Scalars.integer(rex, 1);
    // Unlike MIN, which runs on batches, ARG_MIN over a constant takes values that have no order.
    RelDataType type = Nodes.field(rel, 0).getType();
    boolean ordered =
        SqlTypeUtil.isNumeric(type)
            || (KeyKind.of(type) == KeyKind.EXACT
                && (SqlTypeUtil.isCharacter(type) || SqlTypeUtil.isDatetime(type)));
    RelNode input = ordered ? rel : Nodes.append(rel, List.of(one));
    RelNode aggregate =
        Nodes.aggregate(
            input,
            0,
            List.of(
                ordered
                    ? Nodes.call(SqlStdOperatorTable.MIN, input, 0, 0)
                    : Nodes.call(SqlStdOperatorTable.ARG_MIN, input, 0, 0, 1),
                Nodes.call(SqlStdOperatorTable.COUNT, input, 0)));
    RexNode single =
        rex.makeCall(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, Nodes.field(aggregate, 1), one);
    RexNode check =
        rex.makeCall(SqlInternalOperators.THROW_UNLESS, single, rex.makeLiteral(TOO_MANY_ROWS));
    return new CorrelatedSelect(aggregate, List.of(check), List.of(Nodes.field(aggregate, 0)));
  }

  /** Returns the rows without NULLs that occur twice, whose absence makes UNIQUE true. */
  static RelNode duplicates(RelNode rel) {
    RexBuilder rex = Nodes.rex(rel);
    int width = Nodes.width(rel);
    RelNode complete =
        Nodes.filter(
            rel,
            Nodes.fields(rel).stream()
                .map(f -> rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, f))
                .toList());
    RelNode counts =
        Nodes.aggregate(
            complete, width, List.of(Nodes.call(SqlStdOperatorTable.COUNT, complete, width)));
    RexNode twice =
        rex.makeCall(
            SqlStdOperatorTable.GREATER_THAN, Nodes.field(counts, width), Scalars.integer(rex, 1));
    return Nodes.filter(counts, List.of(twice));
  }

  private static boolean keepsFirstRow(Sort sort) {
    return sort.offset == null
        && (sort.fetch == null
            || (sort.fetch instanceof RexLiteral count
                && requireNonNull(count.getValueAs(BigDecimal.class)).compareTo(BigDecimal.ONE)
                    >= 0));
  }
}
