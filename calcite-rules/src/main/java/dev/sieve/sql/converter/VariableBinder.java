package dev.sieve.sql.converter;

import com.google.common.collect.Sets;
import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.jspecify.annotations.Nullable;

/**
 * Gives the finished tree of {@link OuterReferences} its correlation variables.
 *
 * <pre>
 * Filter(BIND(EXISTS(Filter(k = ?)), ?, $1))    becomes    Filter(EXISTS(Filter(k = $cor0.k)))
 * </pre>
 */
final class VariableBinder {
  /** {@code BIND(predicate, parameter, value, ...)}. Calcite's simplifier does not look into it. */
  static final SqlOperator BIND =
      new SqlSpecialOperator("BIND", SqlKind.OTHER) {
        /** Keeps the call out of Calcite's predicate metadata, which would try to compile it. */
        @Override
        public boolean isDeterministic() {
          return false;
        }
      };

  private final RelOptCluster cluster;
  private final RexBuilder rex;

  /** A sub-query that stands twice gets the same variables each time, and so stays equal. */
  private final IdentityHashMap<RelNode, RelNode> bound = new IdentityHashMap<>();

  VariableBinder(RelOptCluster cluster) {
    this.cluster = cluster;
    this.rex = cluster.getRexBuilder();
  }

  /** Returns the finished tree with correlation variables in place of the parameters. */
  RelNode bind(RelNode rel) {
    RelNode result = bound.get(rel);
    if (result == null) {
      RelNode node = Plans.mapInputs(rel, this::bind);
      result = node instanceof Project project ? bindProject(project) : bindNode(node);
      bound.put(rel, result);
    }
    return result;
  }

  /** A merge of two projections can leave a value that must not be moved into a sub-query. */
  private RelNode bindProject(Project project) {
    RelNode input = project.getInput();
    List<RexNode> beneath = new ArrayList<>(rex.identityProjects(input.getRowType()));
    RexShuttle computeBeneath =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            if (!BIND.equals(call.op)) {
              return super.visitCall(call);
            }
            List<RexNode> operands = new ArrayList<>(call.operands);
            operands.set(0, operands.get(0).accept(this));
            for (int i = 2; i < operands.size(); i += 2) {
              operands.set(i, fieldFor(operands.get(i), beneath));
            }
            return call.clone(call.getType(), operands);
          }
        };
    List<RexNode> columns = computeBeneath.apply(project.getProjects());
    if (beneath.size() == input.getRowType().getFieldCount()) {
      return bindNode(project);
    }
    columns = windowsOnce(beneath).apply(columns);
    Project wider =
        LogicalProject.create(
            input, List.of(), beneath, (List<String>) null, project.getVariablesSet());
    return bindNode(
        project.copy(project.getTraitSet(), bindProject(wider), columns, project.getRowType()));
  }

  /** The merge also copies a window function, and the copies must agree on how they break ties. */
  private static RexShuttle windowsOnce(List<RexNode> beneath) {
    Set<RexOver> computed = new HashSet<>();
    new RexShuttle() {
      @Override
      public RexNode visitOver(RexOver over) {
        computed.add(over);
        return over;
      }
    }.apply(beneath);
    return new RexShuttle() {
      @Override
      public RexNode visitOver(RexOver over) {
        return computed.contains(over) ? fieldFor(over, beneath) : over;
      }
    };
  }

  /** Returns a reference to the value among the columns, to which it is added if need be. */
  private static RexNode fieldFor(RexNode value, List<RexNode> columns) {
    if (value instanceof RexInputRef) {
      return value;
    }
    if (!columns.contains(value)) {
      columns.add(value);
    }
    return new RexInputRef(columns.indexOf(value), value.getType());
  }

  private RelNode bindNode(RelNode node) {
    Binder binder = new Binder(node);
    RelNode visited = Nodes.accept(node, binder);
    return binder.variable == null
        ? visited
        : Variables.declare(
            visited, Sets.union(node.getVariablesSet(), Set.of(binder.variable.id)));
  }

  /** Replaces parameters by their values. */
  static DeepShuttle substitute(RexBuilder rex, Map<RexNode, RexNode> values) {
    return new DeepShuttle() {
      @Override
      public RexNode visitDynamicParam(RexDynamicParam parameter) {
        return withType(rex, values.getOrDefault(parameter, parameter), parameter.getType());
      }
    };
  }

  private static RexNode withType(RexBuilder rex, RexNode value, RelDataType type) {
    return value.getType().equals(type) ? value : rex.makeAbstractCast(type, value, false);
  }

  /** Unwraps the sub-queries of one node, and refers their parameters to that node's input row. */
  private final class Binder extends RexShuttle {
    private final RelNode node;
    private @Nullable RexCorrelVariable variable;

    Binder(RelNode node) {
      this.node = node;
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery subQuery) {
      return ((RexSubQuery) super.visitSubQuery(subQuery)).clone(bind(subQuery.rel));
    }

    @Override
    public RexNode visitCall(RexCall call) {
      if (!BIND.equals(call.op)) {
        RexNode visited = super.visitCall(call);
        return visited.equals(call) ? call : RexUtil.flatten(rex, visited);
      }
      Map<RexNode, RexNode> values = new HashMap<>();
      for (int i = 1; i < call.operands.size(); i += 2) {
        values.put(call.operands.get(i), throughVariable(call.operands.get(i + 1).accept(this)));
      }
      return call.operands.get(0).accept(this).accept(substitute(rex, values));
    }

    private RexNode throughVariable(RexNode value) {
      return value.accept(
          new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef ref) {
              return withType(rex, rex.makeFieldAccess(variable(), ref.getIndex()), ref.getType());
            }
          });
    }

    private RexCorrelVariable variable() {
      if (variable == null) {
        RelDataTypeFactory.Builder row = cluster.getTypeFactory().builder();
        node.getInputs().forEach(input -> row.addAll(input.getRowType().getFieldList()));
        variable =
            (RexCorrelVariable) rex.makeCorrel(row.uniquify().build(), cluster.createCorrel());
      }
      return variable;
    }
  }

  /** Whether an expression of the unfinished tree is, apart from its calls of {@link #BIND}. */
  static boolean isDeterministic(RexNode expression) {
    return !(expression instanceof RexCall call)
        || ((call.op.isDeterministic() || call.op.equals(BIND))
            && call.operands.stream().allMatch(VariableBinder::isDeterministic));
  }
}
