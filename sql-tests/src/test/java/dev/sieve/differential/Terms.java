package dev.sieve.differential;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Generates numbers and conditions. */
record Terms(Dice dice, Queries queries, ValueType type, boolean inAndExists) {
  private static final List<String> ORDERINGS = List.of("=", "<>", "<", "<=", ">", ">=");

  Term number(Scope scope) {
    return switch (dice.below(28)) {
      case 0 -> constant(25);
      case 1 -> arithmetic(column(scope), number(scope));
      case 2 -> coalesce(column(scope), number(scope));
      case 3 -> choice(condition(scope), number(scope), number(scope));
      case 4, 5 ->
          queries.mayNest() ? scalar(queries.scalar(scope.forSubQueries())) : column(scope);
      case 6 -> cast(number(scope));
      case 7 -> cast(column(scope));
      case 8 -> dice.percent(50) ? arithmetic(constant(10), constant(0)) : cast(constant(10));
      case 9 -> queries.hasHostObjects() ? hosted(number(scope)) : column(scope);
      default -> column(scope);
    };
  }

  Term cast(Term a) {
    return dice.percent(40)
        ? new Term(type.widen(a.sql()), a.function())
        : new Term(type.narrow(a.sql()), row -> type.narrowed(a.value(row)));
  }

  private Term hosted(Term a) {
    String number = type == ValueType.DECIMAL || type == ValueType.DOUBLE ? type.sql() : "INTEGER";
    return new Term(
        type.compute("CAST(HOST(CAST(%s AS DOUBLE)) AS " + number + ")", a.sql()), a.function());
  }

  Term constant(int nullPercent) {
    Integer value = dice.value(nullPercent);
    return new Term(type.literal(value), row -> value);
  }

  /** Returns a number that tells a condition's three values apart. */
  Term outcome(Term condition) {
    return new Term(
        "CASE %s WHEN TRUE THEN %s WHEN FALSE THEN %s END"
            .formatted(condition.sql(), type.literal(1), type.literal(0)),
        condition.function());
  }

  Term condition(Scope scope) {
    if (dice.percent(35) && queries.mayNest()) {
      return dice.percent(85) ? predicate(scope) : quantified(scope);
    }
    return switch (queries.mayCombine() ? dice.below(16) : 6 + dice.below(10)) {
      case 0, 1, 2 -> and(condition(scope), condition(scope));
      case 3, 4 -> or(condition(scope), condition(scope));
      case 5 -> test(condition(scope));
      case 6 -> isNull(number(scope));
      case 7 -> list(number(scope));
      case 8, 9, 10 -> compare(dice.pick(ORDERINGS), number(scope), constant(0));
      default ->
          queries.isForSieve() && dice.percent(8)
              ? compareRows(scope)
              : compare(operator(), number(scope), number(scope));
    };
  }

  /** Returns a condition that is sure to hold a sub-query. */
  Term aroundPredicate(Scope scope) {
    Term predicate = predicate(scope);
    return switch (dice.below(8)) {
      case 0, 1 -> and(condition(scope), predicate);
      case 2 -> or(predicate, condition(scope));
      case 3 -> or(condition(scope), and(condition(scope), predicate));
      case 4 -> test(predicate);
      default -> predicate;
    };
  }

  /** Compares a column of each list, by equality more often than not. */
  Term link(List<String> first, List<String> second) {
    if (dice.percent(15)) {
      return dice.percent(50)
          ? or(link(first, second), link(first, second))
          : and(link(first, second), link(first, second));
    }
    if (dice.percent(15)) {
      return dice.percent(50) ? range(first, second) : range(second, first);
    }
    Term key = Term.column(dice.pick(first));
    return compare(
        dice.percent(60) ? "=" : operator(),
        dice.percent(10) ? cast(key) : key,
        Term.column(dice.pick(second)));
  }

  /** A value between two bounds, of which the upper may be open, or two intervals that overlap. */
  private Term range(List<String> values, List<String> bounds) {
    Term from = Term.column(dice.pick(values));
    Term to = dice.percent(60) ? from : Term.column(dice.pick(values));
    Term low = Term.column(dice.pick(bounds));
    Term high = dice.percent(25) ? arithmetic(low, constant(0)) : Term.column(dice.pick(bounds));
    Term below = compare(dice.pick("<", "<="), from, high);
    return and(
        compare(dice.pick(">", ">="), to, low), dice.percent(20) ? or(isNull(high), below) : below);
  }

  Term compare(String operator, Term a, Term b) {
    return new Term(
        "(%s %s %s)".formatted(a.sql(), operator, b.sql()),
        row -> Logic.compare(operator, a.value(row), b.value(row)));
  }

  Term and(Term a, Term b) {
    return new Term(
        "(%s AND %s)".formatted(a.sql(), b.sql()), row -> Logic.and(a.value(row), b.value(row)));
  }

  Term arithmetic(Term a, Term b) {
    int sign = dice.percent(50) ? 1 : -1;
    return new Term(
        type.compute(sign > 0 ? "(%s + %s)" : "(%s - %s)", a.sql(), b.sql()),
        row -> {
          Integer x = a.value(row);
          Integer y = b.value(row);
          return x == null || y == null ? null : x + sign * y;
        });
  }

  private Term predicate(Scope scope) {
    if (!inAndExists) {
      return dice.percent(40)
          ? quantified(scope)
          : compare(operator(), number(scope), scalar(queries.scalar(scope.forSubQueries())));
    }
    boolean negated = dice.percent(50);
    UnaryOperator<@Nullable Integer> sign = value -> negated ? Logic.not(value) : value;
    if (dice.percent(40)) {
      Query query = queries.query(scope.forSubQueries(), 1);
      return new Term(
          "(%sEXISTS (%s))".formatted(negated ? "NOT " : "", query.sql()),
          row -> sign.apply(Logic.of(!query.rows(row).isEmpty())));
    }
    int width = dice.pick(List.of(1, 1, 1, 1, 2, 2, 3));
    Query query = queries.query(scope.forSubQueries(), width);
    List<Term> operands = numbers(scope, width);
    boolean quantifier = width == 1 && dice.percent(20);
    String operator = negated ? (quantifier ? "<> ALL" : "NOT IN") : (quantifier ? "= ANY" : "IN");
    return new Term(
        "((%s) %s (%s))".formatted(Term.sql(operands), operator, query.sql()),
        row -> sign.apply(Logic.some("=", Term.values(operands, row), query.rows(row))));
  }

  private Term quantified(Scope scope) {
    int width = dice.percent(20) ? 2 : 1;
    Query query = queries.query(scope.forSubQueries(), width);
    List<Term> operands = numbers(scope, width);
    String operator = dice.pick(ORDERINGS);
    boolean all = dice.percent(50);
    return new Term(
        "((%s) %s %s (%s))"
            .formatted(Term.sql(operands), operator, all ? "ALL" : "SOME", query.sql()),
        row ->
            all
                ? Logic.all(operator, Term.values(operands, row), query.rows(row))
                : Logic.some(operator, Term.values(operands, row), query.rows(row)));
  }

  private Term compareRows(Scope scope) {
    int width = 2 + dice.below(2);
    List<Term> a = numbers(scope, width);
    List<Term> b = numbers(scope, width);
    String operator = operator();
    return new Term(
        "((%s) %s (%s))".formatted(Term.sql(a), operator, Term.sql(b)),
        row -> Logic.compare(operator, Term.values(a, row), Term.values(b, row)));
  }

  private List<Term> numbers(Scope scope, int count) {
    return Stream.generate(() -> number(scope)).limit(count).toList();
  }

  private Term list(Term operand) {
    List<Term> items =
        new ArrayList<>(Stream.generate(() -> constant(15)).limit(1 + dice.below(4)).toList());
    // Calcite and Sieve both treat a list of over 20 items in another way.
    for (int i = dice.percent(25) ? 21 : 0; i > 0; i--) {
      Integer value = 10 + 2 * i;
      items.add(new Term(type.literal(value), row -> value));
    }
    boolean negated = dice.percent(50);
    return new Term(
        "(%s %sIN (%s))".formatted(operand.sql(), negated ? "NOT " : "", Term.sql(items)),
        row -> {
          Integer found = Logic.FALSE;
          for (Term item : items) {
            found = Logic.or(found, Logic.compare("=", operand.value(row), item.value(row)));
          }
          return negated ? Logic.not(found) : found;
        });
  }

  private Term column(Scope scope) {
    return Term.column(
        dice.pick(!scope.outer().isEmpty() && dice.percent(15) ? scope.outer() : scope.own()));
  }

  private String operator() {
    return dice.percent(25)
        ? dice.pick("IS NOT DISTINCT FROM", "IS NOT DISTINCT FROM", "IS DISTINCT FROM")
        : dice.pick(ORDERINGS);
  }

  private Term test(Term a) {
    if (dice.percent(10)) {
      boolean otherwise = dice.percent(50);
      return coalesce(a, new Term(otherwise ? "TRUE" : "FALSE", row -> Logic.of(otherwise)));
    } else if (dice.percent(40)) {
      return new Term("(NOT %s)".formatted(a.sql()), row -> Logic.not(a.value(row)));
    }
    int which = dice.below(3);
    Integer wanted = which == 2 ? null : which;
    boolean negated = dice.percent(50);
    return new Term(
        "(%s IS %s%s)"
            .formatted(a.sql(), negated ? "NOT " : "", List.of("FALSE", "TRUE", "NULL").get(which)),
        row -> Logic.of(Objects.equals(a.value(row), wanted) != negated));
  }

  private Term isNull(Term a) {
    boolean negated = dice.percent(50);
    return new Term(
        "(%s IS %sNULL)".formatted(a.sql(), negated ? "NOT " : ""),
        row -> Logic.of((a.value(row) == null) != negated));
  }

  private static Term or(Term a, Term b) {
    return new Term(
        "(%s OR %s)".formatted(a.sql(), b.sql()), row -> Logic.or(a.value(row), b.value(row)));
  }

  private static Term coalesce(Term a, Term b) {
    return new Term(
        "COALESCE(%s, %s)".formatted(a.sql(), b.sql()),
        row -> (a.value(row) != null ? a : b).value(row));
  }

  private static Term choice(Term when, Term then, Term otherwise) {
    return new Term(
        "CASE WHEN %s THEN %s ELSE %s END".formatted(when.sql(), then.sql(), otherwise.sql()),
        row -> (when.holds(row) ? then : otherwise).value(row));
  }

  static Term scalar(Query query) {
    return new Term(
        "(" + query.sql() + ")",
        row -> {
          List<List<@Nullable Integer>> rows = query.rows(row);
          return rows.isEmpty() ? null : Iterables.getOnlyElement(rows).get(0);
        });
  }
}
