package dev.sieve.sweep;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sieve.embedding.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibrary;
import org.apache.calcite.sql.fun.SqlLibraryOperatorTableFactory;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds calls that stock Calcite can run. It writes an operator as its syntax says, and picks the
 * arguments by its signature, its name or at random, so a new operator needs no code here.
 */
record CallGenerator(Connection stock) {
  private static final int CANDIDATES = 300;
  private static final int RUNS = 12;
  private static final Pattern OPERAND = Pattern.compile("<(\\w+)[^>]*>");

  /** The operators that have a grammar of their own, by name. */
  private static final ListMultimap<String, String> GRAMMAR =
      forms(
          "CAST: CAST(@ AS VARCHAR(2)); CAST(@ AS INTEGER); CAST(@ AS DECIMAL(9, 1)); CAST(@ AS DATE); CAST(@ AS DOUBLE)",
          "SAFE_CAST: SAFE_CAST(@ AS VARCHAR(2)); SAFE_CAST(@ AS INTEGER); SAFE_CAST(@ AS DATE)",
          "TRY_CAST: TRY_CAST(@ AS TINYINT)",
          "CASE: CASE WHEN @ THEN @ ELSE @ END; CASE @ WHEN @ THEN @ END",
          "EXTRACT: EXTRACT(@ FROM @)",
          "FLOOR: FLOOR(@); FLOOR(@ TO @)",
          "CEIL: CEIL(@); CEIL(@ TO @)",
          "TRIM: TRIM(@); TRIM(LEADING @ FROM @)",
          "POSITION: POSITION(@ IN @); POSITION(@ IN @ FROM @)",
          "OVERLAY: OVERLAY(@ PLACING @ FROM 2); OVERLAY(@ PLACING @ FROM 1 FOR 2)",
          "MEMBER OF: @ MEMBER OF MULTISET[@, 2]",
          "OFFSET: @[OFFSET(0)]",
          "ORDINAL: @[ORDINAL(1)]",
          "SAFE_OFFSET: @[SAFE_OFFSET(@)]",
          "SAFE_ORDINAL: @[SAFE_ORDINAL(@)]",
          "TYPEOF: TYPEOF(CAST(@ AS VARIANT))",
          "BETWEEN ASYMMETRIC: @ BETWEEN @ AND @",
          "BETWEEN SYMMETRIC: @ BETWEEN SYMMETRIC @ AND @",
          "NOT BETWEEN ASYMMETRIC: @ NOT BETWEEN @ AND @",
          "NOT BETWEEN SYMMETRIC: @ NOT BETWEEN SYMMETRIC @ AND @",
          "IN: @ IN (@, @)",
          "NOT IN: @ NOT IN (@, @)",
          "ITEM: @[@]",
          "ARRAY: ARRAY[@, @]",
          "MULTISET: MULTISET[@, @]",
          "MAP: MAP[@, @]",
          "JSON_QUERY: JSON_QUERY(@, '$.a')",
          "JSON_OBJECT: JSON_OBJECT('k': @)",
          "JSON_OBJECTAGG: JSON_OBJECTAGG(@: @)");

  /** The operators of the standard table and of all libraries. */
  static List<SqlOperator> operators() {
    return SqlLibraryOperatorTableFactory.INSTANCE
        .getOperatorTable(SqlLibrary.expand(List.of(SqlLibrary.STANDARD, SqlLibrary.ALL)))
        .getOperatorList()
        .stream()
        .filter(operator -> !(operator instanceof SqlUserDefinedFunction))
        .distinct()
        .sorted(Comparator.comparing(o -> o.getName() + " " + o.getSyntax() + " " + o.getKind()))
        .toList();
  }

  /**
   * Returns null if it finds none: the operator is a clause, has no code, or needs rare operands.
   */
  @Nullable SweptCall find(SqlOperator operator, long seed) {
    Random random =
        new Random(new SplittableRandom(seed + operator.getName().hashCode()).nextLong());
    List<List<String>> signatures = signatures(operator);
    Set<String> tried = new HashSet<>();
    for (int i = 0, runs = 0; i < CANDIDATES && runs < RUNS; i++) {
      SweptCall call = candidate(operator, i % 3 == 0 ? signatures : List.of(), random);
      String sql = call.statements().get(0);
      if (!tried.add(sql)) {
        continue;
      }
      try {
        Jdbc.rows(stock, sql);
        return call;
      } catch (SQLException | RuntimeException | AssertionError | LinkageError e) {
        boolean invalid =
            Throwables.getCausalChain(e).stream()
                .anyMatch(
                    c -> c instanceof SqlParseException || c instanceof CalciteContextException);
        runs += invalid ? 0 : 1;
      }
    }
    return null;
  }

  private static SweptCall candidate(
      SqlOperator operator, List<List<String>> signatures, Random random) {
    List<String> signature = signatures.isEmpty() ? null : pick(signatures, random);
    String form =
        form(operator, signature == null ? arity(operator, random) : signature.size(), random);
    int count = CharMatcher.is('@').countIn(form);
    List<SweptArgument> arguments = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      List<SweptArgument> fitting = List.of();
      if (signature != null && signature.size() == count) {
        String word = signature.get(i);
        fitting = SweptArgument.ALL.stream().filter(a -> a.fits().matcher(word).find()).toList();
      }
      if (fitting.isEmpty() && random.nextInt(i == 0 ? 4 : 2) > 0) {
        fitting =
            SweptArgument.ALL.stream()
                .filter(a -> a.fits().matcher(operator.getName()).find())
                .toList();
      }
      if (fitting.isEmpty() && i > 0 && random.nextBoolean()) {
        String like = pick(arguments, random).fits().pattern();
        fitting = SweptArgument.ALL.stream().filter(a -> a.fits().pattern().equals(like)).toList();
      }
      arguments.add(
          pick(fitting.isEmpty() ? SweptArgument.ALL : fitting, random)
              .withNulls(random.nextBoolean()));
    }
    return new SweptCall(operator, form, arguments);
  }

  private static String form(SqlOperator operator, int arity, Random random) {
    String name = operator.getName();
    if (GRAMMAR.containsKey(name)) {
      return pick(GRAMMAR.get(name), random);
    }
    String function = name + "(" + String.join(", ", Collections.nCopies(arity, "@")) + ")";
    return switch (operator.getSyntax()) {
      case BINARY -> "@ " + name + " @";
      case PREFIX -> name + " @";
      case POSTFIX -> "@ " + name;
      case FUNCTION_ID, FUNCTION_ID_CONSTANT -> name;
      case SPECIAL -> random.nextBoolean() ? function : "@ " + name + " @";
      default -> function;
    };
  }

  private static int arity(SqlOperator operator, Random random) {
    SqlOperandTypeChecker checker = operator.getOperandTypeChecker();
    List<Integer> counts =
        IntStream.rangeClosed(0, 6)
            .filter(n -> checker == null ? n < 4 : checker.getOperandCountRange().isValidCount(n))
            .limit(4)
            .boxed()
            .toList();
    return counts.isEmpty() ? 1 : pick(counts, random);
  }

  private static List<List<String>> signatures(SqlOperator operator) {
    try {
      return operator
          .getAllowedSignatures()
          .lines()
          .map(line -> OPERAND.matcher(line).results().map(found -> found.group(1)).toList())
          .filter(words -> !words.isEmpty())
          .toList();
    } catch (RuntimeException | AssertionError none) {
      return List.of();
    }
  }

  private static <T> T pick(List<T> options, Random random) {
    return options.get(random.nextInt(options.size()));
  }

  private static ListMultimap<String, String> forms(String... lines) {
    ListMultimap<String, String> forms = ArrayListMultimap.create();
    for (String line : lines) {
      List<String> parts = Splitter.on(": ").limit(2).splitToList(line);
      forms.putAll(parts.get(0), Splitter.on("; ").split(parts.get(1)));
    }
    return forms;
  }
}
