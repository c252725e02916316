package dev.sieve.sql.converter;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A join while it is converted. Binds the columns that its right side takes from its left, as a
 * LATERAL, an UNNEST or a table function may.
 *
 * <p>The fault: Calcite counts a table's place from the start of the join, and then looks it up
 * from the start of the FROM clause. In {@code a JOIN (b, LATERAL (... b.x))} it reads {@code a.x}.
 */
final class LateralJoin {
  private final SqlJoin join;
  private final List<SqlValidatorNamespace> tables;
  private final RexBuilder rex;

  /** The left side, while the right is converted. */
  private @Nullable RelNode left;

  private final Map<RexNode, RexNode> parameters = new LinkedHashMap<>();

  LateralJoin(SqlJoin join, SqlValidator validator, RexBuilder rex) {
    this.join = join;
    this.tables = ((ListScope) validator.getJoinScope(join)).getChildren();
    this.rex = rex;
  }

  /** Notes that a part of a FROM clause has been converted. */
  void converted(SqlNode from, RelNode rows) {
    if (from == join.getLeft()) {
      left = rows;
    } else if (from == join.getRight()) {
      left = null;
    }
  }

  /** Returns a column of the left side, or null if the right cannot be referring to one. */
  @Nullable RexNode column(SqlValidatorNamespace table, List<String> path) {
    int place = tables.indexOf(table);
    if (left == null || place < 0) {
      return null;
    }
    int offset =
        tables.subList(0, place).stream().mapToInt(t -> t.getRowType().getFieldCount()).sum();
    if (offset >= Nodes.width(left)) {
      return null;
    }
    RexNode value =
        path.isEmpty()
            ? rex.makeCall(
                table.getRowType(),
                SqlStdOperatorTable.ROW,
                Nodes.fields(left, offset, offset + table.getRowType().getFieldCount()))
            : Nodes.field(
                left,
                offset
                    + requireNonNull(table.getRowType().getField(path.get(0), true, false))
                        .getIndex());
    for (int i = 1; i < path.size(); i++) {
      value = rex.makeFieldAccess(value, path.get(i), true);
    }
    return value;
  }

  /** The parameters that stand for the left side's columns, by their values. */
  Map<RexNode, RexNode> parameters() {
    return parameters;
  }

  /**
   * Joins the sides, of which the right has parameters.
   *
   * @param leaf is told the new right side
   */
  RelNode correlate(
      RelNode outer, RelNode right, RexNode condition, JoinRelType type, Consumer<RelNode> leaf) {
    if (type.generatesNullsOnLeft()) {
      throw new UnsupportedOperationException(
          "The right side of the "
              + type
              + " JOIN at "
              + join.getParserPosition()
              + " uses columns of the left. Only an INNER or a LEFT JOIN allows that");
    }
    CorrelationId id = outer.getCluster().createCorrel();
    RexNode row = rex.makeCorrel(outer.getRowType(), id);
    List<RexNode> pair = new ArrayList<>();
    Nodes.fields(outer).forEach(field -> pair.add(rex.makeFieldAccess(row, pair.size())));
    pair.addAll(Nodes.fields(right));
    Map<RexNode, RexNode> values = new HashMap<>();
    parameters.forEach(
        (value, parameter) -> values.put(parameter, Scalars.substitute(rex, value, pair)));
    RelNode bound = VariableBinder.substitute(rex, values).applyToTree(right);
    leaf.accept(bound);
    ImmutableBitSet used =
        RelOptUtil.InputFinder.bits(List.copyOf(parameters.keySet()), condition)
            .intersect(ImmutableBitSet.range(Nodes.width(outer)));
    return LogicalCorrelate.create(
        outer,
        Nodes.filter(bound, List.of(Scalars.substitute(rex, condition, pair))),
        List.of(),
        id,
        used,
        type);
  }
}
