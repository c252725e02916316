package dev.sieve.differential;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Generates FROM clauses. */
final class FromClauses {
  private static final List<String> JOIN_TYPES = List.of("INNER", "LEFT", "RIGHT", "FULL");

  private final Dice dice;
  private final Queries queries;
  private final Terms terms;
  private final boolean using;
  private final List<Named> tables = new ArrayList<>();
  private int aliases;

  private record Named(
      String name, List<String> columns, Function<Row, List<List<@Nullable Integer>>> rows) {}

  FromClauses(Dice dice, List<SmallTable> stored, Queries queries, Terms terms, boolean using) {
    this.dice = dice;
    this.queries = queries;
    this.terms = terms;
    this.using = using;
    stored.forEach(
        table -> tables.add(new Named(table.name(), SmallTable.COLUMNS, outer -> table.rows())));
    if (queries.hasHostObjects() && dice.percent(25)) {
      for (SmallTable table : stored) {
        tables.add(
            new Named(
                "V." + table.name(), SmallTable.COLUMNS, outer -> HostObjects.rowsOfView(table)));
      }
    }
  }

  /** Adds a table that is chosen as often as all others together. */
  void favour(
      String name, List<String> columns, Function<Row, List<List<@Nullable Integer>>> rows) {
    tables.addAll(Collections.nCopies(tables.size(), new Named(name, columns, rows)));
  }

  From from(List<String> outer) {
    if (using && dice.percent(4)) {
      return merged(2);
    }
    From from = source(outer);
    for (int joins = 0; joins < 2 && dice.percent(12); joins++) {
      from = join(from, outer, false);
    }
    return from;
  }

  /** Returns three to five tables, joined in all ways. */
  From chain() {
    if (using && dice.percent(45)) {
      return merged(3 + dice.below(2));
    }
    From from = table();
    for (int joins = 2 + dice.below(3); joins > 0; joins--) {
      From right = dice.percent(20) ? nested() : table();
      from = linked(from, dice.pick(JOIN_TYPES), right);
    }
    return from;
  }

  private From nested() {
    From left = table();
    From joined =
        using && dice.percent(30)
            ? linked(left, dice.pick("INNER", "LEFT"), derived("LATERAL ", left.columns()))
            : linked(left, dice.pick(JOIN_TYPES), table());
    return joined.inParentheses();
  }

  From joinKeepingLeft(From left) {
    return linked(left, dice.pick("INNER", "LEFT"), table());
  }

  private From linked(From left, String type, From right) {
    Term on =
        terms.compare(
            "=", Term.column(dice.pick(left.columns())), Term.column(dice.pick(right.columns())));
    return left.join(
        type,
        right,
        dice.percent(30) ? terms.and(on, terms.link(left.columns(), right.columns())) : on);
  }

  From join(From left, List<String> outer, boolean withPredicate) {
    boolean lateral = queries.mayNest() && dice.percent(20);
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
    return left.join(lateral ? dice.pick("INNER", "LEFT") : dice.pick(JOIN_TYPES), right, on);
  }

  /** Joins by USING or NATURAL, on one column that is renamed in each table. */
  private From merged(int count) {
    String name = "u" + aliases;
    List<String> parts = new ArrayList<>();
    From from = renamed(name, parts);
    while (parts.size() < count) {
      Term key = firstOf(List.copyOf(parts));
      From right = renamed(name, parts);
      String type = dice.pick(JOIN_TYPES);
      From joined =
          from.join(type, right, terms.compare("=", key, Term.column(Iterables.getLast(parts))));
      String sql =
          dice.percent(30) ? "%s NATURAL %s JOIN %s" : "%s %s JOIN %s USING (" + name + ")";
      from =
          new From(
              sql.formatted(from.sql(), type, right.sql()), joined.columns(), joined.function());
    }
    return from.with(name, firstOf(parts));
  }

  private From renamed(String common, List<String> parts) {
    Named table =
        dice.pick(tables.stream().filter(t -> !t.name.equals(Statements.WITH_TABLE)).toList());
    String alias = alias();
    List<String> names = new ArrayList<>(table.columns.stream().map(c -> alias + c).toList());
    names.set(1 + dice.below(names.size() - 1), common);
    parts.add(alias + "." + common);
    return From.of(
        "%s AS %s (%s)".formatted(table.name, alias, String.join(", ", names)),
        alias,
        names,
        table.rows);
  }

  private static Term firstOf(List<String> columns) {
    return new Term(
        "", row -> row.get(columns).stream().filter(Objects::nonNull).findFirst().orElse(null));
  }

  private From source(List<String> outer) {
    if (queries.mayNest() && dice.percent(12)) {
      return derived("", outer);
    }
    if (queries.hasHostObjects() && dice.percent(3)) {
      return measured();
    }
    return dice.percent(6) ? values() : table();
  }

  /** A measure is computed over all the rows of its group, whichever of them a filter keeps. */
  private From measured() {
    Named table =
        dice.pick(tables.stream().filter(t -> t.columns.equals(SmallTable.COLUMNS)).toList());
    String inner = alias();
    String defined = alias();
    From rows = From.of("", defined, table.columns, table.rows);
    Term filter =
        terms.compare(dice.pick("<", ">=", "<>"), Term.column(defined + ".id"), terms.constant(0));
    Fold fold = new Fold(terms.type(), "MAX", false, Term.column(defined + ".a"));
    String alias = alias();
    // The comment tells a table that counts its scans of the measure's own.
    String sql =
        "(SELECT c AS k0, AGGREGATE(m) AS k1 FROM (SELECT id, c, MAX(a) AS MEASURE m FROM %s %s /* %1$s %2$s */) %s WHERE %s GROUP BY c) %s"
            .formatted(table.name, inner, defined, filter.sql(), alias);
    Term key = Term.column(defined + ".c");
    return From.of(
        sql,
        alias,
        List.of("k0", "k1"),
        outer ->
            rows.where(filter).rows(outer).stream()
                .map(key::value)
                .distinct()
                .<List<@Nullable Integer>>map(
                    c ->
                        Arrays.asList(
                            c,
                            fold.over(
                                rows.rows(outer).stream()
                                    .filter(row -> Objects.equals(c, key.value(row)))
                                    .toList())))
                .toList());
  }

  private From derived(String prefix, List<String> outer) {
    Query query = queries.query(outer, 2);
    String alias = alias();
    return From.of(
        "%s(%s) %s".formatted(prefix, query.sql(), alias), alias, List.of("k0", "k1"), query::rows);
  }

  private From values() {
    List<List<Term>> rows =
        Stream.generate(() -> List.of(terms.constant(20), terms.constant(0)))
            .limit(1 + dice.below(3))
            .toList();
    String alias = alias();
    String list =
        rows.stream().map(row -> "(" + Term.sql(row) + ")").collect(Collectors.joining(", "));
    return From.of(
        "(VALUES %s) %s (v, x)".formatted(list, alias),
        alias,
        List.of("v", "x"),
        outer -> rows.stream().map(row -> Term.values(row, outer)).toList());
  }

  From table() {
    return of(dice.pick(tables));
  }

  /** Returns a table whose first column is unique. */
  From keyedTable() {
    return of(
        dice.pick(tables.stream().filter(t -> t.columns.equals(SmallTable.COLUMNS)).toList()));
  }

  private From of(Named table) {
    String alias = alias();
    return From.of(table.name + " " + alias, alias, table.columns, table.rows);
  }

  private String alias() {
    return "q" + aliases++;
  }
}
