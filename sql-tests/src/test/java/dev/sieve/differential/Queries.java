package dev.sieve.differential;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generates one statement, with a limited number of nested queries. */
final class Queries {
  private final Dice dice;
  private final List<SmallTable> tables;
  private final Terms terms;
  private int nestingsLeft;
  private int aliases;

  Queries(Dice dice, List<SmallTable> tables) {
    this.dice = dice;
    this.tables = tables;
    this.terms = new Terms(dice, this);
    this.nestingsLeft = 1 + dice.below(5);
  }

  /** Returns a query with an IN or an EXISTS in one of its clauses. */
  Query statement() {
    int clause = dice.below(12);
    From from = clause < 2 ? join(table(), List.of(), true) : from(List.of());
    Scope scope = Scope.of(from.columns(), List.of());
    if (clause == 2) {
      return grouped(from, List.of(), 2, true, true);
    }
    List<Term> columns = new ArrayList<>();
    from.columns().stream().filter(c -> c.endsWith("id")).forEach(c -> columns.add(Term.column(c)));
    if (clause == 3) {
      Fold fold =
          new Fold(dice.pick("COUNT", "SUM"), false, terms.outcome(terms.aroundPredicate(scope)));
      return new Query(
          "SELECT %s FROM %s".formatted(fold.sql(), from.sql()),
          outer -> List.of(Collections.singletonList(fold.over(from.rows(outer)))));
    }
    boolean inWhere = clause >= 7;
    From filtered = inWhere ? from.where(terms.aroundPredicate(scope)) : from;
    columns.add(clause >= 4 && !inWhere ? terms.aroundPredicate(scope) : terms.number(scope));
    Query query = select(filtered, columns);
    return dice.percent(10) ? limit(query, columns.size()) : query;
  }

  boolean mayNest() {
    return nestingsLeft > 0;
  }

  Query query(List<String> outer, int width) {
    nestingsLeft--;
    if (dice.percent(8)) {
      return block(outer, width)
          .combine(
              dice.pick("UNION", "UNION", "INTERSECT", "EXCEPT"),
              dice.percent(50),
              block(outer, width));
    }
    return block(outer, width);
  }

  /** Returns a query of one column and at most one row. */
  Query scalar(List<String> outer) {
    nestingsLeft--;
    if (dice.percent(60)) {
      return grouped(where(from(outer), outer), outer, 1, false, false);
    } else if (outer.isEmpty() || dice.percent(50)) {
      return unordered(outer, 1).limit(1, dice.percent(50), dice.percent(50), dice.below(2), 1);
    }
    From table = table();
    Term key =
        terms.compare("=", Term.column(table.columns().get(0)), Term.column(dice.pick(outer)));
    return select(table.where(key), List.of(terms.number(Scope.of(table.columns(), outer))));
  }

  private Query block(List<String> outer, int width) {
    Query query = unordered(outer, width);
    return dice.percent(12) ? limit(query, width) : query;
  }

  private Query limit(Query query, int width) {
    return query.limit(width, dice.percent(50), dice.percent(50), dice.below(3) / 2, dice.below(4));
  }

  private Query unordered(List<String> outer, int width) {
    From from = where(from(outer), outer);
    if (dice.percent(22)) {
      return grouped(from, outer, width, dice.percent(55), false);
    }
    Scope scope = Scope.of(from.columns(), outer);
    List<Term> columns = new ArrayList<>();
    boolean windowed = dice.percent(8);
    if (windowed) {
      from = windowed(from, columns);
    }
    while (columns.size() < width) {
      columns.add(dice.percent(5) ? terms.outcome(terms.condition(scope)) : terms.number(scope));
    }
    Query query = select(from, columns);
    // Calcite's validator cannot order a DISTINCT window function by its alias.
    return dice.percent(8) && !windowed ? query.distinct() : query;
  }

  private Query grouped(
      From from, List<String> outer, int width, boolean keyed, boolean withPredicate) {
    List<String> keys =
        Stream.generate(() -> dice.pick(from.columns()))
            .limit(keyed ? 1 + dice.below(2) : 0)
            .distinct()
            .toList();
    List<Fold> folds = List.of(fold(from.columns(), outer), fold(from.columns(), outer));
    Grouping grouping = new Grouping(keys, keyed && dice.percent(25), folds);
    From groups = grouping.apply(from);
    // Calcite's validator lets only sub-queries name an outer column after GROUP BY.
    Scope scope = new Scope(groups.columns(), List.of(), Scope.of(keys, outer).forSubQueries());
    List<Term> columns =
        new ArrayList<>(
            List.of(Term.column(keyed ? dice.pick(groups.columns()) : folds.get(0).sql())));
    boolean inSelect = withPredicate && dice.percent(50);
    while (columns.size() < width) {
      columns.add(inSelect ? terms.aroundPredicate(scope) : terms.number(scope));
    }
    if (withPredicate && !inSelect) {
      groups = groups.keep("HAVING", terms.aroundPredicate(scope));
    } else if (dice.percent(25)) {
      groups = groups.keep("HAVING", terms.condition(scope));
    }
    return select(groups, columns);
  }

  private Fold fold(List<String> own, List<String> outer) {
    if (dice.percent(25)) {
      return new Fold("COUNT", false, null);
    }
    Term argument = Term.column(dice.pick(own));
    if (dice.percent(12)) {
      argument = terms.arithmetic(argument, terms.number(Scope.of(own, outer)));
    }
    return new Fold(dice.pick("COUNT", "SUM", "MIN", "MAX"), dice.percent(8), argument);
  }

  /** Adds a window function to the rows, and to the select list. */
  private From windowed(From from, List<Term> columns) {
    Fold fold =
        new Fold(dice.pick("COUNT", "SUM", "MAX"), false, Term.column(dice.pick(from.columns())));
    List<String> partition = dice.percent(60) ? List.of(dice.pick(from.columns())) : List.of();
    Windowing window =
        new Windowing(partition, dice.percent(30) ? dice.pick(from.columns()) : null, fold);
    columns.add(Term.column(window.sql()));
    return window.apply(from);
  }

  private static Query select(From from, List<Term> columns) {
    String list =
        IntStream.range(0, columns.size())
            .mapToObj(i -> columns.get(i).sql() + " AS k" + i)
            .collect(Collectors.joining(", "));
    return new Query(
        "SELECT %s FROM %s".formatted(list, from.sql()),
        outer -> from.rows(outer).stream().map(row -> Term.values(columns, row)).toList());
  }

  private From where(From from, List<String> outer) {
    Term link = !outer.isEmpty() && dice.percent(70) ? terms.link(from.columns(), outer) : null;
    if (dice.percent(mayNest() ? 25 : 65)) {
      return link == null ? from : from.where(link);
    }
    Term condition = terms.condition(Scope.of(from.columns(), outer));
    return from.where(link == null ? condition : terms.and(link, condition));
  }

  private From from(List<String> outer) {
    From from = source(outer);
    for (int joins = 0; joins < 2 && dice.percent(12); joins++) {
      from = join(from, outer, false);
    }
    return from;
  }

  private From join(From left, List<String> outer, boolean withPredicate) {
    boolean lateral = mayNest() && dice.percent(15);
    From right =
        lateral
            ? derived("LATERAL ", Scope.of(left.columns(), outer).forSubQueries())
            : source(outer);
    if (!withPredicate && dice.percent(20)) {
      return left.join("CROSS", right, null);
    }
    Scope scope =
        Scope.of(Stream.concat(left.columns().stream(), right.columns().stream()).toList(), outer);
    Term on = terms.link(left.columns(), right.columns());
    if (withPredicate || dice.percent(40)) {
      Term more = withPredicate ? terms.aroundPredicate(scope) : terms.condition(scope);
      on = dice.percent(75) ? terms.and(on, more) : more;
    }
    return left.join(
        lateral ? dice.pick("INNER", "LEFT") : dice.pick("INNER", "LEFT", "RIGHT", "FULL"),
        right,
        on);
  }

  private From source(List<String> outer) {
    if (mayNest() && dice.percent(12)) {
      return derived("", outer);
    }
    return dice.percent(6) ? values() : table();
  }

  private From derived(String prefix, List<String> outer) {
    Query query = query(outer, 2);
    String alias = alias();
    return From.of(
        "%s(%s) %s".formatted(prefix, query.sql(), alias), alias, List.of("k0", "k1"), query::rows);
  }

  private From values() {
    List<List<Term>> rows =
        Stream.generate(() -> List.of(Term.constant(dice.value(20)), Term.constant(dice.value(0))))
            .limit(1 + dice.below(3))
            .toList();
    String alias = alias();
    String list =
        rows.stream().map(row -> "(" + Term.sql(row) + ")").collect(Collectors.joining(", "));
    return From.of(
        "(VALUES %s) %s (v, w)".formatted(list, alias),
        alias,
        List.of("v", "w"),
        outer -> rows.stream().map(row -> Term.values(row, outer)).toList());
  }

  private From table() {
    SmallTable table = dice.pick(tables);
    String alias = alias();
    return From.of(table.name() + " " + alias, alias, SmallTable.COLUMNS, outer -> table.rows());
  }

  private String alias() {
    return "q" + aliases++;
  }
}
