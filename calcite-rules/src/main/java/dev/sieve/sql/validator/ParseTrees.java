package dev.sieve.sql.validator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/** Searches a parse tree without recursion, since a long chain of operators makes a deep one. */
public final class ParseTrees {
  private ParseTrees() {}

  /** Returns the nodes, going only beneath those that {@code enter} accepts. */
  public static Iterable<SqlNode> nodes(SqlNode root, Predicate<SqlNode> enter) {
    return Traverser.<SqlNode>forTree(node -> enter.test(node) ? children(node) : List.of())
        .depthFirstPreOrder(root);
  }

  /** The names by which a FROM clause knows its tables. */
  public static List<String> aliases(SqlNode from) {
    return FluentIterable.from(nodes(from, SqlJoin.class::isInstance))
        .filter(SqlJoin.class)
        .transformAndConcat(join -> List.of(join.getLeft(), join.getRight()))
        .append(from)
        .filter(table -> !(table instanceof SqlJoin))
        .transform(table -> SqlValidatorUtil.alias(table, 0))
        .toList();
  }

  /**
   * Copies all that validation changes.
   *
   * @param originals gets the original of each call in the copy
   */
  public static SqlNode copy(SqlNode root, Map<SqlNode, SqlNode> originals) {
    return requireNonNull(
        root.accept(
            new SqlShuttle() {
              @Override
              public SqlNode visit(SqlIdentifier name) {
                return name.clone(name.getParserPosition());
              }

              @Override
              public SqlNode visit(SqlNodeList list) {
                SqlNodeList copy = new SqlNodeList(list.getParserPosition());
                list.forEach(item -> copy.add(item == null ? null : item.accept(this)));
                return copy;
              }

              @Override
              public SqlNode visit(SqlCall call) {
                CallCopyingArgHandler operands = new CallCopyingArgHandler(call, true);
                call.getOperator().acceptCall(this, call, false, operands);
                SqlNode copy = operands.result();
                originals.put(copy, call);
                return copy;
              }
            }));
  }

  /** Returns {@code CASE WHEN condition THEN value END}. */
  public static SqlNode onlyIf(SqlNode condition, SqlNode value) {
    return SqlCase.createSwitched(
        value.getParserPosition(), null, SqlNodeList.of(condition), SqlNodeList.of(value), null);
  }

  private static Iterable<SqlNode> children(SqlNode node) {
    if (node instanceof SqlCall call) {
      return Iterables.filter(call.getOperandList(), SqlNode.class);
    }
    return node instanceof SqlNodeList list ? Iterables.filter(list, SqlNode.class) : List.of();
  }
}
