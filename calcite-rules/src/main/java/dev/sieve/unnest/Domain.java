package dev.sieve.unnest;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.KeyKind;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.SubQueryJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.StreamableTable;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The distinct values that the outer rows give to a sub-query.
 *
 * <p>A sub-query can tell apart values that {@code =} cannot, such as 1.0 and 1.00, and NaN does
 * not even equal itself. So such a value is followed by its Java text, and matched on that.
 */
final class Domain {
  private static final SqlOperator TEXT =
      new SqlUserDefinedFunction(
          new SqlIdentifier("EXACT_TEXT", SqlParserPos.ZERO),
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.VARCHAR,
          null,
          null,
          ScalarFunctionImpl.create(Types.lookupMethod(Objects.class, "toString", Object.class)));

  /** So few outer rows are better served one at a time than with all the values beneath a limit. */
  private static final int FEW_ROWS = 100;

  private final RexBuilder rex;
  private final ImmutableBitSet fields;
  private final List<Integer> matched = new ArrayList<>();
  private final RelNode rel;

  private Domain(RelNode source, ImmutableBitSet fields) {
    this.rex = Nodes.rex(source);
    this.fields = fields;
    int texts = fields.cardinality();
    for (int field : fields) {
      matched.add(isExact(Nodes.field(source, field)) ? fields.indexOf(field) : texts++);
    }
    this.rel =
        Nodes.aggregate(Nodes.project(source, columns(Nodes.fields(source))), texts, List.of());
  }

  /** Returns the domain of some fields of the rows, or null if it cannot be had exactly. */
  static @Nullable Domain of(RelNode rows, ImmutableBitSet fields) {
    RelNode source = source(rows, fields);
    for (int field : fields) {
      if (KeyKind.of(Nodes.field(source, field).getType()) == KeyKind.OPAQUE) {
        return null;
      }
    }
    return Nodes.any(source, Domain::mayDifferWhenReadAgain) ? null : new Domain(source, fields);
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

  private RexNode text(RexNode value) {
    RexNode present = rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, value);
    return Scalars.onlyIf(rex, present, rex.makeCall(TEXT, value));
  }

  private static boolean isExact(RexNode value) {
    return KeyKind.of(value.getType()) == KeyKind.EXACT;
  }

  /**
   * A domain may hold spare values. So it skips the joins of earlier sub-queries, each of which
   * would double the plan, and limits, which might pass other rows the second time.
   */
  private static RelNode source(RelNode rows, ImmutableBitSet fields) {
    boolean skip =
        (rows instanceof SubQueryJoin join && !join.type().generatesNullsOnLeft())
            || rows instanceof PerRowJoin
            || (rows instanceof Filter filter && filter.getInput() instanceof SubQueryJoin)
            || (rows instanceof Project project && keepsInPlace(project, fields))
            || (rows instanceof Sort sort && !isShort(sort));
    return skip && fields.length() <= Nodes.width(rows.getInput(0))
        ? source(rows.getInput(0), fields)
        : rows;
  }

  private static boolean isShort(Sort sort) {
    return sort.fetch instanceof RexLiteral count
        && requireNonNull(count.getValueAs(Double.class)) <= FEW_ROWS;
  }

  private static boolean keepsInPlace(Project project, ImmutableBitSet fields) {
    return fields.asList().stream()
        .allMatch(i -> project.getProjects().get(i) instanceof RexInputRef r && r.getIndex() == i);
  }

  /** The outer rows are read twice, and the second reading must bring no new value. */
  private static boolean mayDifferWhenReadAgain(RelNode rel) {
    return Nodes.isLimit(rel)
        || rel instanceof Sample
        || rel instanceof TableFunctionScan
        || rel instanceof RepeatUnion
        || (rel instanceof TableScan scan && scan.getTable().unwrap(StreamableTable.class) != null)
        || !Nodes.expressions(rel).stream().allMatch(Scalars::isPure);
  }
}
