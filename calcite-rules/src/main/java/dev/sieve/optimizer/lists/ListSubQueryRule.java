package dev.sieve.optimizer.lists;

import com.google.common.base.Joiner;
import dev.sieve.SieveConfig;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.RuleConfig;
import dev.sieve.logical.list.ConstantItems;
import dev.sieve.logical.list.KeyedItems;
import dev.sieve.logical.list.ListBuilder;
import dev.sieve.scalar.CastEffect;
import dev.sieve.scalar.Comparison;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Puts a list that Calcite has made into a sub-query on a set.
 *
 * <pre>{@code x IN (Values or Union of one-row Projects)  ->  IN{list}(x)}</pre>
 *
 * <p>Calcite does that from 20 items on, when no {@code SieveValidator} has run or it has left the
 * list alone. A sub-query that the user wrote is for the join rules.
 */
final class ListSubQueryRule extends RelRule<RuleConfig> {
  private ListSubQueryRule(RuleConfig config) {
    super(config);
  }

  static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(RelNode.class, "SieveListSubQueryRule", sieve, ListSubQueryRule::new)
        .toRule();
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode rel = call.rel(0);
    if (rel instanceof Filter || rel instanceof Project || rel instanceof Join) {
      RelNode rewritten = LogicalLists.rewriteExpressions(rel, config.sieve());
      if (rewritten != rel) {
        call.transformTo(rewritten);
      }
    }
  }

  /** Returns null if the sub-query is not a list, or no set can take it. */
  static @Nullable RexNode toList(RexSubQuery query, SieveConfig config) {
    if (!isList(query)) {
      return null;
    }
    RelOptCluster cluster = query.rel.getCluster();
    RexBuilder rex = cluster.getRexBuilder();
    List<RexNode> key = query.getOperands().stream().map(CastEffect::bareValue).toList();
    ListBuilder list = new ListBuilder(rex, key, Comparison.Origin.PLAN);
    if (!config.lists() || !items(query.rel).allMatch(list::add)) {
      PlanningContext.of(cluster)
          .decline(
              "IN list on " + Joiner.on(", ").join(key),
              config.lists()
                  ? ListRules.noSetFor(
                      key.get(0).getType(), query.rel.getRowType().getFieldList().get(0).getType())
                  : ListRules.SWITCHED_OFF);
      return null;
    }
    List<RexNode> sets =
        list.build().stream().map(items -> items.toCall(rex, false, config.strategy())).toList();
    return rex.ensureType(query.getType(), RexUtil.composeDisjunction(rex, sets), false);
  }

  /** Calcite gives the columns of a list's rows these names. */
  private static boolean isList(RexSubQuery query) {
    if (!query.isA(SqlKind.IN) || !isConstantRows(query.rel)) {
      return false;
    }
    String name = query.rel.getRowType().getFieldNames().get(0);
    long least = name.equals("ROW_VALUE") ? 1 : KeyedItems.SHORT;
    return (least == 1 || name.equals("EXPR$0")) && items(query.rel).limit(least).count() == least;
  }

  private static boolean isConstantRows(RelNode rel) {
    if (rel instanceof Union union) {
      return union.all && union.getInputs().stream().allMatch(ListSubQueryRule::isConstantRows);
    }
    return rel instanceof Project project
        ? project.getInput() instanceof Values one
            && one.getTuples().size() == 1
            && project.getProjects().stream().allMatch(ConstantItems::isConstant)
        : rel instanceof Values;
  }

  private static Stream<List<? extends RexNode>> items(RelNode rel) {
    if (rel instanceof Values values) {
      return values.getTuples().stream().map(tuple -> tuple);
    }
    return rel instanceof Project project
        ? Stream.of(project.getProjects())
        : rel.getInputs().stream().flatMap(ListSubQueryRule::items);
  }
}
