package dev.sieve.optimizer.pushdown;

import dev.sieve.logical.Scalars;
import dev.sieve.scalar.ColumnEquality;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Derives conditions on one input of a join from conditions that span both. */
public final class Implications {
  private Implications() {}

  /**
   * What an OR implies for the columns that pass a test, if each of its branches restricts them.
   *
   * <pre>(a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)  implies  a.x = 1 OR a.x = 3</pre>
   */
  public static List<RexNode> ofOr(
      RexBuilder rex, RexNode condition, Predicate<ImmutableBitSet> isWanted) {
    ImmutableBitSet used = Scalars.inputs(condition);
    if (!used.isEmpty() && isWanted.test(used) && Fallibility.isHarmless(condition)) {
      return List.of(condition);
    }
    List<RexNode> implied = new ArrayList<>();
    if (condition instanceof RexCall and && and.isA(SqlKind.AND)) {
      and.operands.forEach(operand -> implied.addAll(ofOr(rex, operand, isWanted)));
    } else if (condition instanceof RexCall or && or.isA(SqlKind.OR)) {
      List<List<RexNode>> branches =
          or.operands.stream().map(branch -> ofOr(rex, branch, isWanted)).toList();
      if (branches.stream().noneMatch(List::isEmpty)) {
        implied.add(
            RexUtil.composeDisjunction(
                rex, branches.stream().map(branch -> Scalars.and(rex, branch)).toList()));
      }
    }
    return implied;
  }

  /**
   * What comparisons with constants imply for the columns that equalities tie to theirs.
   *
   * <pre>a.k = b.k AND a.k &lt; 5  implies  b.k &lt; 5</pre>
   *
   * @param local whether no column belongs to a database, which may compare in its own way
   */
  static List<RexNode> ofEqualities(
      RexBuilder rex, List<RexNode> equalities, List<RexNode> known, boolean local) {
    List<RexNode> implied = new ArrayList<>();
    for (RexNode condition : equalities) {
      ColumnEquality equality = ColumnEquality.of(condition);
      if (equality != null
          && (local || equality.isPortable())
          && SqlTypeUtil.equalSansNullability(
              equality.first().getType(), equality.second().getType())) {
        for (RexNode comparison : known) {
          if (comparison instanceof RexCall call && isWithConstant(call)) {
            restate(rex, call, equality.first(), equality.second(), implied);
            restate(rex, call, equality.second(), equality.first(), implied);
          }
        }
      }
    }
    return implied;
  }

  private static boolean isWithConstant(RexCall call) {
    return (call.isA(SqlKind.SEARCH)
            || call.isA(SqlKind.EQUALS)
            || call.isA(SqlKind.ORDER_COMPARISON))
        && Scalars.inputs(call).cardinality() == 1
        && Fallibility.isHarmless(call);
  }

  private static void restate(
      RexBuilder rex, RexCall comparison, RexInputRef from, RexInputRef to, List<RexNode> implied) {
    List<RexNode> operands = new ArrayList<>(comparison.operands);
    if (Collections.replaceAll(operands, from, to)) {
      RexNode restated = rex.makeCall(comparison.getOperator(), operands);
      if (!Scalars.inputs(restated).get(from.getIndex())) {
        implied.add(restated);
      }
    }
  }
}
