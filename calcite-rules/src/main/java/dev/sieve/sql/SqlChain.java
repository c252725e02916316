package dev.sieve.sql;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.sieve.logical.list.KeyedItems;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Pair;
import org.jspecify.annotations.Nullable;

/**
 * The terms of an OR or an AND, as the parser leaves them: in a tree as deep as they are many.
 *
 * <p>Calcite takes time that is quadratic, and stack that is linear, in their number. So the terms
 * of {@code x = 1 OR x = 2 OR ...} become a list, those of {@code x <> 1 AND ...} its negation, and
 * the rest a shallow tree.
 */
final class SqlChain {
  /** Calcite has no trouble with a tree of this depth. */
  private static final int MAX_DEPTH = 100;

  /** A term: the columns of a key, and the items that it is compared with. */
  private record Term(List<SqlIdentifier> key, List<SqlNode> items) {
    List<List<String>> names() {
      return key.stream().<List<String>>map(column -> column.names).toList();
    }
  }

  private final SqlCall chain;
  private final boolean negated;

  SqlChain(SqlCall chain) {
    this.chain = chain;
    this.negated = chain.getKind() == SqlKind.AND;
  }

  /** Returns null if the chain is best left as it is, and otherwise its new terms. */
  @Nullable List<SqlNode> mergedTerms() {
    List<SqlNode> nodes = flatten(chain);
    if (nodes.size() < KeyedItems.SHORT) {
      return null;
    }
    List<@Nullable Term> terms = new ArrayList<>();
    ListMultimap<List<List<String>>, SqlNode> items = ArrayListMultimap.create();
    for (SqlNode node : nodes) {
      Term term = parse(node);
      terms.add(term);
      if (term != null) {
        items.putAll(term.names(), term.items());
      }
    }
    List<SqlNode> merged = new ArrayList<>();
    Set<List<List<String>>> done = new HashSet<>();
    for (int i = 0; i < nodes.size(); i++) {
      Term term = terms.get(i);
      if (term == null || items.get(term.names()).size() < KeyedItems.SHORT) {
        merged.add(nodes.get(i));
      } else if (done.add(term.names())) {
        SqlOperator in = negated ? SqlStdOperatorTable.NOT_IN : SqlStdOperatorTable.IN;
        SqlParserPos pos = nodes.get(i).getParserPosition();
        merged.add(
            ListSyntax.list(
                in, SqlListOperator.Form.CHAIN, row(term.key()), items.get(term.names()), pos));
      }
    }
    return merged.size() < nodes.size() || nodes.size() > MAX_DEPTH ? merged : null;
  }

  /** A tree of the least depth over the terms, in their order. */
  static SqlNode balance(SqlOperator operator, List<SqlNode> terms) {
    if (terms.size() == 1) {
      return terms.get(0);
    }
    SqlNode left = balance(operator, terms.subList(0, terms.size() / 2));
    SqlNode right = balance(operator, terms.subList(terms.size() / 2, terms.size()));
    return operator.createCall(
        left.getParserPosition().plus(right.getParserPosition()), left, right);
  }

  /** The chain that a list of {@link SqlListOperator.Form#CHAIN} stands for. */
  static SqlCall of(SqlNode key, List<SqlNode> items, boolean negated) {
    SqlOperator test = negated ? SqlStdOperatorTable.NOT_EQUALS : SqlStdOperatorTable.EQUALS;
    List<SqlNode> terms = new ArrayList<>();
    for (SqlNode item : items) {
      List<SqlNode> fields = new ArrayList<>();
      Pair.forEach(
          SqlListOperator.fields(key),
          SqlListOperator.fields(item),
          (column, value) ->
              fields.add(test.createCall(value.getParserPosition(), SqlNode.clone(column), value)));
      terms.add(balance(negated ? SqlStdOperatorTable.OR : SqlStdOperatorTable.AND, fields));
    }
    return (SqlCall) balance(negated ? SqlStdOperatorTable.AND : SqlStdOperatorTable.OR, terms);
  }

  private static List<SqlNode> flatten(SqlCall chain) {
    List<SqlNode> terms = new ArrayList<>();
    Deque<SqlNode> rest = new ArrayDeque<>(List.of(chain));
    while (!rest.isEmpty()) {
      SqlNode node = rest.pop();
      if (node.getKind() == chain.getKind()) {
        Lists.reverse(((SqlCall) node).getOperandList()).forEach(rest::push);
      } else {
        terms.add(node);
      }
    }
    return terms;
  }

  private @Nullable Term parse(SqlNode node) {
    if (node.getKind() == (negated ? SqlKind.NOT_IN : SqlKind.IN)) {
      return ((SqlCall) node).operand(0) instanceof SqlIdentifier column
              && ((SqlCall) node).operand(1) instanceof SqlNodeList items
              && items.stream().allMatch(SqlChain::isValue)
          ? new Term(List.of(column), items)
          : null;
    }
    boolean row = node.getKind() == (negated ? SqlKind.OR : SqlKind.AND);
    List<SqlIdentifier> key = new ArrayList<>();
    List<SqlNode> values = new ArrayList<>();
    for (SqlNode field : row ? flatten((SqlCall) node) : List.of(node)) {
      if (field.getKind() != (negated ? SqlKind.NOT_EQUALS : SqlKind.EQUALS)) {
        return null;
      }
      List<SqlNode> sides = ((SqlCall) field).getOperandList();
      int valueSide = isValue(sides.get(1)) ? 1 : 0;
      if (!isValue(sides.get(valueSide))
          || !(sides.get(1 - valueSide) instanceof SqlIdentifier column)) {
        return null;
      }
      key.add(column);
      values.add(sides.get(valueSide));
    }
    return new Term(key, List.of(row(values)));
  }

  private static boolean isValue(SqlNode node) {
    return node instanceof SqlLiteral || node instanceof SqlDynamicParam;
  }

  private static SqlNode row(List<? extends SqlNode> fields) {
    return fields.size() == 1
        ? fields.get(0)
        : SqlStdOperatorTable.ROW.createCall(SqlParserPos.sum(fields), fields);
  }
}
