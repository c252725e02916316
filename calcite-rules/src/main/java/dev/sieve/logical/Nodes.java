package dev.sieve.logical;

import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Snapshot;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes logical nodes exactly as asked. {@code RelBuilder} would simplify and merge them, and is
 * not always right about sub-queries and correlation variables when it does.
 */
public final class Nodes {
  private Nodes() {}

  public static RexBuilder rex(RelNode rel) {
    return rel.getCluster().getRexBuilder();
  }

  public static int width(RelNode rel) {
    return rel.getRowType().getFieldCount();
  }

  public static RexNode field(RelNode rel, int index) {
    return RexInputRef.of(index, rel.getRowType());
  }

  /** Returns a new list of references to all fields. */
  public static List<RexNode> fields(RelNode rel) {
    return fields(rel, 0, width(rel));
  }

  public static List<RexNode> fields(RelNode rel, int from, int to) {
    List<RexNode> fields = new ArrayList<>();
    for (int i = from; i < to; i++) {
      fields.add(field(rel, i));
    }
    return fields;
  }

  public static List<RexNode> lastFields(RelNode rel, int count) {
    return fields(rel, width(rel) - count, width(rel));
  }

  public static RelNode filter(RelNode input, List<RexNode> conditions) {
    return filter(input, conditions, ImmutableSet.of());
  }

  /** Makes a filter whose sub-queries see its input as the row of these variables. */
  public static RelNode filter(
      RelNode input, List<RexNode> conditions, ImmutableSet<CorrelationId> ids) {
    RexNode condition =
        RexUtil.removeNullabilityCast(
            input.getCluster().getTypeFactory(), Scalars.and(rex(input), conditions));
    return condition.isAlwaysTrue() ? input : LogicalFilter.create(input, condition, ids);
  }

  public static RelNode project(RelNode input, List<RexNode> columns) {
    if (RexUtil.isIdentity(columns, input.getRowType())) {
      return input;
    }
    List<String> inputNames = input.getRowType().getFieldNames();
    List<@Nullable String> names = new ArrayList<>();
    for (RexNode column : columns) {
      names.add(column instanceof RexInputRef ref ? inputNames.get(ref.getIndex()) : null);
    }
    return LogicalProject.create(input, List.of(), columns, names, Set.of());
  }

  /** Projects columns that differ from the row type in nullability at most. */
  public static RelNode project(RelNode input, List<RexNode> columns, RelDataType rowType) {
    List<RexNode> fitted = Scalars.fit(rex(input), columns, RelOptUtil.getFieldTypeList(rowType));
    return RexUtil.isIdentity(fitted, input.getRowType()) && input.getRowType().equals(rowType)
        ? input
        : LogicalProject.create(input, List.of(), fitted, rowType, Set.of());
  }

  public static RelNode append(RelNode input, List<RexNode> columns) {
    return project(input, Scalars.concat(fields(input), columns));
  }

  /** Groups by the first {@code keyCount} fields. */
  public static Aggregate aggregate(RelNode input, int keyCount, List<AggregateCall> calls) {
    return LogicalAggregate.create(input, List.of(), ImmutableBitSet.range(keyCount), null, calls);
  }

  /** Makes a call for {@link #aggregate}. */
  public static AggregateCall call(
      SqlAggFunction function, RelNode input, int keyCount, Integer... arguments) {
    return AggregateCall.create(
        function,
        false,
        false,
        false,
        List.of(),
        List.of(arguments),
        -1,
        null,
        RelCollations.EMPTY,
        keyCount == 0,
        input,
        null,
        null);
  }

  /** Returns the node's own scalar expressions. */
  public static List<RexNode> expressions(RelNode rel) {
    if (rel instanceof Project project) {
      return project.getProjects();
    } else if (rel instanceof Filter filter) {
      return List.of(filter.getCondition());
    } else if (rel instanceof Calc calc) {
      return calc.getProgram().getExprList();
    } else if (rel instanceof TableFunctionScan scan) {
      return List.of(scan.getCall());
    } else if (rel instanceof Snapshot snapshot) {
      return List.of(snapshot.getPeriod());
    } else if (rel instanceof Join join) {
      return List.of(join.getCondition());
    }
    return rel instanceof SubQueryJoin join ? List.of(join.condition()) : List.of();
  }

  /** Whether the test holds for a node of the tree, or of a sub-query in it. */
  public static boolean any(RelNode rel, Predicate<RelNode> test) {
    if (test.test(rel)) {
      return true;
    }
    for (RexSubQuery subQuery : Scalars.subQueries(expressions(rel))) {
      if (any(subQuery.rel, test)) {
        return true;
      }
    }
    for (RelNode input : rel.getInputs()) {
      if (any(input, test)) {
        return true;
      }
    }
    return false;
  }

  /** A measure is computed over all rows beneath its definition, so no condition may pass it. */
  public static boolean definesMeasure(Project project) {
    return project.getProjects().stream()
        .anyMatch(column -> column instanceof RexCall && SqlTypeUtil.isMeasure(column.getType()));
  }

  /**
   * Whether a projection takes fields out of a document, as a view over MongoDB's {@code _MAP}
   * does. An adapter may give the document in no other way, so the projection must stay beneath any
   * join.
   */
  public static boolean readsDocument(Project project) {
    return RexUtil.find(SqlKind.ITEM).inProject(project);
  }

  public static boolean isLimit(RelNode rel) {
    return rel instanceof Sort sort && (sort.fetch != null || sort.offset != null);
  }

  /** Whether the node declares no variable, and all of its expressions may be moved and copied. */
  public static boolean isMovable(RelNode rel) {
    return rel.getVariablesSet().isEmpty()
        && expressions(rel).stream().allMatch(Scalars::isMovable);
  }

  /** The node with a function applied to the tree of each of its own sub-queries. */
  public static RelNode mapSubQueries(RelNode rel, UnaryOperator<RelNode> function) {
    if (Scalars.subQueries(expressions(rel)).isEmpty()) {
      return rel;
    }
    return rel.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subQuery) {
            RexSubQuery visited = (RexSubQuery) super.visitSubQuery(subQuery);
            RelNode tree = function.apply(visited.rel);
            return tree == visited.rel ? visited : visited.clone(tree);
          }
        });
  }

  /** The node with a shuttle applied to its own expressions. */
  public static RelNode accept(RelNode rel, RexShuttle shuttle) {
    if (!(rel instanceof Filter filter)) {
      return rel.accept(shuttle);
    }
    // A filter refuses a condition that is a cast for nullability alone.
    RexNode condition =
        RexUtil.removeNullabilityCast(
            rel.getCluster().getTypeFactory(), filter.getCondition().accept(shuttle));
    return condition.equals(filter.getCondition())
        ? filter
        : filter.copy(filter.getTraitSet(), filter.getInput(), condition);
  }
}
