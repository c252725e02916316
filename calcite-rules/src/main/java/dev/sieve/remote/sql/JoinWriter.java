package dev.sieve.remote.sql;

import com.google.common.collect.ImmutableList;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.remote.product.Capability;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinInfo;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** Writes a join into the block of one of its inputs. Semi, anti and mark joins become EXISTS. */
final class JoinWriter {
  private final StatementScope scope;
  private final QueryWriter queries;
  private final RelNode join;
  private final JoinRelType type;
  private final RexNode condition;

  JoinWriter(StatementScope scope, QueryWriter queries, RelNode join) {
    this.scope = scope;
    this.queries = queries;
    this.join = join;
    this.type = join instanceof SubQueryJoin own ? own.type() : ((Join) join).getJoinType();
    this.condition = Nodes.expressions(join).get(0);
  }

  SelectBlock write() {
    return switch (type) {
      case INNER -> inner();
      case LEFT, RIGHT -> outer(type == JoinRelType.LEFT ? 0 : 1);
      case FULL -> full();
      case SEMI, ANTI, LEFT_MARK -> existence();
      default -> throw new Unwritable("a join of type " + type);
    };
  }

  private SelectBlock inner() {
    SelectBlock left = queries.block(join.getInput(0), SelectBlock::isPlain);
    SelectBlock right =
        queries.block(join.getInput(1), b -> b.isPlain() && !(b.isJoined() && left.isJoined()));
    List<SqlColumn> row = pair(left, right);
    SelectBlock first = right.isJoined() ? right : left;
    SelectBlock second = right.isJoined() ? left : right;
    ExpressionWriter writer = queries.expressions(join, row);
    List<SqlNode> on = new ArrayList<>();
    first.where.addAll(second.where);
    first.subQueryInWhere |= second.subQueryInWhere;
    for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
      boolean nested = writer.column(conjunct).form() == SqlColumn.Form.NESTED;
      (nested ? first.where : on).add(writer.condition(conjunct));
      first.subQueryInWhere |= nested;
    }
    return joined(first, on.isEmpty() ? JoinType.CROSS : JoinType.INNER, second, on, row);
  }

  private SelectBlock outer(int preservedSide) {
    requireSupport(JoinRelType.LEFT);
    SelectBlock preserved = queries.block(join.getInput(preservedSide), SelectBlock::isPlain);
    SelectBlock optional =
        queries.block(
            join.getInput(1 - preservedSide),
            b -> canBeExtendedWithNulls(b) && !b.isJoined() && !b.subQueryInWhere);
    List<SqlColumn> row =
        preservedSide == 0 ? pair(preserved, optional) : pair(optional, preserved);
    List<SqlNode> on = outerCondition(row);
    on.addAll(optional.where);
    return joined(preserved, JoinType.LEFT, optional, on, row);
  }

  private SelectBlock full() {
    requireSupport(JoinRelType.FULL);
    SelectBlock left =
        queries.block(join.getInput(0), b -> canBeExtendedWithNulls(b) && b.where.isEmpty());
    SelectBlock right =
        queries.block(
            join.getInput(1), b -> canBeExtendedWithNulls(b) && b.where.isEmpty() && !b.isJoined());
    List<SqlColumn> row = pair(left, right);

    if (scope.dialect().has(Capability.FULL_JOIN_NEEDS_KEYS)
        && !JoinInfo.of(join.getInput(0), join.getInput(1), condition)
            .nullExclusionFlags
            .contains(true)) {
      throw new Unwritable("a full join without keys");
    }
    return joined(left, JoinType.FULL, right, outerCondition(row), row);
  }

  private SelectBlock existence() {
    scope.require(type == JoinRelType.LEFT_MARK ? Capability.CORRELATION : Capability.SUB_QUERIES);
    SelectBlock left = queries.block(join.getInput(0), SelectBlock::isPlain);
    SelectBlock right = queries.block(join.getInput(1), SelectBlock::isPlain);
    ExpressionWriter writer = queries.expressions(join, pair(left, right));
    if (scope.dialect().has(Capability.MISREADS_NESTED_KEYS)
        && writer.column(condition).form() == SqlColumn.Form.NESTED) {
      throw new Unwritable("a sub-query in the condition of a semi join");
    }
    SqlNode matched =
        queries.exists(
            right, RelOptUtil.conjunctions(condition).stream().map(writer::condition).toList());
    if (type != JoinRelType.LEFT_MARK) {
      left.where.add(type == JoinRelType.SEMI ? matched : Syntax.not(matched));
      left.subQueryInWhere = true;
      return left;
    }
    scope.require(Capability.BOOLEAN_VALUES);
    SqlNode mark =
        condition.getType().isNullable()
            ? Syntax.format(
                "CASE WHEN %s THEN TRUE WHEN %s THEN NULL ELSE FALSE END",
                matched,
                queries.exists(
                    right, List.of(Syntax.format("((%s) IS NULL)", writer.write(condition)))))
            : Syntax.truthOf(matched);
    List<SqlColumn> columns = new ArrayList<>(left.columns);
    java.util.function.Supplier<SqlNode> sql = () -> mark;
    columns.add(new SqlColumn(sql, sql, SqlColumn.Form.NESTED, ExpressionWriter.SUB_QUERY_SIZE));
    left.columns = columns;
    return left;
  }

  private List<SqlNode> outerCondition(List<SqlColumn> row) {
    ExpressionWriter writer = queries.expressions(join, row);
    if (writer.column(condition).form() == SqlColumn.Form.NESTED) {
      scope.require(Capability.SUB_QUERIES_IN_OUTER_JOINS);
    }
    List<SqlNode> on = new ArrayList<>();
    for (RexNode conjunct :
        condition.isAlwaysTrue() ? List.of(condition) : RelOptUtil.conjunctions(condition)) {
      on.add(writer.condition(conjunct));
    }
    return on;
  }

  private void requireSupport(JoinRelType written) {
    if (!scope.syntax().supportsJoinType(written)) {
      throw new Unwritable("a join of type " + written);
    }
  }

  /** An expression that is written above the join would not be NULL for the rows that it adds. */
  private static boolean canBeExtendedWithNulls(SelectBlock block) {
    return block.isPlain() && block.hasOnlyNames();
  }

  private static List<SqlColumn> pair(SelectBlock left, SelectBlock right) {
    return ImmutableList.<SqlColumn>builder().addAll(left.columns).addAll(right.columns).build();
  }

  private static SelectBlock joined(
      SelectBlock first, JoinType kind, SelectBlock second, List<SqlNode> on, List<SqlColumn> row) {
    first.from =
        new SqlJoin(
            Syntax.POS,
            first.from,
            SqlLiteral.createBoolean(false, Syntax.POS),
            kind.symbol(Syntax.POS),
            second.from,
            (on.isEmpty() ? JoinConditionType.NONE : JoinConditionType.ON).symbol(Syntax.POS),
            Syntax.and(on));
    first.columns = row;
    first.orderBy = List.of();
    return first;
  }
}
