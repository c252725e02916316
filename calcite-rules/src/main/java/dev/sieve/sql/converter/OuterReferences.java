package dev.sieve.sql.converter;

import com.google.common.collect.Sets;
import dev.sieve.logical.Nodes;
import dev.sieve.sql.validator.OuterValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexVisitor;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.util.Static;
import org.jspecify.annotations.Nullable;

/**
 * Binds the columns that a sub-query takes from an enclosing query.
 *
 * <p>The fault: Calcite makes a correlation variable at once, and then merges projections, pushes
 * join conditions and renumbers grouped columns without telling it. Here an outer column is at
 * first a parameter, and its value an ordinary operand of a call around the sub-query, which all of
 * those steps keep up to date. Only the finished tree gets correlation variables.
 */
public final class OuterReferences {

  private record Frame(
      SqlValidatorScope scope,
      SqlRexContext context,
      boolean grouped,
      Map<RexNode, RexNode> parameters) {}

  private final RelOptCluster cluster;
  private final RexBuilder rex;
  private final Deque<Frame> frames = new ArrayDeque<>();
  private final Deque<LateralJoin> joins = new ArrayDeque<>();

  /** The sub-queries that may take only group keys from the query that they stand in. */
  private final Set<SqlNode> afterGrouping = Sets.newIdentityHashSet();

  /** Counts down, since the statement's own parameters count up. */
  private int lastParameter = -1;

  public OuterReferences(RelOptCluster cluster) {
    this.cluster = cluster;
    this.rex = cluster.getRexBuilder();
  }

  /** Notes that a query which groups is about to be converted. */
  public void grouping(SqlSelect select) {
    forEachQuery(select.getSelectList(), afterGrouping::add);
    forEachQuery(select.getHaving(), afterGrouping::add);
    forEachQuery(select.getQualify(), afterGrouping::add);
    forEachQuery(select.getWindowList(), afterGrouping::add);
    forEachQuery(select.getOrderList(), afterGrouping::add);
    forEachQuery(select.getGroup(), afterGrouping::remove);
  }

  private static void forEachQuery(@Nullable SqlNode clause, Consumer<SqlNode> action) {
    if (clause instanceof SqlNodeList list) {
      list.forEach(item -> forEachQuery(item, action));
    } else if (clause instanceof SqlCall call) {
      if (call.isA(SqlKind.QUERY)) {
        action.accept(call);
      } else if (call.getKind() == SqlKind.OVER) {
        WindowTypes.function(call)
            .getOperandList()
            .forEach(operand -> forEachQuery(operand, action));
        forEachQuery(call.operand(1), action);
      } else if (!call.getOperator().isAggregator()
          && !call.isA(Set.of(SqlKind.FILTER, SqlKind.WITHIN_GROUP, SqlKind.WITHIN_DISTINCT))) {
        call.getOperandList().forEach(operand -> forEachQuery(operand, action));
      }
    }
  }

  /** Converts a sub-query that stands in {@code scope}, whose columns {@code context} knows. */
  public RexNode subQuery(
      SqlNode query, SqlValidatorScope scope, SqlRexContext context, Supplier<RexNode> convert) {
    Frame frame = new Frame(scope, context, afterGrouping.contains(query), new LinkedHashMap<>());
    frames.push(frame);
    List<RexNode> operands = new ArrayList<>(List.of(convert.get()));
    frames.pop();
    frame.parameters.forEach((value, parameter) -> operands.addAll(List.of(parameter, value)));
    return rex.makeCall(operands.get(0).getType(), VariableBinder.BIND, operands);
  }

  /** Returns the parameter for a column of an enclosing query, or null for any other name. */
  public @Nullable RexNode column(SqlIdentifier name, SqlValidatorScope scope) {
    SqlValidator validator = scope.getValidator();
    if ((frames.isEmpty() && joins.isEmpty())
        || name.isStar()
        || validator.makeNullaryCall(name) != null) {
      return null;
    }
    SqlQualified qualified = scope.fullyQualify(name);
    SqlValidatorScope.ResolvedImpl resolved = new SqlValidatorScope.ResolvedImpl();
    scope.resolve(qualified.prefix(), validator.getCatalogReader().nameMatcher(), false, resolved);
    if (resolved.count() != 1) {
      return null;
    }
    for (LateralJoin join : joins) {
      RexNode value = join.column(resolved.only().namespace, qualified.suffix());
      if (value != null) {
        return parameter(join.parameters(), value, validator.deriveType(scope, name));
      }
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
        return parameter(
            frame.parameters,
            frame.context.convertExpression(qualified.identifier),
            validator.deriveType(scope, name));
      }
    }
    return null;
  }

  /** Returns the parameter for an aggregate or a key of the enclosing query that has this scope. */
  public RexNode aggregate(OuterValue outer, SqlValidatorScope owner) {
    SqlNode call = outer.expression();
    Frame frame = frames.stream().filter(f -> f.scope == owner).findFirst().orElseThrow();
    if (outer.isAggregate() && !frame.grouped) {
      throw owner.getValidator().newValidationError(call, Static.RESOURCE.nestedAggIllegal());
    }
    RexNode value = frame.context.convertExpression(call);
    return parameter(frame.parameters, value, value.getType());
  }

  /** Returns the parameter for a value of the row that the current sub-query is evaluated for. */
  public RexNode operand(RexNode value) {
    return parameter(frames.element().parameters, value, value.getType());
  }

  /** Notes that a part of a FROM clause is about to be converted. */
  public void enter(SqlNode from, SqlValidator validator) {
    if (mayBeLateral(from)) {
      joins.push(new LateralJoin((SqlJoin) from, validator, rex));
    }
  }

  /** Notes that it has been. */
  public void leave(SqlNode from, RelNode rows) {
    if (mayBeLateral(from)) {
      joins.pop();
    }
    if (!joins.isEmpty()) {
      joins.element().converted(from, rows);
    }
  }

  private static boolean mayBeLateral(SqlNode from) {
    return from instanceof SqlJoin && !(from instanceof SqlAsofJoin);
  }

  /** Whether the right side of the current join takes a column from its left. */
  public boolean isInLateralJoin() {
    return !joins.isEmpty() && !joins.element().parameters().isEmpty();
  }

  /**
   * Returns the current join, which is a lateral one.
   *
   * @param leaf is told the new right side
   */
  public RelNode lateralJoin(
      RelNode left, RelNode right, RexNode condition, JoinRelType type, Consumer<RelNode> leaf) {
    return joins.element().correlate(left, right, condition, type, leaf);
  }

  private RexNode parameter(
      Map<RexNode, RexNode> parameters, RexNode column, RelDataType validated) {
    // The validator takes the text of a recursive table for longer than the seed's.
    boolean widened =
        validated.getSqlTypeName() == SqlTypeName.VARCHAR
            && validated.getPrecision() == RelDataType.PRECISION_NOT_SPECIFIED
            && SqlTypeUtil.isCharacter(column.getType())
            && column.getType().getPrecision() != validated.getPrecision();
    RexNode value = widened ? rex.ensureType(validated, column, true) : column;
    // It also takes a column for nullable before the outer join that makes it so.
    RelDataType type =
        validated.isNullable()
            ? rex.getTypeFactory().createTypeWithNullability(value.getType(), true)
            : value.getType();
    return parameters.computeIfAbsent(value, key -> rex.makeDynamicParam(type, --lastParameter));
  }

  /** Whether a part of the unfinished tree takes a column from a query around it. */
  static boolean areFreeIn(RelNode part) {
    Set<RexNode> used = new HashSet<>();
    Set<RexNode> bound = new HashSet<>();
    RexVisitor<@Nullable Void> finder =
        new RexVisitorImpl<>(true) {
          @Override
          public @Nullable Void visitDynamicParam(RexDynamicParam parameter) {
            if (parameter.getIndex() < 0) {
              used.add(parameter);
            }
            return null;
          }

          @Override
          public @Nullable Void visitCall(RexCall call) {
            for (int i = 1;
                call.op.equals(VariableBinder.BIND) && i < call.operandCount();
                i += 2) {
              bound.add(call.operands.get(i));
            }
            return super.visitCall(call);
          }
        };
    Nodes.any(
        part,
        rel -> {
          finder.visitEach(Nodes.expressions(rel));
          return false;
        });
    return !bound.containsAll(used);
  }

  /** Returns the finished tree with correlation variables in place of the parameters. */
  public RelNode bind(RelNode rel) {
    return new VariableBinder(cluster).bind(rel);
  }
}
