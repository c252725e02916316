package dev.sieve.optimizer.workaround;

import com.google.common.collect.Sets;
import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Nodes;
import dev.sieve.scalar.Volatility;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Spells {@code IS FALSE} and {@code IS NOT FALSE} another way where a test for NULL may end up
 * beneath them.
 *
 * <p>The fault: Calcite's simplifier there turns {@code x IS NOT NULL AND x > 1} into {@code x >
 * 1}, which lets a NULL through.
 */
public final class FalseTests extends DeepShuttle {
  /** What may be simplified to {@code IS NOT NULL}. */
  private static final Set<SqlKind> NULL_TESTS =
      Sets.immutableEnumSet(
          SqlKind.IS_NULL,
          SqlKind.IS_NOT_NULL,
          SqlKind.COALESCE,
          SqlKind.IS_DISTINCT_FROM,
          SqlKind.IS_NOT_DISTINCT_FROM);

  private final RexBuilder rex;
  private final @Nullable RelNode input;

  /** Creates a shuttle for expressions whose columns come from {@code input} or from beneath it. */
  public FalseTests(RexBuilder rex, @Nullable RelNode input) {
    this.rex = rex;
    this.input = input;
  }

  public static boolean isFalseTest(SqlKind kind) {
    return kind == SqlKind.IS_FALSE || kind == SqlKind.IS_NOT_FALSE;
  }

  @Override
  public RexNode visitCall(RexCall call) {
    RexNode visited = super.visitCall(call);
    return respell(visited.equals(call) ? call : RexUtil.flatten(rex, visited));
  }

  /** Returns the same node, unless it is such a test. Its operand is not searched for others. */
  public RexNode respell(RexNode node) {
    if (!(node instanceof RexCall call) || !isFalseTest(call.getKind())) {
      return node;
    }
    RexNode tested = call.operands.get(0);
    if (isKey(tested) || !(testsForNull(tested) || mayReadNullTest())) {
      return node;
    }
    boolean ifFalse = call.isA(SqlKind.IS_FALSE);
    if (tested instanceof RexCall && !(hasFloat(tested) && Volatility.isDeterministic(tested))) {
      return rex.makeCall(
          SqlStdOperatorTable.CASE,
          not(tested),
          rex.makeLiteral(ifFalse),
          rex.makeLiteral(!ifFalse));
    }
    // On a column the CASE would be simplified back at once, and NOT would turn < into >= for a
    // NaN.
    RexNode notFalse =
        rex.makeCall(
            SqlStdOperatorTable.OR,
            rex.makeCall(SqlStdOperatorTable.IS_TRUE, tested),
            rex.makeCall(SqlStdOperatorTable.IS_NULL, tested));
    return ifFalse ? not(notFalse) : notFalse;
  }

  private RexNode not(RexNode operand) {
    return rex.makeCall(SqlStdOperatorTable.NOT, operand);
  }

  /** An equality without a constant is safe, and as it stands may be a join's null-aware key. */
  private static boolean isKey(RexNode tested) {
    return tested instanceof RexCall call
        && call.isA(SqlKind.EQUALS)
        && call.operands.stream().noneMatch(RexUtil::isConstant);
  }

  /** Whether the planner could put such a test in place of a column. */
  private boolean mayReadNullTest() {
    return input != null
        && Nodes.any(
            input,
            rel ->
                rel instanceof Project project
                    && project.getProjects().stream().anyMatch(FalseTests::testsForNull));
  }

  private static boolean hasFloat(RexNode node) {
    return SqlTypeUtil.isApproximateNumeric(node.getType())
        || (node instanceof RexCall call && call.operands.stream().anyMatch(FalseTests::hasFloat));
  }

  private static boolean testsForNull(RexNode node) {
    return node instanceof RexCall call
        && (call.isA(NULL_TESTS) || call.operands.stream().anyMatch(FalseTests::testsForNull));
  }
}
