package dev.sieve.sql.validator;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Equivalence;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.jspecify.annotations.Nullable;

/**
 * Makes the copies of a sub-query one node again.
 *
 * <p>The fault: Calcite expands {@code CASE (q) WHEN}, COALESCE and NULLIF with shallow copies of
 * {@code q}, which share their clauses. A query nested in those then refers to the wrong copy, and
 * an OFFSET is applied once more for each copy.
 */
public final class ClonedQueries {
  private final Map<List<?>, SqlNode> rewritten = new HashMap<>();

  /** Rewrites a query, unless it is a copy of one that has been rewritten. */
  public SqlNode once(SqlCall query, Supplier<SqlNode> rewrite) {
    List<?> before = parts(query);
    SqlNode result = rewritten.get(before);
    if (result == null) {
      result = rewrite.get();
      rewritten.put(before, result);
      rewritten.put(parts(query), result);
      if (result instanceof SqlCall call) {
        rewritten.put(parts(call), result);
      }
    }
    return result;
  }

  /** Replaces the copies in the CASE that a call has just been expanded to. */
  public void unify(SqlCase expanded) {
    SqlNodeList values = expanded.getThenOperands();
    for (int i = 0; i < values.size(); i++) {
      values.set(i, requireNonNull(original(values.get(i))));
    }
    expanded.setOperand(3, original(expanded.getElseOperand()));
    for (SqlNode part : Iterables.concat(expanded.getWhenOperands(), values)) {
      if (part instanceof SqlBasicCall test
          && !test.isA(SqlKind.QUERY)
          && test.operandCount() > 0) {
        test.setOperand(0, original(test.operand(0)));
      }
    }
  }

  private @Nullable SqlNode original(@Nullable SqlNode node) {
    return node instanceof SqlCall query && query.isA(SqlKind.QUERY)
        ? rewritten.getOrDefault(parts(query), query)
        : node;
  }

  private static List<?> parts(SqlCall query) {
    List<Object> parts = new ArrayList<>(List.of(query.getOperator()));
    query.getOperandList().forEach(operand -> parts.add(Equivalence.identity().wrap(operand)));
    return parts;
  }
}
