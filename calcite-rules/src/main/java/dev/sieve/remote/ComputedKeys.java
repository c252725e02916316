package dev.sieve.remote;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.remote.run.RemoteDatabase;
import dev.sieve.remote.sql.Casts;
import dev.sieve.remote.text.Product;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Has a database compute its side of a mixed join's keys, because only a column can be filtered by
 * the other side's keys. It also computes the comparisons among its own columns that are left in
 * the join's condition.
 *
 * <pre>
 * Join(f.k + 1 = l.k)          Project
 *   Scan(r.fact f)       =&gt;      Join(f.key = l.k)
 *   Scan(local l)                  Project(*, key = k + 1), Scan(r.fact f)
 *                                  Scan(local l)
 * </pre>
 */
final class ComputedKeys {
  private ComputedKeys() {}

  /** Returns the join's own node if it has no such key. */
  static RelNode project(JoinParts given, Databases databases) {
    JoinParts join =
        new JoinParts(
            given.node(),
            given.type(),
            given.conditions().stream()
                .map(condition -> typed(condition, given, databases))
                .toList());
    int width = Nodes.width(join.left());
    List<RexNode> onLeft = new ArrayList<>();
    List<RexNode> onRight = new ArrayList<>();
    for (RexNode operand : join.isMovable() ? candidates(join) : Set.<RexNode>of()) {
      ImmutableBitSet fields = Scalars.inputs(operand);
      if (join.isOnLeft(fields) && computes(join.left(), operand, databases)) {
        onLeft.add(operand);
      } else if (join.isOnRight(fields)
          && computes(join.right(), RexUtil.shift(operand, -width), databases)) {
        onRight.add(operand);
      }
    }
    if (onLeft.isEmpty() && onRight.isEmpty()) {
      return join.node();
    }
    RelNode left = Nodes.append(join.left(), onLeft);
    RelNode right = Nodes.append(join.right(), RexUtil.shift(onRight, -width));
    List<RexNode> pair = JoinParts.pairFields(left, right);
    RexShuttle toColumns =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            if (onLeft.contains(call)) {
              return pair.get(width + onLeft.indexOf(call));
            }
            return onRight.contains(call)
                ? pair.get(pair.size() - onRight.size() + onRight.indexOf(call))
                : super.visitCall(call);
          }

          @Override
          public RexNode visitInputRef(RexInputRef ref) {
            return ref.getIndex() < width ? ref : RexUtil.shift(ref, onLeft.size());
          }
        };
    RelNode joined = join.with(left, right, toColumns.apply(join.conditions()));
    List<RexNode> columns = Nodes.fields(joined);
    columns.subList(width, width + onLeft.size()).clear();
    return Nodes.project(
        joined, columns.subList(0, Nodes.width(join.node())), join.node().getRowType());
  }

  /**
   * Calcite knows PostgreSQL's {@code uuid} and {@code citext} only as ANY, which is no key. Such a
   * column takes the type of the UUID or the string that it is compared with.
   */
  private static RexNode typed(RexNode condition, JoinParts join, Databases databases) {
    RexNode bare = Scalars.withoutTruthTest(condition);
    for (int side = 0;
        bare instanceof RexCall equality && equality.isA(SqlKind.EQUALS) && side < 2;
        side++) {
      RexNode column = equality.operands.get(side);
      RexNode other = Casts.withoutWidening(equality.operands.get(1 - side));
      boolean text = SqlTypeUtil.isCharacter(other.getType());
      if (column instanceof RexInputRef
          && isUntyped(column)
          && (text || other.getType().getSqlTypeName() == SqlTypeName.UUID)) {
        RemoteDatabase database =
            databases.of(join.isOnLeft(Scalars.inputs(column)) ? join.left() : join.right());
        if (database != null && database.dialect().product() == Product.POSTGRESQL) {
          RexBuilder rex = Nodes.rex(join.node());
          RelDataType type =
              rex.getTypeFactory().createSqlType(text ? SqlTypeName.VARCHAR : SqlTypeName.UUID);
          RexNode cast =
              rex.makeAbstractCast(
                  rex.getTypeFactory()
                      .createTypeWithNullability(type, column.getType().isNullable()),
                  column,
                  false);
          RexNode keyed = equality.clone(equality.getType(), List.of(cast, other));
          return bare.equals(condition)
              ? keyed
              : ((RexCall) condition).clone(condition.getType(), List.of(keyed));
        }
      }
    }
    return condition;
  }

  private static boolean isCastOfUntyped(RexCall call) {
    return call.isA(SqlKind.CAST)
        && call.operands.get(0) instanceof RexInputRef column
        && isUntyped(column)
        && (SqlTypeUtil.isCharacter(call.getType())
            || call.getType().getSqlTypeName() == SqlTypeName.UUID);
  }

  private static boolean isUntyped(RexNode node) {
    return node.getType().getSqlTypeName() == SqlTypeName.ANY;
  }

  private static Set<RexNode> candidates(JoinParts join) {
    Set<RexNode> found = new LinkedHashSet<>(keyOperands(join));
    new RexVisitorImpl<Boolean>(true) {
      @Override
      public Boolean visitCall(RexCall call) {
        if (Portability.needsDatabase(call) && Fallibility.isHarmless(call)) {
          found.add(call);
        }
        visitEach(call.operands);
        return true;
      }
    }.visitEach(join.conditions());
    found.removeIf(expression -> Scalars.inputs(expression).isEmpty());
    return found;
  }

  private static List<RexNode> keyOperands(JoinParts join) {
    return join.conditions().stream()
        .map(Scalars::withoutTruthTest)
        .filter(
            condition ->
                condition.isA(SqlKind.EQUALS) || condition.isA(SqlKind.IS_NOT_DISTINCT_FROM))
        .filter(
            equality ->
                !join.isOnLeft(Scalars.inputs(equality))
                    && !join.isOnRight(Scalars.inputs(equality)))
        .flatMap(equality -> ((RexCall) equality).operands.stream())
        .filter(
            operand ->
                operand instanceof RexCall call
                    && (Fallibility.isHarmless(call) || isCastOfUntyped(call)))
        .distinct()
        .toList();
  }

  private static boolean computes(RelNode input, RexNode key, Databases databases) {
    return databases.of(input) != null
        && databases.sendable(Nodes.project(input, List.of(key))) != null;
  }
}
