package dev.sieve.physical.unnest;

import com.google.common.base.Enums;
import com.google.common.collect.Iterables;
import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.physical.SieveCalc;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.unnest.ItemMatchOperator;
import dev.sieve.runtime.unnest.UnnestOperator;
import dev.sieve.scalar.Fallibility;
import dev.sieve.scalar.Volatility;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.jdbc.JavaRecordType;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Runs an UNNEST of each row's collection on batches. Calcite opens the right input again for each
 * row.
 *
 * <pre>
 * EnumerableCorrelate(inner)                   SieveCalc(condition: item > id)
 *   rows                                  =>     SieveUnnest(tags)
 *   EnumerableCalc(condition: item > $cor.id)      rows
 *     EnumerableUncollect
 *       EnumerableCalc($cor.tags)
 *         EnumerableValues
 * </pre>
 *
 * <p>In any other kind of join each row's items end in a marker, which passes the filter, and a
 * {@link SieveItemMatch} decides on the row there.
 */
public final class LateralUnnest {
  private final Correlate join;
  private final RexBuilder rex;
  private final Settings settings;

  private LateralUnnest(Correlate join, Settings settings) {
    this.join = join;
    this.rex = join.getCluster().getRexBuilder();
    this.settings = settings;
  }

  /**
   * Sieve's nodes for an Enumerable correlate, or null if it is not of that shape.
   *
   * @param left gives its left input, as those nodes are to read it
   */
  public static @Nullable RelNode implement(
      Correlate join, Supplier<RelNode> left, SieveConfig config) {
    return config.joins() ? new LateralUnnest(join, config.settings()).build(left) : null;
  }

  private @Nullable RelNode build(Supplier<RelNode> left) {
    Deque<RexProgram> programs = new ArrayDeque<>();
    RelNode right = join.getRight().stripped();
    for (; right instanceof Calc || right instanceof Filter; right = right.getInput(0).stripped()) {
      programs.push(
          right instanceof Calc calc
              ? calc.getProgram()
              : RexProgram.create(
                  right.getRowType(),
                  Nodes.fields(right),
                  ((Filter) right).getCondition(),
                  right.getRowType(),
                  rex));
    }
    RexNode collection =
        right instanceof Uncollect ? collectionIn(right.getInput(0).stripped()) : null;
    int fields = collection == null ? -1 : fieldsOf(collection.getType(), (Uncollect) right);
    if (collection == null || fields < 0) {
      return null;
    }
    RelNode items = unnest(left.get(), collection, fields, (Uncollect) right);
    List<RexNode> columns = Util.skip(Nodes.fields(items), Nodes.width(items.getInput(0)));
    List<RexNode> conditions = new ArrayList<>();
    for (RexProgram program : programs) {
      // Merging may evaluate a column twice.
      List<RexNode> moved =
          columns.stream().allMatch(Volatility::isPure) ? onLeft(program, columns) : null;
      if (moved == null) {
        return null;
      }
      int width = program.getProjectList().size();
      columns = moved.subList(0, width);
      conditions.addAll(Util.skip(moved, width));
    }
    return finish(items, columns, RexUtil.composeConjunction(rex, conditions));
  }

  /** The one value of the one row that Calcite unnests, or null if its input is more than that. */
  private @Nullable RexNode collectionIn(RelNode input) {
    List<RexNode> values =
        input instanceof Calc calc
                && calc.getInput().stripped() instanceof Values one
                && one.tuples.size() == 1
            ? onLeft(calc.getProgram(), one.tuples.get(0))
            : null;
    return values == null || values.size() != 1 ? null : values.get(0);
  }

  /**
   * Those of an item, or -1 if only Calcite can read them, as it does the fields of Java objects.
   */
  private static int fieldsOf(RelDataType collection, Uncollect unnest) {
    RelDataType item = collection.getComponentType();
    if (item == null) {
      return SqlTypeUtil.isMap(collection) ? 2 : -1;
    } else if (item instanceof JavaRecordType
        || RelOptUtil.getFieldTypeList(unnest.getRowType()).stream()
            .anyMatch(
                type -> RelDataTypeFactoryImpl.isJavaType(type) && SqlTypeUtil.isDatetime(type))) {
      return -1;
    }
    return item.isStruct() && unnest.getItemAliases().isEmpty()
        ? item.getFieldCount()
        : UnnestOperator.WHOLE;
  }

  private RelNode unnest(RelNode left, RexNode collection, int fields, Uncollect unnest) {
    RelNode rows = left;
    int column = collection instanceof RexInputRef field ? field.getIndex() : Nodes.width(rows);
    if (column == Nodes.width(rows)) {
      rows = calc(rows, Scalars.concat(Nodes.fields(rows), List.of(collection)), null, null);
    }
    boolean marks = join.getJoinType() != JoinRelType.INNER;
    RelDataTypeFactory types = rex.getTypeFactory();
    RelDataTypeFactory.Builder row = types.builder().addAll(rows.getRowType().getFieldList());
    for (RelDataTypeField field : unnest.getRowType().getFieldList()) {
      row.add(
          field.getName(),
          marks ? types.enforceTypeWithNullability(field.getType(), true) : field.getType());
    }
    if (marks) {
      row.add("$end", SqlTypeName.BOOLEAN);
    }
    return new SieveUnnest(
        rows,
        new SieveUnnest.Shape(column, fields, unnest.withOrdinality, marks),
        row.uniquify().build(),
        settings);
  }

  private @Nullable RelNode finish(RelNode items, List<RexNode> columns, RexNode condition) {
    List<RexNode> all = Nodes.fields(items);
    List<RexNode> result = new ArrayList<>(all.subList(0, Nodes.width(join.getLeft())));
    JoinRelType type = join.getJoinType();
    if (type == JoinRelType.INNER) {
      RelNode calc = calc(items, Scalars.concat(result, columns), condition, join.getRowType());
      return calc.copy(join.getTraitSet(), calc.getInputs());
    }
    ItemMatchOperator.Kind kind =
        Enums.getIfPresent(ItemMatchOperator.Kind.class, type.name()).orNull();
    // Calcite tests no item after the first that matches.
    if (kind == null
        || (kind != ItemMatchOperator.Kind.LEFT && !Fallibility.isHarmless(condition))) {
      return null;
    }
    RexNode end = Iterables.getLast(all);
    for (int i = 0; type.projectsRight() && i < columns.size(); i++) {
      RexNode column = columns.get(i);
      RelDataType padded = join.getRowType().getFieldList().get(result.size()).getType();
      boolean isNullAtEnd =
          column instanceof RexInputRef field && field.getIndex() >= Nodes.width(items.getInput(0));
      result.add(
          isNullAtEnd
              ? column
              : rex.makeCall(
                  padded,
                  SqlStdOperatorTable.CASE,
                  List.of(end, rex.makeNullLiteral(padded), column)));
    }
    result.add(end);
    RexNode passes =
        condition.isAlwaysTrue() ? null : rex.makeCall(SqlStdOperatorTable.OR, end, condition);
    return new SieveItemMatch(
        join.getTraitSet(), calc(items, result, passes, null), kind, join.getRowType(), settings);
  }

  private RelNode calc(
      RelNode input,
      List<RexNode> columns,
      @Nullable RexNode condition,
      @Nullable RelDataType row) {
    List<String> names = row == null ? null : row.getFieldNames();
    RexProgram program =
        RexProgram.create(
            input.getRowType(),
            columns,
            condition == null || condition.isAlwaysTrue() ? null : condition,
            names,
            rex);
    return new SieveCalc(
        input.getCluster().traitSetOf(EnumerableConvention.INSTANCE), input, program, settings);
  }

  /**
   * The columns of a Calc in the right input, and then its condition if it has one. They have the
   * left's fields in place of the variable's, and these values in place of the Calc's own fields.
   * Returns null if they use the variable in any other way.
   */
  private @Nullable List<RexNode> onLeft(RexProgram program, List<? extends RexNode> fields) {
    List<RexNode> expressions = new ArrayList<>(program.expandList(program.getProjectList()));
    Optional.ofNullable(program.getCondition())
        .map(program::expandLocalRef)
        .ifPresent(expressions::add);
    if (RexUtil.find(SqlKind.LAMBDA).anyContain(expressions)) {
      return null;
    }
    List<RexNode> moved =
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef field) {
            return fields.get(field.getIndex());
          }

          @Override
          public RexNode visitFieldAccess(RexFieldAccess access) {
            return access.getReferenceExpr() instanceof RexCorrelVariable variable
                    && variable.id.equals(join.getCorrelationId())
                ? Nodes.field(join.getLeft(), access.getField().getIndex())
                : super.visitFieldAccess(access);
          }
        }.apply(expressions);
    RelOptUtil.VariableUsedVisitor used = new RelOptUtil.VariableUsedVisitor(null);
    used.apply(moved);
    return used.variables.contains(join.getCorrelationId()) ? null : moved;
  }
}
