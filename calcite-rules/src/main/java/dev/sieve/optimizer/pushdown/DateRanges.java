package dev.sieve.optimizer.pushdown;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.PlanOwnership;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import dev.sieve.scalar.CastEffect;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.rules.DateRangeRules;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/**
 * Turns a test of a column's year or month into a range of the column, which an adapter, an index
 * and a file's statistics can use.
 *
 * <pre>
 * EXTRACT(YEAR FROM d) = 2020                   d &gt;= DATE '2020-01-01' AND d &lt; DATE '2021-01-01'
 * ... AND EXTRACT(MONTH FROM d) &gt; 6   becomes   ... AND d &gt;= DATE '2020-07-01'
 * FLOOR(d TO MONTH) &lt;= DATE '2020-02-10'        d &lt; DATE '2020-03-01'
 * </pre>
 *
 * <p>It replaces Calcite's {@code DateRangeRules}, which lose rows beside a quarter, a week or a
 * weekday, and never end beside an hour.
 */
public final class DateRanges extends RexShuttle {
  public static final Phase PHASE = new Phase("make date ranges", (plan, config) -> rewrite(plan));

  /** Each of these counts within the one before it. */
  private static final List<TimeUnitRange> FIELDS =
      List.of(TimeUnitRange.YEAR, TimeUnitRange.MONTH, TimeUnitRange.DAY);

  private static final List<ChronoUnit> UNITS =
      List.of(ChronoUnit.YEARS, ChronoUnit.MONTHS, ChronoUnit.DAYS);

  private static final LocalDate FIRST_YEAR = LocalDate.of(1, 1, 1);
  private static final int LAST_YEAR = 9999;

  /** {@code function(column, field) kind constant}, where the function is EXTRACT or FLOOR. */
  private record Test(
      boolean floor, RexNode column, int field, SqlKind kind, RexLiteral constant) {}

  /** A column that is known to lie in one year or one month. */
  private record Period(RexNode column, int field) {}

  private final RexBuilder rex;

  private DateRanges(RexBuilder rex) {
    this.rex = rex;
  }

  private static RelNode rewrite(RelNode plan) {
    PlanningContext.of(plan.getCluster()).withdrawRule(DateRangeRules.FILTER_INSTANCE);
    // A materialised view may have the year and not the date.
    return PlanOwnership.mayUseView(plan) ? plan : new DateRanges(Nodes.rex(plan)).inTree(plan);
  }

  private RelNode inTree(RelNode original) {
    RelNode rel = Plans.mapInputs(original, this::inTree);
    if (!(rel instanceof LogicalFilter filter)) {
      return rel;
    }
    RexNode condition = filter.getCondition().accept(this);
    return condition.equals(filter.getCondition())
        ? filter
        : filter.copy(filter.getTraitSet(), filter.getInput(), RexUtil.flatten(rex, condition));
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (call.isA(SqlKind.OR) || call.isA(SqlKind.NOT)) {
      RexNode visited = super.visitCall(call);
      return visited.equals(call) ? call : RexUtil.flatten(rex, visited);
    }
    List<RexNode> written = call.isA(SqlKind.AND) ? call.operands : List.of(call);
    List<RexNode> terms = new ArrayList<>(written);
    Map<Period, LocalDate> starts = new HashMap<>();
    for (int field = 0; field < FIELDS.size(); field++) {
      for (int i = 0; i < terms.size(); i++) {
        terms.set(i, ranges(terms.get(i), field, starts, true));
      }
    }
    if (call.isA(SqlKind.AND)) {
      terms.replaceAll(
          term -> term.isA(SqlKind.OR) || term.isA(SqlKind.NOT) ? term.accept(this) : term);
    }
    return terms.equals(written) ? call : RexUtil.composeConjunction(rex, terms);
  }

  /**
   * Rewrites a term's tests of one field.
   *
   * @param starts the first day of each period that another term of the conjunction demands
   * @param demanded whether the conjunction holds only if this term does
   */
  private RexNode ranges(RexNode term, int field, Map<Period, LocalDate> starts, boolean demanded) {
    if (term instanceof RexCall search
        && search.isA(SqlKind.SEARCH)
        && search.operands.get(0).isA(SqlKind.EXTRACT)) {
      RexNode expanded = RexUtil.expandSearch(rex, null, search);
      RexNode rewritten = ranges(expanded, field, starts, demanded);
      return rewritten.equals(expanded) ? term : rewritten;
    } else if (term instanceof RexCall call && (call.isA(SqlKind.AND) || call.isA(SqlKind.OR))) {
      boolean each = demanded && call.isA(SqlKind.AND);
      List<RexNode> parts =
          call.operands.stream().map(p -> ranges(p, field, starts, each)).toList();
      return parts.equals(call.operands)
          ? term
          : RexUtil.flatten(rex, call.clone(call.type, parts));
    }
    Test test = parse(term);
    RexNode range = null;
    if (test != null && test.field == field) {
      range = test.floor ? ofFloor(test) : ofExtract(test, starts, demanded);
    }
    return range == null ? term : range;
  }

  private @Nullable RexNode ofExtract(Test test, Map<Period, LocalDate> starts, boolean demanded) {
    LocalDate first =
        test.field == 0 ? FIRST_YEAR : starts.get(new Period(test.column, test.field - 1));
    if (first == null
        || !SqlTypeName.INT_TYPES.contains(test.constant.getType().getSqlTypeName())) {
      return null;
    }
    long value = requireNonNull(test.constant.getValueAs(Long.class));
    int last = test.field == 0 ? LAST_YEAR : test.field == 1 ? 12 : first.lengthOfMonth();
    if (value < 1 || value > last) {
      return null;
    }
    LocalDate start = first.plus(value - 1, UNITS.get(test.field));
    if (demanded && test.kind == SqlKind.EQUALS) {
      starts.putIfAbsent(new Period(test.column, test.field), start);
    }
    return range(test, start, start.plus(1, UNITS.get(test.field)));
  }

  private @Nullable RexNode ofFloor(Test test) {
    SqlTypeName type = test.constant.getType().getSqlTypeName();
    if (type != test.column.getType().getSqlTypeName()) {
      return null;
    }
    long millis =
        type == SqlTypeName.DATE
            ? requireNonNull(test.constant.getValueAs(Integer.class)) * DateTimeUtils.MILLIS_PER_DAY
            : requireNonNull(test.constant.getValueAs(Long.class));
    LocalDate day = LocalDate.ofEpochDay(Math.floorDiv(millis, DateTimeUtils.MILLIS_PER_DAY));
    LocalDate floor =
        test.field == 0 ? day.withDayOfYear(1) : test.field == 1 ? day.withDayOfMonth(1) : day;
    LocalDate next = floor.plus(1, UNITS.get(test.field));
    boolean whole = floor.toEpochDay() * DateTimeUtils.MILLIS_PER_DAY == millis;
    return range(test, whole ? floor : next, next);
  }

  /** The function is below the constant before {@code start}, and above it from {@code end} on. */
  private @Nullable RexNode range(Test test, LocalDate start, LocalDate end) {
    if (end.getYear() > LAST_YEAR) {
      return null;
    }
    SqlOperator from = SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
    SqlOperator before = SqlStdOperatorTable.LESS_THAN;
    return switch (test.kind) {
      case LESS_THAN -> bound(before, test.column, start);
      case LESS_THAN_OR_EQUAL -> bound(before, test.column, end);
      case GREATER_THAN -> bound(from, test.column, end);
      case GREATER_THAN_OR_EQUAL -> bound(from, test.column, start);
      case EQUALS ->
          rex.makeCall(
              SqlStdOperatorTable.AND,
              bound(from, test.column, start),
              bound(before, test.column, end));
      default -> null;
    };
  }

  private RexNode bound(SqlOperator operator, RexNode column, LocalDate day) {
    DateString date = new DateString(day.getYear(), day.getMonthValue(), day.getDayOfMonth());
    return rex.makeCall(
        operator,
        column,
        SqlTypeUtil.isDate(column.getType())
            ? rex.makeDateLiteral(date)
            : rex.makeTimestampLiteral(
                new TimestampString(date + " 00:00:00"),
                Math.max(column.getType().getPrecision(), 0)));
  }

  private static @Nullable Test parse(RexNode term) {
    if (!(term instanceof RexCall comparison) || !comparison.isA(SqlKind.BINARY_COMPARISON)) {
      return null;
    }
    int side = comparison.operands.get(0) instanceof RexLiteral ? 1 : 0;
    if (!(comparison.operands.get(1 - side) instanceof RexLiteral constant)
        || constant.isNull()
        || !(CastEffect.bareKey(comparison.operands.get(side)) instanceof RexCall function)
        || !(function.isA(SqlKind.EXTRACT) || function.isA(SqlKind.FLOOR))
        || function.operands.size() != 2) {
      return null;
    }
    boolean floor = function.isA(SqlKind.FLOOR);
    RexNode column = function.operands.get(floor ? 0 : 1);
    SqlTypeName type = column.getType().getSqlTypeName();
    return column instanceof RexInputRef
            && (type == SqlTypeName.DATE || type == SqlTypeName.TIMESTAMP)
            && function.operands.get(floor ? 1 : 0) instanceof RexLiteral unit
            && unit.getValue() instanceof TimeUnitRange field
        ? new Test(
            floor,
            column,
            FIELDS.indexOf(field),
            side == 0 ? comparison.getKind() : comparison.getKind().reverse(),
            constant)
        : null;
  }
}
