package dev.sieve.remote;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Plans;
import dev.sieve.remote.operator.ExactText;
import dev.sieve.remote.run.RemoteDatabase;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Takes a sort and its limit down to the databases, past what Sieve has to run itself.
 *
 * <pre>
 * Sort(f.id, fetch=5)              Sort(f.id, fetch=5)
 *   LeftJoin                =&gt;       LeftJoin
 *     Scan(r.fact f)                   Sort(f.id, fetch=5), Scan(r.fact f)
 *     Scan(local)                      Scan(local)
 * </pre>
 */
final class LimitDescent {
  private final Databases databases;

  LimitDescent(Databases databases) {
    this.databases = databases;
  }

  /** Returns the same node if it reaches no database. */
  RelNode rewrite(Sort sort) {
    RelNode moved =
        beneathProjects(sort, sort.getInput(), sort.getCollation().getFieldCollations());
    if (moved != null || sort.fetch == null) {
      return moved == null ? sort : withOrderOf(sort, moved);
    }
    RelNode input =
        firstRows(sort.getInput(), sort.getCollation().getFieldCollations(), rows(sort));
    return Plans.withInputs(sort, List.of(input));
  }

  /** Moves the sort beneath the functions that its database lacks, so that it runs only there. */
  private @Nullable RelNode beneathProjects(Sort sort, RelNode rel, List<RelFieldCollation> keys) {
    boolean idle = keys.isEmpty() && sort.offset == null && sort.fetch == null;
    if (idle || databases.of(rel) == null) {
      return null;
    }
    RelNode sorted =
        databases.sendable(
            LogicalSort.create(rel, RelCollations.of(keys), sort.offset, sort.fetch));
    if (sorted != null || !(rel instanceof Project project) || project.containsOver()) {
      return sorted;
    }
    Keyed below = keysBeneath(project, keys);
    RelNode input = below == null ? null : beneathProjects(sort, below.rel(), below.keys());
    return input == null ? null : over(project, input);
  }

  private static RelNode withOrderOf(Sort sort, RelNode moved) {
    return moved instanceof Project project
        ? project.copy(
            sort.getTraitSet(), project.getInput(), project.getProjects(), sort.getRowType())
        : moved;
  }

  /** The tree without some of the rows that cannot be among its first so many. */
  private RelNode firstRows(RelNode rel, List<RelFieldCollation> keys, RexNode count) {
    RelNode limited = limit(rel, keys, count);
    if (limited != null) {
      return limited;
    } else if (rel instanceof Project project && !project.containsOver()) {
      Keyed below = keysBeneath(project, keys);
      RelNode input = below == null ? null : firstRows(below.rel(), below.keys(), count);
      return below == null || input == null || input == below.rel() ? rel : over(project, input);
    } else if (rel instanceof Union union && union.all) {
      return Plans.mapInputs(rel, input -> firstRows(input, keys, count));
    }
    JoinParts join = JoinParts.of(rel);
    if (join == null) {
      return rel;
    }
    // Each row of a preserved side gives at least one, with its own keys.
    int width = Nodes.width(join.left());
    boolean keepsLeft = join.type() == JoinRelType.LEFT || join.type() == JoinRelType.LEFT_MARK;
    if (keepsLeft && keys.stream().allMatch(key -> key.getFieldIndex() < width)) {
      return Plans.withInputs(rel, List.of(firstRows(join.left(), keys, count), join.right()));
    } else if (join.type() == JoinRelType.RIGHT
        && keys.stream().allMatch(key -> key.getFieldIndex() >= width)) {
      List<RelFieldCollation> shifted = keys.stream().map(key -> key.shift(-width)).toList();
      return Plans.withInputs(rel, List.of(join.left(), firstRows(join.right(), shifted, count)));
    }
    return rel;
  }

  /** Sieve sorts these rows again, so the database must choose them in Sieve's order. */
  private @Nullable RelNode limit(RelNode rel, List<RelFieldCollation> keys, RexNode count) {
    RemoteDatabase database = databases.of(rel);
    if (database == null) {
      return null;
    }
    List<RexNode> columns = Nodes.fields(rel);
    List<RelFieldCollation> order = new ArrayList<>();
    for (RelFieldCollation key : keys) {
      RexNode field = Nodes.field(rel, key.getFieldIndex());
      RelDataType type = field.getType();
      if (SqlTypeUtil.isCharacter(type) && ExactText.isKnownTo(database.dialect())) {
        order.add(key.withFieldIndex(columns.size()));
        columns.add(Nodes.rex(rel).makeCall(ExactText.INSTANCE, field));
      } else if (SqlTypeUtil.isNumeric(type)
          || SqlTypeUtil.isDatetime(type)
          || SqlTypeUtil.isBoolean(type)
          || SqlTypeUtil.isCharacter(type)) {
        order.add(key);
      } else {
        return null;
      }
    }
    RelNode sorted =
        LogicalSort.create(Nodes.project(rel, columns), RelCollations.of(order), null, count);
    RelNode result =
        Nodes.project(sorted, Nodes.fields(sorted, 0, Nodes.width(rel)), rel.getRowType());
    return databases.sendable(result) == null ? null : result;
  }

  /** A tree, and the keys to sort it by. */
  private record Keyed(RelNode rel, List<RelFieldCollation> keys) {}

  /** A key that a database computes becomes a further column of the input. */
  private @Nullable Keyed keysBeneath(Project project, List<RelFieldCollation> keys) {
    RelNode input = project.getInput();
    List<RexNode> computed = new ArrayList<>();
    List<RelFieldCollation> moved = new ArrayList<>();
    for (RelFieldCollation key : keys) {
      RexNode value = project.getProjects().get(key.getFieldIndex());
      if (value instanceof RexInputRef column) {
        moved.add(key.withFieldIndex(column.getIndex()));
      } else if (!(value instanceof RexLiteral)) {
        moved.add(key.withFieldIndex(Nodes.width(input) + computed.size()));
        computed.add(value);
      }
    }
    if (moved.stream().map(RelFieldCollation::getFieldIndex).distinct().count() < moved.size()) {
      return null;
    } else if (computed.isEmpty()) {
      return new Keyed(input, moved);
    }
    RelNode wider = Nodes.append(input, computed);
    return computed.stream().allMatch(Scalars::isDeterministic) && databases.sendable(wider) != null
        ? new Keyed(wider, moved)
        : null;
  }

  private static RelNode over(Project project, RelNode input) {
    return LogicalProject.create(
        input,
        project.getHints(),
        project.getProjects(),
        project.getRowType(),
        project.getVariablesSet());
  }

  /** The rows that a sort reads before it ends. */
  private static RexNode rows(Sort sort) {
    RexNode fetch = requireNonNull(sort.fetch);
    RexBuilder rex = Nodes.rex(sort);
    if (sort.offset == null) {
      return fetch;
    } else if (sort.offset instanceof RexLiteral && fetch instanceof RexLiteral) {
      return Scalars.integer(
          rex,
          LongMath.saturatedAdd(RexLiteral.longValue(sort.offset), RexLiteral.longValue(fetch)));
    }
    RelDataType wide = rex.getTypeFactory().createSqlType(SqlTypeName.BIGINT);
    return rex.makeCall(
        SqlStdOperatorTable.PLUS, rex.makeCast(wide, sort.offset), rex.makeCast(wide, fetch));
  }
}
