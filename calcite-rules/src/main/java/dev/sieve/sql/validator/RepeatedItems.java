package dev.sieve.sql.validator;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Writes a ROLLUP or a CUBE out as GROUPING SETS, if it may name a key twice.
 *
 * <p>The fault: Calcite drops the sets that then repeat, and their rows.
 *
 * <pre>
 * ROLLUP (a, b, a)     becomes     GROUPING SETS ((a, b, a), (a, b), (a), ())
 * </pre>
 */
public final class RepeatedItems {
  private RepeatedItems() {}

  /** Rewrites a node as it was parsed. */
  public static SqlNode expand(SqlNode node) {
    if (!(node instanceof SqlCall call)
        || !(call.getKind() == SqlKind.ROLLUP || call.getKind() == SqlKind.CUBE)
        || !mayRepeat(keys(call.getOperandList()))) {
      return node;
    }
    List<SqlNode> items = call.getOperandList();
    Iterable<ImmutableBitSet> chosen =
        call.getKind() == SqlKind.CUBE
            ? ImmutableBitSet.range(items.size()).powerSet()
            : IntStream.rangeClosed(0, items.size()).mapToObj(ImmutableBitSet::range).toList();
    SqlParserPos pos = call.getParserPosition();
    List<SqlNode> sets = new ArrayList<>();
    for (ImmutableBitSet set : chosen) {
      List<SqlNode> keys = keys(Util.select(items, set.asList()));
      sets.add(
          keys.isEmpty()
              ? new SqlNodeList(pos)
              : ParseTrees.copy(SqlStdOperatorTable.ROW.createCall(pos, keys), new HashMap<>()));
    }
    return SqlStdOperatorTable.GROUPING_SETS.createCall(pos, Lists.reverse(sets));
  }

  private static List<SqlNode> keys(List<SqlNode> items) {
    List<SqlNode> keys = new ArrayList<>();
    for (SqlNode item : items) {
      if (item.getKind() == SqlKind.ROW) {
        keys.addAll(keys(((SqlCall) item).getOperandList()));
      } else {
        keys.add(item);
      }
    }
    return keys;
  }

  /** Names have not been resolved, so this errs toward a repeat, which changes no answer. */
  private static boolean mayRepeat(List<SqlNode> keys) {
    return keys.stream().map(RepeatedItems::outline).distinct().count() < keys.size();
  }

  private static List<String> outline(SqlNode key) {
    List<String> parts = new ArrayList<>();
    for (SqlNode node : ParseTrees.nodes(key, part -> true)) {
      String part =
          node instanceof SqlIdentifier name
              ? Util.last(name.names)
              : node instanceof SqlCall call ? call.getOperator().getName() : node.toString();
      parts.add(part.toUpperCase(Locale.ROOT));
    }
    return parts;
  }
}
