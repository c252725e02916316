package dev.sieve.remote.sql;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.remote.product.Capability;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Writes a grouping into the block of its input. */
final class AggregateWriter {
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
      columns.add(SqlColumn.named(input.get(key).value()).withTime(input.get(key).time()));
    }
    boolean constant = false;
    for (AggregateCall call : aggregate.getAggCallList()) {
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

  private SqlColumn column(AggregateCall call, ExpressionWriter writer) {
    SqlKind kind = call.getAggregation().kind;
    List<RexNode> operands =
        call.getArgList().stream().map(i -> Nodes.field(aggregate.getInput(), i)).toList();
    Supplier<SqlNode> plain = () -> function(call, operands, writer);
    Supplier<SqlNode> value = plain;
    if (SqlKind.AVG_AGG_FUNCTIONS.contains(kind)
        && SqlTypeUtil.isDecimal(call.getType())
        && !Casts.hasAnyScale(call.getType())) {
      // The result has Calcite's type, but a comparison sees all the database's digits.
      value =
          () ->
              Objects.requireNonNullElseGet(
                  new CallWriter(scope, writer)
                      .cast(plain, Set.of("decimal"), call.getType(), Set.of("decimal")),
                  plain);
    }
    boolean chooses = kind == SqlKind.MIN || kind == SqlKind.MAX;
    return new SqlColumn(
        value,
        plain,
        SqlColumn.Form.NESTED,
        2,
        chooses ? writer.times().of(operands.get(0)) : null);
  }

  private SqlNode function(AggregateCall call, List<RexNode> operands, ExpressionWriter writer) {
    SqlKind kind = call.getAggregation().kind;
    if (kind == SqlKind.LITERAL_AGG) {
      return writer.write(call.rexList.get(0));
    } else if (kind == SqlKind.GROUPING && !Aggregate.isSimple(aggregate) && operands.size() == 1) {
      return Syntax.format("GROUPING(%s)", writer.write(operands.get(0)));
    } else if (call.distinctKeys != null || (call.isDistinct() && operands.size() != 1)) {
      throw new Unwritable("this DISTINCT in " + call.getAggregation().getName());
    }
    // Many databases have no FILTER, and each listed function ignores NULLs.
    UnaryOperator<SqlNode> qualify =
        operand -> {
          SqlNode kept =
              call.hasFilter()
                  ? Syntax.format(
                      "(CASE WHEN %s THEN %s END)",
                      writer.predicate(Nodes.field(aggregate.getInput(), call.filterArg)), operand)
                  : operand;
          return call.isDistinct() ? Syntax.format("DISTINCT %s", kept) : kept;
        };
    boolean countsRows = operands.isEmpty() && call.hasFilter();
    return new WindowWriter(scope, writer)
        .aggregate(
            call.getAggregation(),
            countsRows ? List.of(Scalars.integer(writer.rex(), 1)) : operands,
            qualify,
            null);
  }
}
