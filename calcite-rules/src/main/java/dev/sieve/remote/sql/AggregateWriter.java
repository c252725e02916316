package dev.sieve.remote.sql;

import dev.sieve.remote.text.Capability;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlMinMaxAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Writes a grouping into the block of its input. */
final class AggregateWriter {
  private static final Set<SqlKind> EVERYWHERE =
      EnumSet.of(
          SqlKind.COUNT,
          SqlKind.SUM,
          SqlKind.SUM0,
          SqlKind.MIN,
          SqlKind.MAX,
          SqlKind.AVG,
          SqlKind.LITERAL_AGG);

  /** Under their other names, such as STDDEV, some databases compute something else. */
  private static final Map<SqlKind, SqlAggFunction> STATISTICS =
      Map.of(
          SqlKind.VAR_POP, SqlStdOperatorTable.VAR_POP,
          SqlKind.VAR_SAMP, SqlStdOperatorTable.VAR_SAMP,
          SqlKind.STDDEV_POP, SqlStdOperatorTable.STDDEV_POP,
          SqlKind.STDDEV_SAMP, SqlStdOperatorTable.STDDEV_SAMP,
          SqlKind.COVAR_POP, SqlStdOperatorTable.COVAR_POP,
          SqlKind.COVAR_SAMP, SqlStdOperatorTable.COVAR_SAMP);

  private final StatementScope scope;
  private final QueryWriter queries;
  private final Aggregate aggregate;

  AggregateWriter(StatementScope scope, QueryWriter queries, Aggregate aggregate) {
    this.scope = scope;
    this.queries = queries;
    this.aggregate = aggregate;
  }

  SelectBlock write() {
    SelectBlock block = queries.block(aggregate.getInput(), this::canBeGrouped);
    List<SqlColumn> input = block.columns;
    ExpressionWriter writer = queries.expressions(aggregate, input);
    List<SqlColumn> columns = new ArrayList<>();
    for (int key : aggregate.getGroupSet()) {
      columns.add(SqlColumn.named(input.get(key).value()));
    }
    boolean constant = false;
    for (AggregateCall given : aggregate.getAggCallList()) {
      SqlAggFunction standard = STATISTICS.get(given.getAggregation().kind);
      AggregateCall call = standard == null ? given : like(given, standard);
      checkSupport(call);
      columns.add(column(call, writer));
      constant |= call.getAggregation().kind == SqlKind.LITERAL_AGG;
    }
    block.groupBy = groupBy(writer);
    block.columns = columns;
    block.orderBy = List.of();
    // A total that selects only constants would be no aggregate.
    return constant && block.isTotal() ? queries.derive(block, aggregate) : block;
  }

  private boolean canBeGrouped(SelectBlock block) {
    ImmutableBitSet read = ImmutableBitSet.of(RelOptUtil.getAllFields(aggregate));
    return block.isPlain()
        && aggregate.getGroupSet().asList().stream()
            .allMatch(key -> block.columns.get(key).isName())
        && read.asList().stream()
            .noneMatch(i -> block.columns.get(i).form() == SqlColumn.Form.NESTED);
  }

  private List<SqlNode> groupBy(ExpressionWriter writer) {
    if (aggregate.getGroupSets().equals(List.of(aggregate.getGroupSet()))) {
      return aggregate.getGroupSet().asList().stream().map(writer::field).toList();
    }
    scope.require(Capability.GROUPING_SETS);
    if (!ImmutableBitSet.union(aggregate.getGroupSets()).equals(aggregate.getGroupSet())) {
      throw new Unwritable("a key that is in no grouping set");
    }
    // A database takes two keys of one name for one, so no set could leave out just one of them.
    List<Integer> fields = aggregate.getGroupSet().asList();
    if (fields.stream().map(key -> writer.field(key).toString()).distinct().count()
        < fields.size()) {
      throw new Unwritable("grouping sets on two copies of a column");
    }
    List<String> sets = new ArrayList<>();
    List<SqlNode> keys = new ArrayList<>();
    for (ImmutableBitSet set : aggregate.getGroupSets()) {
      sets.add("(" + Syntax.places(set.cardinality()) + ")");
      set.forEachInt(key -> keys.add(writer.field(key)));
    }
    return List.of(
        Syntax.format(
            "GROUPING SETS (" + String.join(", ", sets) + ")", keys.toArray(SqlNode[]::new)));
  }

  private void checkSupport(AggregateCall call) {
    SqlAggFunction function = call.getAggregation();
    SqlKind kind = function.kind;
    boolean known =
        EVERYWHERE.contains(kind)
            || scope.syntax().supportsAggregateFunction(kind)
            || (STATISTICS.containsKey(kind)
                && scope
                    .dialect()
                    .has(
                        call.getArgList().size() == 1
                            ? Capability.STATISTICS
                            : Capability.COVARIANCES))
            || (kind == SqlKind.GROUPING
                && !Aggregate.isSimple(aggregate)
                && call.getArgList().size() == 1);
    if (!known
        || !ExpressionWriter.isStandard(function)
        || call.distinctKeys != null
        || (kind == SqlKind.COUNT && call.getArgList().size() > 1)) {
      throw new Unwritable("the aggregate " + function.getName());
    }
    if (call.hasFilter()) {
      scope.require(Capability.BOOLEAN_VALUES);
    }
  }

  private SqlColumn column(AggregateCall call, ExpressionWriter writer) {
    SqlDialect syntax = scope.syntax();
    Supplier<SqlNode> plain = () -> writer.toSql(call);
    Supplier<SqlNode> value = plain;
    SqlKind kind = call.getAggregation().kind;
    if (kind == SqlKind.SINGLE_VALUE) {
      value = () -> syntax.rewriteSingleValueExpr(plain.get(), call.getType());
    } else if (call.getAggregation() instanceof SqlMinMaxAggFunction) {
      value = () -> syntax.rewriteMaxMinExpr(plain.get(), call.getType());
    } else if (kind == SqlKind.AVG && SqlTypeUtil.isIntType(call.getType())) {
      value = () -> wholeAverage(call, writer);
    } else if (STATISTICS.containsKey(kind) && SqlTypeUtil.isIntType(call.getType())) {
      value = () -> Syntax.format("(SIGN(%s) * FLOOR(ABS(%s)))", plain.get(), plain.get());
    } else if ((kind == SqlKind.AVG || STATISTICS.containsKey(kind))
        && SqlTypeUtil.isDecimal(call.getType())) {
      // The result has Calcite's type, but a comparison sees all the database's digits.
      value =
          () ->
              SqlStdOperatorTable.CAST.createCall(
                  Syntax.POS, plain.get(), syntax.getCastSpec(call.getType()));
      return new SqlColumn(value, plain, SqlColumn.Form.NESTED, 2);
    }
    return new SqlColumn(value, value, SqlColumn.Form.NESTED, 2);
  }

  /** In Calcite an average of integers is an integer, cut toward zero. */
  private static SqlNode wholeAverage(AggregateCall call, ExpressionWriter writer) {
    SqlNode sum = writer.toSql(like(call, SqlStdOperatorTable.SUM));
    SqlNode count = writer.toSql(like(call, SqlStdOperatorTable.COUNT));
    SqlNode rest = SqlStdOperatorTable.MOD.createCall(Syntax.POS, sum, count);
    return Syntax.format("((%s - %s) / %s)", sum, rest, count);
  }

  private static AggregateCall like(AggregateCall call, SqlAggFunction function) {
    return AggregateCall.create(
        function,
        call.isDistinct(),
        false,
        false,
        List.of(),
        call.getArgList(),
        call.filterArg,
        null,
        RelCollations.EMPTY,
        call.getType(),
        null);
  }
}
