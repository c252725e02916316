package dev.sieve.sql.validator;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import dev.sieve.runtime.SieveException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a statement that is short to write and would never finish planning.
 *
 * <p>Calcite makes a grouping set of each combination of a CUBE. It converts a WITH table again for
 * each use, and likewise an operand of COALESCE, NULLIF, BETWEEN or a simple CASE.
 */
public final class StatementSize {
  /** As many as a CUBE of 12 columns has, which is also PostgreSQL's limit. */
  private static final int MAX_GROUPING_SETS = 4_096;

  /** The most queries that the uses of WITH tables and repeated operands may add. */
  private static final int MAX_ADDED_QUERIES = 2_000;

  /** The most calls and names that they may add. */
  private static final int MAX_ADDED_TERMS = 100_000;

  private record Size(long queries, long terms) {}

  private record WithTable(SqlWithItem item, Size size) {}

  private final SqlNameMatcher names;
  private final Deque<WithTable> tables = new ArrayDeque<>();
  private final Set<SqlWithItem> used = Sets.newIdentityHashSet();
  private final Set<SqlWithItem> reused = Sets.newIdentityHashSet();

  /** The size so far, with everything written out. */
  private long queries;

  private long terms;
  private long addedQueries;
  private long addedTerms;

  public StatementSize(SqlNameMatcher names) {
    this.names = names;
  }

  /** Whether the statement names a WITH table more than once. */
  public boolean isReused(SqlNode table) {
    return reused.contains(table);
  }

  /** Measures a statement as it was parsed, and throws if it is past a limit. */
  public void check(@Nullable SqlNode root) {
    SqlNode node = root;
    // A chain of operators is as deep as it is long, so the left operand takes no stack.
    while (node instanceof SqlBasicCall call && call.getOperator() instanceof SqlBinaryOperator) {
      terms++;
      Util.skip(call.getOperandList()).forEach(this::check);
      node = call.operand(0);
    }
    if (node instanceof SqlIdentifier) {
      terms++;
    } else if (node instanceof SqlNodeList list) {
      list.forEach(this::check);
    } else if (node instanceof SqlWith with) {
      checkWith(with);
    } else if (node instanceof SqlCase choice) {
      checkCase(choice);
    } else if (node instanceof SqlSelect select) {
      queries++;
      checkGroups(select.getGroup());
      useTables(select.getFrom());
      select.getOperandList().forEach(this::check);
    } else if (node instanceof SqlCall call) {
      checkCall(NestedCoalesce.flatten(call));
    }
  }

  private void checkCall(SqlCall call) {
    terms += call.getKind() == SqlKind.ROW ? 0 : 1;
    if (call.getKind() == SqlKind.EXPLICIT_TABLE) {
      useTables(call.operand(0));
    }
    String name = call.getOperator().getName();
    List<SqlNode> operands = call.getOperandList();
    boolean repeats = call.getKind() == SqlKind.BETWEEN || Ascii.equalsIgnoreCase(name, "NULLIF");
    int twice = NestedCoalesce.isCoalesce(call) ? operands.size() - 1 : repeats ? 1 : 0;
    for (int i = 0; i < operands.size(); i++) {
      if (i < twice) {
        repeat(measure(operands.get(i)));
      } else {
        check(operands.get(i));
      }
    }
  }

  /** The parser has put the value of a simple CASE into each of its tests. */
  private void checkCase(SqlCase choice) {
    IdentityHashMap<SqlNode, Size> values = new IdentityHashMap<>();
    for (SqlNode when : choice.getWhenOperands()) {
      if (when instanceof SqlCall test && test.getOperator() instanceof SqlBinaryOperator) {
        Size value = values.get(test.operand(0));
        if (value == null) {
          values.put(test.operand(0), measure(test.operand(0)));
        } else {
          repeat(value);
        }
        Util.skip(test.getOperandList()).forEach(this::check);
      } else {
        check(when);
      }
    }
    check(choice.getThenOperands());
    check(choice.getElseOperand());
  }

  private void checkWith(SqlWith with) {
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      Size size = measure(item.query);
      queries -= size.queries;
      terms -= size.terms;
      tables.push(new WithTable(item, size));
    }
    check(with.body);
    with.withList.forEach(item -> tables.pop());
  }

  /** Counts the WITH tables of a FROM clause. */
  private void useTables(@Nullable SqlNode from) {
    if (from == null || tables.isEmpty()) {
      return;
    }
    if (from instanceof SqlJoin join) {
      useTables(join.getLeft());
      useTables(join.getRight());
    } else if (from instanceof SqlCall call
        && !call.isA(SqlKind.QUERY)
        && call.operandCount() > 0) {
      useTables(call.operand(0));
    } else if (from instanceof SqlIdentifier name && name.isSimple()) {
      tables.stream()
          .filter(table -> names.matches(table.item.name.getSimple(), name.getSimple()))
          .findFirst()
          .ifPresent(this::use);
    }
  }

  private void use(WithTable table) {
    if (used.add(table.item)) {
      queries += table.size.queries;
      terms += table.size.terms;
    } else {
      reused.add(table.item);
      repeat(table.size);
    }
  }

  private Size measure(@Nullable SqlNode node) {
    Size before = new Size(queries, terms);
    check(node);
    return new Size(queries - before.queries, terms - before.terms);
  }

  private void repeat(Size size) {
    queries += size.queries;
    terms += size.terms;
    addedQueries += size.queries;
    addedTerms += size.terms;
    if (addedQueries > MAX_ADDED_QUERIES || addedTerms > MAX_ADDED_TERMS) {
      throw refusal(
          "The statement is too large once each WITH table, and each operand of COALESCE, NULLIF,"
              + " BETWEEN and CASE, is written out for each of its uses: the limit is %,d more"
              + " queries and %,d more terms. Store an intermediate result in a table",
          MAX_ADDED_QUERIES, MAX_ADDED_TERMS);
    }
  }

  private static void checkGroups(@Nullable SqlNodeList groups) {
    if (groups != null && product(groups) > MAX_GROUPING_SETS) {
      throw refusal(
          "GROUP BY has too many grouping sets: the limit is %,d, as in a CUBE of 12 columns."
              + " List the ones that you need in GROUPING SETS",
          MAX_GROUPING_SETS);
    }
  }

  private static double product(List<SqlNode> items) {
    return items.stream().mapToDouble(StatementSize::sets).reduce(1, (a, b) -> a * b);
  }

  private static double sets(SqlNode item) {
    List<SqlNode> parts = item instanceof SqlCall call ? call.getOperandList() : List.of();
    return switch (item.getKind()) {
      case CUBE -> Math.pow(2, parts.size());
      case ROLLUP -> parts.size() + 1;
      case GROUPING_SETS -> parts.stream().mapToDouble(StatementSize::sets).sum();
      case GROUP_BY_DISTINCT -> product(parts);
      default -> 1;
    };
  }

  @com.google.errorprone.annotations.FormatMethod
  private static SieveException refusal(String message, Object... limits) {
    return new SieveException(
        SieveException.Reason.BAD_INPUT, String.format(Locale.ROOT, message, limits));
  }
}
