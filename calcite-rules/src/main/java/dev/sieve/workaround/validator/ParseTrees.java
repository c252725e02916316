package dev.sieve.workaround.validator;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Searches a parse tree without recursion, since a long chain of operators makes a deep one. */
final class ParseTrees {
  private ParseTrees() {}

  /** Returns the nodes, going only beneath those that {@code enter} accepts. */
  static Iterable<SqlNode> nodes(SqlNode root, Predicate<SqlNode> enter) {
    return Traverser.<SqlNode>forTree(node -> enter.test(node) ? children(node) : List.of())
        .depthFirstPreOrder(root);
  }

  private static Iterable<SqlNode> children(SqlNode node) {
    if (node instanceof SqlCall call) {
      return Iterables.filter(call.getOperandList(), SqlNode.class);
    }
    return node instanceof SqlNodeList list ? Iterables.filter(list, SqlNode.class) : List.of();
  }
}
