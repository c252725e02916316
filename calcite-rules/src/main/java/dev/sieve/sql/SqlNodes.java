package dev.sieve.sql;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Searches a parse tree without recursion, since a long chain of operators makes a deep one. */
final class SqlNodes {
  private SqlNodes() {}

  /** Returns the nodes, going only beneath those that {@code enter} accepts. */
  static Stream<SqlNode> all(SqlNode root, Predicate<SqlNode> enter) {
    Traverser<SqlNode> traverser =
        Traverser.forTree(node -> enter.test(node) ? children(node) : List.of());
    return Streams.stream(traverser.depthFirstPreOrder(root));
  }

  private static Iterable<SqlNode> children(SqlNode node) {
    if (node instanceof SqlCall call) {
      return Iterables.filter(call.getOperandList(), SqlNode.class);
    }
    return node instanceof SqlNodeList list ? Iterables.filter(list, SqlNode.class) : List.of();
  }
}
