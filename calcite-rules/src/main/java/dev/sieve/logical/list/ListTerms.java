package dev.sieve.logical.list;

import com.google.common.base.Joiner;
import dev.sieve.runtime.expr.list.membership.InList;
import java.util.List;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Writes a predicate that has lists in it as the attributes of a node in a plan. */
public final class ListTerms {
  private ListTerms() {}

  /**
   * A list on its own is spelt out: its key, whether rows with a NULL key are dropped or kept, its
   * strategy and its first items. Any other predicate is written whole, with its lists in it.
   */
  public static RelWriter explain(RelWriter writer, RexNode predicate) {
    boolean keepsUnknown = predicate.isA(SqlKind.IS_NOT_FALSE);
    RexNode test = keepsUnknown ? ((RexCall) predicate).getOperands().get(0) : predicate;
    ListOperator operator = ListOperator.of(test);
    if (operator == null) {
      return writer.item("condition", predicate);
    }
    List<RexNode> key = ((RexCall) test).getOperands();
    InList list = operator.list();
    return writer
        .item("key", Joiner.on(", ").join(key))
        .item("test", list.negated() ? "NOT IN" : "IN")
        .item(
            "nulls",
            (keepsUnknown ? "keep unknown" : "drop unknown")
                + (list.items().hasNull() ? ", list has NULL" : ""))
        .item("strategy", list.strategy())
        .item("list", operator.describeItems());
  }
}
