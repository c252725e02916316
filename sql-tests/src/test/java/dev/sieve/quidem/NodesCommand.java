package dev.sieve.quidem;

import dev.sieve.physical.SieveCalc;
import dev.sieve.physical.joins.SieveHashJoin;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.scalar.RuntimeCall;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import net.hydromatic.quidem.AbstractCommand;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/**
 * {@code !nodes SieveFilter SieveHashJoin(semi)}: the plan of the query that has just run holds
 * these nodes. It names no detail that tuning may change, so left and right joins are both {@code
 * outer}. {@code SieveCalc(list)} computes an IN list on a set. If a node is missing, the output
 * has the line that would pass.
 */
final class NodesCommand extends AbstractCommand {
  private final List<String> lines;
  private final List<String> expected;
  private final Target target;
  private final Supplier<RelNode> plan;

  NodesCommand(List<String> lines, List<String> expected, Target target, Supplier<RelNode> plan) {
    this.lines = List.copyOf(lines);
    this.expected = expected;
    this.target = target;
    this.plan = plan;
  }

  @Override
  public void execute(Context x, boolean execute) {
    if (execute && target.hasSieveNodes()) {
      Set<String> actual = new TreeSet<>();
      collect(plan.get(), actual);
      if (expected.isEmpty() || !actual.containsAll(expected)) {
        x.writer().println("!nodes " + String.join(" ", actual));
        return;
      }
    }
    x.echo(lines);
  }

  private static boolean isList(RexNode expression) {
    return expression instanceof RexCall call && call.getOperator() instanceof RuntimeCall;
  }

  private static void collect(RelNode node, Set<String> names) {
    String name = node.getRelTypeName();
    if (node instanceof SieveHashJoin join) {
      JoinRelType type = join.getJoinType();
      boolean outer = type == JoinRelType.LEFT || type == JoinRelType.RIGHT;
      names.add(name + "(" + (outer ? "outer" : type.lowerName) + ")");
    } else if (node instanceof SieveCalc calc
        && calc.getProgram().getExprList().stream().anyMatch(NodesCommand::isList)) {
      names.add(name + "(list)");
    } else if (name.startsWith("Sieve")) {
      names.add(name);
    }
    node.getInputs().forEach(input -> collect(input, names));
  }
}
