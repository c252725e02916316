package dev.sieve.differential;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Generates one whole statement. */
final class Statements {
  static final String WITH_TABLE = "w";
  private static final int ROUNDS = 2;

  /** Whose validator and converter the statement is for. Calcite's get less. */
  enum Dialect {
    /** Sieve's, on a connection that has the {@link HostObjects}. */
    CONNECTION,
    SIEVE,
    CALCITE
  }

  private final Dice dice;

  private final Queries queries;
  private final Terms terms;
  private final FromClauses sources;

  Statements(Dice dice, List<SmallTable> tables, Dialect dialect) {
    this.dice = dice;

    this.queries = new Queries(dice, tables, dialect);
    this.terms = queries.terms();
    this.sources = queries.sources();
  }

  Query statement() {
    if (!dice.percent(14)) {
      return body();
    }
    boolean recursive = queries.isForSieve() && dice.percent(60);
    Query item = recursive ? recursion() : queries.query(List.of(), 2);
    List<List<@Nullable Integer>> rows = item.rows(Row.EMPTY);
    sources.favour(WITH_TABLE, List.of("k0", "k1"), outer -> rows);
    Query body = body();
    return new Query(
        "WITH %s%s AS (%s) %s"
            .formatted(recursive ? "RECURSIVE " : "", WITH_TABLE, item.sql(), body.sql()),
        body.function());
  }

  private Query body() {
    return switch (dice.below(16)) {
      case 0, 1 -> rows(sources.join(sources.table(), List.of(), true), 0);
      case 2, 3 -> rows(sources.chain(), 40);
      case 4 -> queries.setOperation(List.of(), 1 + dice.below(2));
      case 5 -> queries.grouped(sources.from(List.of()), List.of(), 2, true, true);
      case 6 ->
          queries.grouped(
              queries.where(sources.from(List.of()), List.of()), List.of(), 3, true, false);
      case 7 ->
          queries.isForSieve() && dice.percent(30)
              ? totalInSubQuery(sources.from(List.of()))
              : total(sources.from(List.of()));
      default -> rows(sources.from(List.of()), 100);
    };
  }

  private Query total(From from) {
    Scope scope = Scope.of(from.columns(), List.of());
    Fold fold =
        new Fold(
            terms.type(),
            dice.pick("COUNT", "SUM"),
            false,
            terms.outcome(terms.aroundPredicate(scope)));
    return new Query(
        "SELECT %s FROM %s".formatted(fold.sql(), from.sql()),
        outer -> List.of(Collections.singletonList(fold.over(from.rows(outer)))));
  }

  /** A query that has one row only because its sub-query holds an aggregate of its columns. */
  private Query totalInSubQuery(From from) {
    Fold fold =
        new Fold(
            terms.type(),
            dice.pick("COUNT", "SUM", "MAX"),
            false,
            Term.column(dice.pick(from.columns())));
    From inner = sources.table();
    Term link = terms.link(inner.columns(), List.of(fold.sql()));
    Query query = queries.grouped(inner.where(link), List.of(fold.sql()), 1, false, false);
    return Queries.select(
        Grouping.of(dice, List.of(), List.of(fold)).apply(from), List.of(Terms.scalar(query)));
  }

  /** Selects what tells the rows apart, and by some chance has a sub-query in a clause. */
  private Query rows(From from, int subQueryPercent) {
    Scope scope = Scope.of(from.columns(), List.of());
    List<Term> columns = new ArrayList<>();
    from.columns().stream()
        .filter(c -> c.endsWith("id") || !c.contains("."))
        .forEach(c -> columns.add(Term.column(c)));
    boolean subQuery = dice.percent(subQueryPercent);
    boolean inWhere = dice.percent(60);
    From filtered =
        subQuery && inWhere
            ? from.where(terms.aroundPredicate(scope))
            : dice.percent(30) ? from.where(terms.condition(scope)) : from;
    columns.add(subQuery && !inWhere ? terms.aroundPredicate(scope) : terms.number(scope));
    Query query = Queries.select(filtered, columns);
    if (dice.percent(30)) {
      return query.ordered(columns.size(), dice);
    }
    return dice.percent(10) ? queries.limit(query, columns.size()) : query;
  }

  /** Returns a recursive union of two values and the number of their round. */
  private Query recursion() {
    From start = sources.table();
    Query seed = Queries.select(start, typed(Scope.of(start.columns(), List.of())));
    List<List<@Nullable Integer>> work = new ArrayList<>();
    From previous = From.of(WITH_TABLE + " r", "r", List.of("k0", "k1"), outer -> work);
    From from = dice.percent(35) ? sources.joinKeepingLeft(previous) : previous;
    Scope scope = Scope.of(from.columns(), List.of());
    Term ends = new Term("r.n < " + ROUNDS, row -> Logic.TRUE);
    Query step =
        Queries.select(from.where(terms.and(ends, terms.aroundPredicate(scope))), typed(scope));
    boolean all = dice.percent(50);
    List<List<@Nullable Integer>> rows = new ArrayList<>();
    for (int round = 0; round <= ROUNDS; round++) {
      List<List<@Nullable Integer>> made = (round == 0 ? seed : step).rows(Row.EMPTY);
      work.clear();
      work.addAll(all ? made : made.stream().distinct().toList());
      rows.addAll(work);
    }
    return new Query(
        "%s UNION%s %s"
            .formatted(withRound(seed, "0"), all ? " ALL" : "", withRound(step, "r.n + 1")),
        outer -> rows);
  }

  private List<Term> typed(Scope scope) {
    return Stream.generate(() -> terms.number(scope))
        .limit(2)
        .map(
            term ->
                new Term(
                    "CAST(%s AS %s)".formatted(term.sql(), terms.type().sql()), term.function()))
        .toList();
  }

  private static String withRound(Query query, String round) {
    return "SELECT " + round + " AS n," + query.sql().substring("SELECT".length());
  }
}
