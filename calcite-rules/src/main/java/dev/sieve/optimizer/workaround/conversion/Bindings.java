package dev.sieve.optimizer.workaround.conversion;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Sets;
import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/**
 * Makes each node declare exactly the correlation variables that stand for its input, and each use
 * of them name the right field.
 *
 * <p>The fault: Calcite's converter declares only some of the variables of a HAVING clause, some of
 * them on the wrong node, and renumbers only one of their columns for GROUP BY. Its decorrelator
 * moves sub-queries away from the rows that they refer to. What cannot be traced is refused.
 */
final class Bindings {
  private Bindings() {}

  static RelNode repair(RelNode plan) {
    RelNode repaired = repair(plan, Set.of());
    List<RexFieldAccess> free = Variables.freeIn(repaired);
    if (!free.isEmpty()) {
      throw refusal(free.get(0), "belongs to none of the queries around it");
    }
    return repaired;
  }

  private static RelNode repair(RelNode rel, Set<CorrelationId> enclosing) {
    if (!maySetVariables(rel)) {
      Set<CorrelationId> inside = Sets.union(enclosing, rel.getVariablesSet());
      return Plans.mapInputs(rel, input -> repair(input, inside));
    }
    boolean join = rel instanceof LogicalJoin;
    Set<CorrelationId> forInputs = join ? Sets.union(enclosing, rel.getVariablesSet()) : enclosing;
    RelNode node = Plans.mapInputs(rel, input -> repair(input, forInputs));
    Set<CorrelationId> own = new LinkedHashSet<>(join ? rel.getVariablesSet() : Set.of());
    uses(Nodes.expressions(node))
        .forEach(
            (id, uses) -> {
              if (!enclosing.contains(id) && sets(node, id, uses)) {
                own.add(id);
              }
            });
    RelNode bound = own.isEmpty() ? node : node.accept(renumbering(InputRow.of(node), own));
    return declare(bound.accept(intoSubQueries(Sets.union(enclosing, own))), own);
  }

  private static boolean maySetVariables(RelNode rel) {
    return rel instanceof Filter || rel instanceof Project || rel instanceof LogicalJoin;
  }

  /** A variable that is not declared belongs to the only node whose input it describes. */
  private static boolean sets(RelNode node, CorrelationId id, List<RexFieldAccess> uses) {
    if (node.getVariablesSet().contains(id)) {
      return true;
    } else if (!describesInput(node, id)) {
      return false;
    }
    if (subQueries(node).stream().noneMatch(subQuery -> escapes(subQuery.rel, id))) {
      throw refusal(uses.get(0), "is not declared, and fits more than one query around it");
    }
    return true;
  }

  /** Whether the tree has a use of the variable that none of its own nodes could set. */
  private static boolean escapes(RelNode rel, CorrelationId id) {
    boolean usesItself =
        Variables.directlyIn(Nodes.expressions(rel)).stream()
            .anyMatch(use -> Variables.variable(use).id.equals(id));
    return usesItself
        || rel.getInputs().stream().anyMatch(input -> escapes(input, id))
        || (!describesInput(rel, id)
            && subQueries(rel).stream().anyMatch(subQuery -> escapes(subQuery.rel, id)));
  }

  private static boolean describesInput(RelNode node, CorrelationId id) {
    List<RexFieldAccess> uses = uses(List.copyOf(subQueries(node))).get(id);
    return uses != null
        && maySetVariables(node)
        && uses.stream().allMatch(use -> InputRow.of(node).trace(use) >= 0);
  }

  private static List<RexSubQuery> subQueries(RelNode node) {
    return Scalars.subQueries(Nodes.expressions(node));
  }

  private static Map<CorrelationId, List<RexFieldAccess>> uses(List<RexNode> expressions) {
    return Variables.freeIn(expressions).stream()
        .collect(
            groupingBy(use -> Variables.variable(use).id, LinkedHashMap::new, Collectors.toList()));
  }

  private static RexShuttle renumbering(InputRow row, Set<CorrelationId> own) {
    return new DeepShuttle() {
      @Override
      public RexNode visitFieldAccess(RexFieldAccess use) {
        if (!(use.getReferenceExpr() instanceof RexCorrelVariable v && own.contains(v.id))) {
          return super.visitFieldAccess(use);
        }
        RexNode bound = row.bind(use);
        if (bound == null) {
          throw refusal(use, "does not match the row " + row.rel().getRowType().getFieldNames());
        }
        return bound;
      }
    };
  }

  private static RexShuttle intoSubQueries(Set<CorrelationId> enclosing) {
    return new RexShuttle() {
      @Override
      public RexNode visitSubQuery(RexSubQuery original) {
        RexSubQuery subQuery = (RexSubQuery) super.visitSubQuery(original);
        RelNode rel = repair(subQuery.rel, enclosing);
        return rel == subQuery.rel ? subQuery : subQuery.clone(rel);
      }
    };
  }

  private static RelNode declare(RelNode node, Set<CorrelationId> ids) {
    return ids.equals(node.getVariablesSet()) ? node : Variables.declare(node, ids);
  }

  private static RuntimeException refusal(RexFieldAccess use, String fault) {
    return refusal("the outer column " + use + " of a sub-query " + fault);
  }

  static RuntimeException refusal(String fault) {
    return new IllegalArgumentException(
        "Sieve cannot trust this plan: "
            + fault
            + ". Calcite's SqlToRelConverter and decorrelator can leave a correlated sub-query so."
            + " Convert the SQL with Sieve.planner(frameworkConfig), or run it on jdbc:sieve:");
  }
}
