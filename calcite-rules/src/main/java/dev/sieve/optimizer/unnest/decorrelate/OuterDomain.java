package dev.sieve.optimizer.unnest.decorrelate;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.logical.Variables;
import dev.sieve.scalar.InternalFunction;
import dev.sieve.scalar.KeyKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.stream.Delta;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The distinct values that the outer rows give to a sub-query.
 *
 * <p>A sub-query can tell apart values that {@code =} cannot, such as 1.0 and 1.00, and NaN does
 * not even equal itself. So such a value is followed by its Java text, and matched on that.
 */
final class OuterDomain {
  private static final SqlOperator TEXT =
      new InternalFunction(
          "EXACT_TEXT",
          ReturnTypes.VARCHAR,
          Types.lookupMethod(Objects.class, "toString", Object.class));

  /**
   * Outer rows of more nodes than this give their values before the joins of earlier sub-queries. A
   * domain puts its source in the plan once more, so a chain of them would double the plan each
   * time.
   */
  private static final int MAX_SOURCE_NODES = 100;

  private final RexBuilder rex;
  private final ImmutableBitSet fields;
  private final List<Integer> matched = new ArrayList<>();
  private final RelNode rel;

  private OuterDomain(RelNode source, ImmutableBitSet fields) {
    this.rex = Nodes.rex(source);
    this.fields = fields;
    int texts = fields.cardinality();
    for (int field : fields) {
      matched.add(isExact(Nodes.field(source, field)) ? fields.indexOf(field) : texts++);
    }
    RelNode distinct =
        Nodes.aggregate(Nodes.project(source, columns(Nodes.fields(source))), texts, List.of());
    this.rel = Nodes.project(distinct, withSigns(Nodes.fields(distinct)));
  }

  /**
   * Returns the domain of some fields of the rows that pass the guards, or null if it cannot be had
   * exactly.
   */
  static @Nullable OuterDomain of(RelNode rows, ImmutableBitSet fields, BranchConditions guards) {
    RelNode source = guarded(rows, fields, guards.conditions());
    for (int field : fields) {
      if (KeyKind.of(Nodes.field(source, field).getType()) == KeyKind.OPAQUE) {
        return null;
      }
    }
    return Nodes.any(source, OuterDomain::mayDifferWhenReadAgain)
        ? null
        : new OuterDomain(source, fields);
  }

  RelNode rel() {
    return rel;
  }

  int width() {
    return Nodes.width(rel);
  }

  /** Returns the outer row's field, given the domain's columns. */
  RexNode value(int field, List<RexNode> columns) {
    return columns.get(fields.indexOf(field));
  }

  /** Returns the domain's columns, given all fields of an outer row. */
  List<RexNode> columns(List<RexNode> row) {
    List<RexNode> values = fields.asList().stream().map(row::get).toList();
    return Scalars.concat(
        values, values.stream().filter(v -> !isExact(v)).map(this::text).toList());
  }

  /** Returns the conditions under which two rows of the domain are the same. */
  List<RexNode> same(List<RexNode> first, List<RexNode> second) {
    List<RexNode> conditions = new ArrayList<>();
    for (int i : matched) {
      boolean nullable =
          first.get(i).getType().isNullable() || second.get(i).getType().isNullable();
      conditions.add(
          rex.makeCall(
              nullable ? SqlStdOperatorTable.IS_NOT_DISTINCT_FROM : SqlStdOperatorTable.EQUALS,
              first.get(i),
              second.get(i)));
    }
    return conditions;
  }

  /** Returns the domain's columns after a grouping, which may have taken the sign off a zero. */
  List<RexNode> withSigns(List<RexNode> grouped) {
    List<RexNode> columns = new ArrayList<>(grouped);
    for (int i = 0; i < matched.size(); i++) {
      RexNode value = grouped.get(i);
      if (SqlTypeUtil.isApproximateNumeric(value.getType())) {
        RexNode negative =
            rex.makeCall(
                SqlStdOperatorTable.EQUALS, grouped.get(matched.get(i)), rex.makeLiteral("-0.0"));
        RexNode zero =
            rex.makeCall(
                SqlStdOperatorTable.UNARY_MINUS, rex.makeCall(SqlStdOperatorTable.ABS, value));
        columns.set(i, Scalars.choose(rex, negative, zero, value));
      }
    }
    return columns;
  }

  private RexNode text(RexNode value) {
    RexNode present = rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, value);
    return Scalars.onlyIf(rex, present, rex.makeCall(TEXT, value));
  }

  private static boolean isExact(RexNode value) {
    return KeyKind.of(value.getType()) == KeyKind.EXACT;
  }

  /**
   * Returns the lowest node that has the same values as the outer rows. It may have spare ones
   * where the plan is large, or where a limit cannot be kept and might pass other rows the second
   * time.
   */
  private static RelNode source(RelNode rows, ImmutableBitSet fields) {
    JoinRelType type =
        rows instanceof SubQueryJoin join
            ? join.type()
            : rows instanceof PerRowJoin join ? join.type() : null;
    boolean same =
        type == JoinRelType.LEFT
            || type == JoinRelType.LEFT_MARK
            || (rows instanceof Project project && keepsInPlace(project, fields));
    boolean filters = (type != null && !type.generatesNullsOnLeft()) || rows instanceof Filter;
    boolean skip =
        same
            || (filters && size(rows) > MAX_SOURCE_NODES)
            || (rows instanceof Sort && !Variables.isClosed(rows));
    return skip && fields.length() <= Nodes.width(rows.getInput(0))
        ? source(rows.getInput(0), fields)
        : rows;
  }

  private static int size(RelNode rel) {
    return 1 + rel.getInputs().stream().mapToInt(OuterDomain::size).sum();
  }

  private static boolean keepsInPlace(Project project, ImmutableBitSet fields) {
    return fields.asList().stream()
        .allMatch(i -> project.getProjects().get(i) instanceof RexInputRef r && r.getIndex() == i);
  }

  /** Whether a node that cannot be kept, and so is computed twice, may bring a new value then. */
  private static boolean mayDifferWhenReadAgain(RelNode rel) {
    boolean varies =
        Nodes.isLimit(rel)
            || rel instanceof Sample
            || rel instanceof TableFunctionScan
            || rel instanceof Delta
            || !Nodes.expressions(rel).stream().allMatch(Scalars::isDeterministic);
    return varies && !Variables.isClosed(rel);
  }

  /** Leaves out the last guards if they need the joins of too many earlier sub-queries. */
  private static RelNode guarded(RelNode rows, ImmutableBitSet fields, List<RexNode> guards) {
    RelNode source = source(rows, fields);
    for (int count = 1; count <= guards.size(); count++) {
      List<RexNode> first = guards.subList(0, count);
      RelNode wider = source(rows, fields.union(RelOptUtil.InputFinder.bits(first, null)));
      if (size(wider) > Math.max(MAX_SOURCE_NODES, size(source))) {
        break;
      }
      source = Nodes.filter(wider, first);
    }
    return source;
  }
}
