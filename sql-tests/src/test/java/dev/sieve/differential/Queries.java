package dev.sieve.differential;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generates the queries of one statement, of which only so many may be nested. */
final class Queries {
  private final Dice dice;
  private final Statements.Dialect dialect;
  private final Terms terms;
  private final FromClauses sources;
  private int nestingsLeft;
  private int conditionsLeft = 14;

  Queries(Dice dice, List<SmallTable> tables, Statements.Dialect dialect) {
    this.dice = dice;
    this.dialect = dialect;
    // A third of the statements have no IN or EXISTS at all.
    this.terms = new Terms(dice, this, tables.get(0).type(), dice.percent(67));
    this.sources = new FromClauses(dice, tables, this, terms, isForSieve());
    this.nestingsLeft = 1 + dice.below(4);
  }

  Terms terms() {
    return terms;
  }

  FromClauses sources() {
    return sources;
  }

  /** Whether another condition may be made of conditions. Without a limit, a few get very long. */
  boolean mayCombine() {
    return conditionsLeft-- > 0;
  }

  boolean isForSieve() {
    return dialect != Statements.Dialect.CALCITE;
  }

  boolean hasHostObjects() {
    return dialect == Statements.Dialect.CONNECTION;
  }

  boolean mayNest() {
    return nestingsLeft > 0;
  }

  Query query(List<String> outer, int width) {
    nestingsLeft--;
    return dice.percent(8) ? setOperation(outer, width) : block(outer, width);
  }

  Query setOperation(List<String> outer, int width) {
    Query left = dice.percent(20) ? setOperation(outer, width) : block(outer, width);
    return left.combine(
        dice.pick("UNION", "UNION", "INTERSECT", "EXCEPT"),
        dice.percent(50),
        dice.percent(8) ? setOperation(outer, width) : block(outer, width));
  }

  /** Returns a query of one column and at most one row. */
  Query scalar(List<String> outer) {
    nestingsLeft--;
    if (dice.percent(60)) {
      return grouped(where(sources.from(outer), outer), outer, 1, false, false);
    } else if (outer.isEmpty() || dice.percent(50)) {
      return unordered(outer, 1).limit(1, dice.percent(50), dice.percent(50), dice.below(2), 1);
    }
    From table = sources.keyedTable();
    Term key =
        terms.compare("=", Term.column(table.columns().get(0)), Term.column(dice.pick(outer)));
    return select(table.where(key), List.of(terms.number(Scope.of(table.columns(), outer))));
  }

  private Query block(List<String> outer, int width) {
    Query query = unordered(outer, width);
    return dice.percent(12) ? limit(query, width) : query;
  }

  Query limit(Query query, int width) {
    return query.limit(width, dice.percent(50), dice.percent(50), dice.below(3) / 2, dice.below(4));
  }

  private Query unordered(List<String> outer, int width) {
    From from = where(sources.from(outer), outer);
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

  Query grouped(From from, List<String> outer, int width, boolean keyed, boolean withPredicate) {
    List<String> keys =
        Stream.generate(() -> dice.pick(from.columns()))
            .limit(keyed ? 1 + dice.below(2) : 0)
            .collect(
                Collectors.toMap(Queries::sameColumn, key -> key, (a, b) -> a, LinkedHashMap::new))
            .values()
            .stream()
            .toList();
    List<Fold> folds = List.of(fold(from.columns(), outer), fold(from.columns(), outer));
    Grouping grouping = Grouping.of(dice, keys, folds);
    From groups = grouping.apply(from);
    // Calcite's validator lets only sub-queries name an outer column after GROUP BY.
    Scope scope =
        new Scope(
            groups.columns(),
            isForSieve() ? outer : List.of(),
            Scope.of(Stream.concat(keys.stream(), lent(folds, from)).toList(), outer)
                .forSubQueries());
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

  /**
   * The aggregates that sub-queries may name. One without a column of this query would be theirs.
   */
  private Stream<String> lent(List<Fold> folds, From from) {
    return folds.stream()
        .filter(
            fold ->
                isForSieve()
                    && fold.argument() != null
                    && from.columns().contains(fold.argument().sql())
                    && dice.percent(30))
        .map(Fold::sql);
  }

  private Fold fold(List<String> own, List<String> outer) {
    if (dice.percent(25)) {
      return new Fold(terms.type(), "COUNT", false, null);
    }
    Term argument = Term.column(dice.pick(own));
    if (dice.percent(12)) {
      argument = terms.arithmetic(argument, terms.number(Scope.of(own, outer)));
    }
    return new Fold(
        terms.type(), dice.pick("COUNT", "SUM", "MIN", "MAX"), dice.percent(8), argument);
  }

  /** Adds a window function to the rows, and to the select list. */
  private From windowed(From from, List<Term> columns) {
    Fold fold =
        new Fold(
            terms.type(),
            dice.pick("COUNT", "SUM", "MAX"),
            dice.percent(10),
            Term.column(dice.pick(from.columns())));
    Windowing window = Windowing.of(dice, from.columns(), fold, dialect);
    columns.add(Term.column(window.sql()));
    return window.apply(from);
  }

  static Query select(From from, List<Term> columns) {
    String list =
        IntStream.range(0, columns.size())
            .mapToObj(i -> columns.get(i).sql() + " AS k" + i)
            .collect(Collectors.joining(", "));
    return new Query(
        "SELECT %s FROM %s".formatted(list, from.sql()),
        outer -> from.rows(outer).stream().map(row -> Term.values(columns, row)).toList());
  }

  From where(From from, List<String> outer) {
    Term link = !outer.isEmpty() && dice.percent(70) ? terms.link(from.columns(), outer) : null;
    if (dice.percent(mayNest() ? 25 : 65)) {
      return link == null ? from : from.where(link);
    }
    Term condition = terms.condition(Scope.of(from.columns(), outer));
    return from.where(link == null ? condition : terms.and(link, condition));
  }

  /** A merged column may be one of its parts by another name, so only one of them can be a key. */
  private static String sameColumn(String column) {
    return column.replaceFirst("^q\\d+\\.(?=u)", "");
  }
}
