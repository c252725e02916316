package dev.sieve.sql;

import com.google.common.collect.Sets;
import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Variables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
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
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.util.Static;
import org.jspecify.annotations.Nullable;

/**
 * Binds the columns that a sub-query takes from an enclosing query.
 *
 * <p>Calcite makes a correlation variable at once, and then merges projections, pushes join
 * conditions and renumbers grouped columns without telling it. Here an outer column is at first a
 * parameter, and its value an ordinary operand of a call around the sub-query, which all of those
 * steps keep up to date. Only the finished tree gets correlation variables.
 */
final class OuterReferences {
  /** {@code BIND(predicate, parameter, value, ...)}. Calcite's simplifier does not look into it. */
  private static final SqlOperator BIND =
      new SqlSpecialOperator("BIND", SqlKind.OTHER) {
        /** Keeps the call out of Calcite's predicate metadata, which would try to compile it. */
        @Override
        public boolean isDeterministic() {
          return false;
        }
      };

  private record Frame(
      SqlValidatorScope scope,
      SqlRexContext context,
      boolean grouped,
      Map<RexNode, RexNode> parameters) {}

  private final RelOptCluster cluster;
  private final RexBuilder rex;
  private final Deque<Frame> frames = new ArrayDeque<>();

  /** A sub-query that stands twice gets the same variables each time, and so stays equal. */
  private final IdentityHashMap<RelNode, RelNode> bound = new IdentityHashMap<>();

  /** The sub-queries that may take only group keys from the query that they stand in. */
  private final Set<SqlNode> afterGrouping = Sets.newIdentityHashSet();

  /** Counts down, since the statement's own parameters count up. */
  private int lastParameter = -1;

  OuterReferences(RelOptCluster cluster) {
    this.cluster = cluster;
    this.rex = cluster.getRexBuilder();
  }

  /** Notes that a query which groups is about to be converted. */
  void grouping(SqlSelect select) {
    forEachQuery(select.getSelectList(), afterGrouping::add);
    forEachQuery(select.getHaving(), afterGrouping::add);
    forEachQuery(select.getOrderList(), afterGrouping::add);
    forEachQuery(select.getGroup(), afterGrouping::remove);
  }

  private static void forEachQuery(@Nullable SqlNode clause, Consumer<SqlNode> action) {
    if (clause instanceof SqlNodeList list) {
      list.forEach(item -> forEachQuery(item, action));
    } else if (clause instanceof SqlCall call) {
      if (call.isA(SqlKind.QUERY)) {
        action.accept(call);
      } else if (!call.getOperator().isAggregator()
          && !call.isA(Set.of(SqlKind.FILTER, SqlKind.WITHIN_GROUP, SqlKind.WITHIN_DISTINCT))) {
        call.getOperandList().forEach(operand -> forEachQuery(operand, action));
      }
    }
  }

  /** Converts a sub-query that stands in {@code scope}, whose columns {@code context} knows. */
  RexNode subQuery(
      SqlNode query, SqlValidatorScope scope, SqlRexContext context, Supplier<RexNode> convert) {
    Frame frame = new Frame(scope, context, afterGrouping.contains(query), new LinkedHashMap<>());
    frames.push(frame);
    List<RexNode> operands = new ArrayList<>(List.of(convert.get()));
    frames.pop();
    frame.parameters.forEach((value, parameter) -> operands.addAll(List.of(parameter, value)));
    return rex.makeCall(operands.get(0).getType(), BIND, operands);
  }

  /** Returns the parameter for a column of an enclosing query, or null for any other name. */
  @Nullable RexNode column(SqlIdentifier name, SqlValidatorScope scope) {
    SqlValidator validator = scope.getValidator();
    if (frames.isEmpty() || name.isStar() || validator.makeNullaryCall(name) != null) {
      return null;
    }
    SqlQualified qualified = scope.fullyQualify(name);
    SqlValidatorScope.ResolvedImpl resolved = new SqlValidatorScope.ResolvedImpl();
    scope.resolve(qualified.prefix(), validator.getCatalogReader().nameMatcher(), false, resolved);
    if (resolved.count() != 1) {
      return null;
    }
    if (resolved.only().scope == scope) {
      // A query that groups looks for a column among its keys before it comes here.
      if (frames.stream().anyMatch(f -> f.scope == scope && f.grouped)) {
        throw validator.newValidationError(name, Static.RESOURCE.notGroupExpr(name.toString()));
      }
      return null;
    }
    for (Frame frame : frames) {
      if (frame.scope == resolved.only().scope) {
        // In an outer join's ON, the validator takes a column for nullable before the join makes it
        // so.
        boolean nullable = validator.deriveType(scope, name).isNullable();
        return parameter(frame, frame.context.convertExpression(qualified.identifier), nullable);
      }
    }
    return null;
  }

  /** Returns the parameter for an aggregate of the enclosing query that has this scope. */
  RexNode aggregate(SqlNode call, SqlValidatorScope owner) {
    Frame frame = frames.stream().filter(f -> f.scope == owner).findFirst().orElseThrow();
    return parameter(frame, frame.context.convertExpression(call), false);
  }

  private RexNode parameter(Frame frame, RexNode value, boolean nullable) {
    RelDataType type =
        nullable
            ? rex.getTypeFactory().createTypeWithNullability(value.getType(), true)
            : value.getType();
    return frame.parameters.computeIfAbsent(
        value, key -> rex.makeDynamicParam(type, --lastParameter));
  }

  /** Returns the finished tree with correlation variables in place of the parameters. */
  RelNode bind(RelNode rel) {
    RelNode result = bound.get(rel);
    if (result == null) {
      RelNode node = Nodes.mapInputs(rel, this::bind);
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
    RelNode visited = node.accept(binder);
    return binder.variable == null
        ? visited
        : Variables.declare(
            visited, Sets.union(node.getVariablesSet(), Set.of(binder.variable.id)));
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
        values.put(call.operands.get(i), throughVariable(call.operands.get(i + 1)));
      }
      return call.operands
          .get(0)
          .accept(this)
          .accept(
              new DeepShuttle() {
                @Override
                public RexNode visitDynamicParam(RexDynamicParam parameter) {
                  return withType(values.getOrDefault(parameter, parameter), parameter.getType());
                }
              });
    }

    private RexNode throughVariable(RexNode value) {
      return value.accept(
          new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef ref) {
              return withType(rex.makeFieldAccess(variable(), ref.getIndex()), ref.getType());
            }
          });
    }

    private RexNode withType(RexNode value, RelDataType type) {
      return value.getType().equals(type) ? value : rex.makeAbstractCast(type, value, false);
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
}
