package dev.sieve.optimizer.pushdown;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Sources;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.logical.stats.Estimator;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Moves the conditions above and of a join into its inputs, and makes an outer join an inner one
 * where they reject its padded rows.
 *
 * <pre>
 * Filter(b.v = 1 AND a.k = 5)               Join(a.k = b.k)
 *   LeftJoin(a.k = b.k)           becomes     Filter(a.k = 5) a
 *     a                                       Filter(b.v = 1 AND b.k = 5) b
 *     b
 * </pre>
 */
final class JoinPushdown {
  private static final Set<JoinRelType> NEED_A_RIGHT_ROW =
      EnumSet.of(JoinRelType.INNER, JoinRelType.SEMI, JoinRelType.RIGHT);

  /** A filter that is added only for speed does not repay its planning on fewer rows. */
  private static final int MANY_ROWS = 1000;

  private final JoinParts join;
  private final RexBuilder rex;
  private final List<RexNode> pair;
  private final List<RexNode> onLeft = new ArrayList<>();
  private final List<RexNode> onRight = new ArrayList<>();
  private final List<RexNode> on = new ArrayList<>();
  private final List<RexNode> after = new ArrayList<>();

  private JoinPushdown(JoinParts join) {
    this.join = join;
    this.rex = Nodes.rex(join.node());
    this.pair = JoinParts.pairFields(join.left(), join.right());
  }

  /** {@code push} applies conditions to an input. */
  static RelNode push(
      JoinParts written, List<RexNode> above, BiFunction<RelNode, List<RexNode>, RelNode> push) {
    JoinParts join =
        new JoinParts(written.node(), narrowedType(written, above), written.conditions());
    JoinPushdown parts = new JoinPushdown(join);
    parts.distribute(above);
    int width = Nodes.width(join.left());
    RelNode joined =
        join.with(
            push.apply(join.left(), parts.onLeft),
            push.apply(join.right(), RexUtil.shift(parts.onRight, -width)),
            parts.on);
    if ((FilterPushdown.isEmpty(joined.getInput(0)) && !join.type().generatesNullsOnLeft())
        || (FilterPushdown.isEmpty(joined.getInput(1)) && NEED_A_RIGHT_ROW.contains(join.type()))) {
      return FilterPushdown.empty(written.node());
    }
    RelNode filtered =
        Nodes.filter(joined, Scalars.substitute(parts.rex, parts.after, Nodes.fields(joined)));
    return Nodes.project(filtered, Nodes.fields(filtered), written.node().getRowType());
  }

  private static JoinRelType narrowedType(JoinParts join, List<RexNode> above) {
    JoinRelType type = join.type();
    int width = Nodes.width(join.left());
    if (type != JoinRelType.LEFT && type != JoinRelType.RIGHT && type != JoinRelType.FULL) {
      return type;
    }
    // The join of a sub-query gains from being inner only by a filter in the sub-query, or a new
    // key.
    List<RexNode> usable =
        join.node() instanceof SubQueryJoin
            ? above.stream()
                .filter(
                    c ->
                        join.isOnRight(Scalars.inputs(c))
                            || (isEquality(c) && hasManyRows(join.left())))
                .toList()
            : above;
    if (type.generatesNullsOnLeft() && rejectsNulls(above, ImmutableBitSet.range(width))) {
      type = type.cancelNullsOnLeft();
    }
    if (type.generatesNullsOnRight()
        && rejectsNulls(usable, ImmutableBitSet.range(width, Nodes.width(join.node())))) {
      type = type.cancelNullsOnRight();
    }
    return type;
  }

  private static boolean rejectsNulls(List<RexNode> conditions, ImmutableBitSet columns) {
    return conditions.stream().anyMatch(condition -> Strong.isNotTrue(condition, columns));
  }

  private void distribute(List<RexNode> above) {
    JoinRelType type = join.type();
    boolean inner = type == JoinRelType.INNER;
    // A mark join tells a condition that is UNKNOWN from one that is FALSE, and a filter does not.
    boolean mark = type == JoinRelType.LEFT_MARK;
    boolean ownToLeft = inner || type == JoinRelType.SEMI || type == JoinRelType.RIGHT;
    boolean ownToRight = !mark && !type.generatesNullsOnLeft();
    for (RexNode condition : join.conditions()) {
      boolean twoValued = mark && !condition.getType().isNullable();
      if (!toInput(condition, ownToLeft, ownToRight || twoValued)) {
        on.add(condition);
      }
    }
    for (RexNode written : above) {
      boolean toLeft = !type.generatesNullsOnLeft();
      boolean toRight = inner || type == JoinRelType.RIGHT;
      ImmutableBitSet used = Scalars.inputs(written);
      boolean overPair =
          inner || (toLeft && join.isOnLeft(used)) || (toRight && join.isOnRight(used));
      RexNode condition = overPair ? overPair(written) : written;
      if (overPair && toInput(condition, toLeft, toRight)) {
        continue;
      }
      // Join ordering places a condition that can fail, since it sees all that may guard it.
      (inner && Fallibility.of(condition) == Fallibility.NONE ? on : after).add(condition);
    }
    if (!mark) {
      addImplied(ownToLeft, ownToRight);
    }
  }

  /** A condition of a join that was outer has nullable references to columns that are not. */
  private RexNode overPair(RexNode condition) {
    return condition.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef ref) {
            return pair.get(ref.getIndex());
          }
        });
  }

  private boolean toInput(RexNode condition, boolean toLeft, boolean toRight) {
    ImmutableBitSet used = Scalars.inputs(condition);
    boolean left = toLeft && join.isOnLeft(used);
    if (!left && !(toRight && join.isOnRight(used))) {
      return false;
    }
    boolean free =
        switch (Fallibility.of(condition)) {
          case NONE -> true;
          case UNKNOWN ->
              Stream.concat(on.stream(), after.stream())
                  .noneMatch(
                      held ->
                          !(isEquality(held) && Fallibility.isHarmless(held))
                              && Scalars.inputs(held).intersects(used));
          case KNOWN -> !Sources.isLocal(left ? join.left() : join.right());
        };
    if (free) {
      (left ? onLeft : onRight).add(condition);
    } else if (Sources.isLocal(left ? join.left() : join.right())) {
      (left ? onLeft : onRight)
          .addAll(
              LenientConditions.of(
                  rex, condition, column -> ColumnOrigins.isStored(join.node(), column)));
    }
    return free;
  }

  private static boolean isEquality(RexNode condition) {
    return condition.isA(SqlKind.EQUALS);
  }

  /** Gives the inputs what the conditions imply for each. The conditions themselves stay. */
  private void addImplied(boolean toLeft, boolean toRight) {
    List<RexNode> implied = new ArrayList<>();
    for (RexNode condition : on) {
      if (toLeft) {
        implied.addAll(Implications.ofOr(rex, condition, join::isOnLeft));
      }
      if (toRight) {
        implied.addAll(Implications.ofOr(rex, condition, join::isOnRight));
      }
    }
    for (RexNode condition : on) {
      for (int column : Scalars.inputs(condition)) {
        int width = Nodes.width(join.left());
        RelNode input = column < width ? join.left() : join.right();
        if (ColumnOrigins.isPadded(input, column < width ? column : column - width)
            && Strong.isNotTrue(condition, ImmutableBitSet.of(column))
            && hasManyRows(input)) {
          implied.add(rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, pair.get(column)));
        }
      }
    }
    List<RexNode> known = Scalars.concat(onLeft, onRight);
    implied.addAll(Implications.ofEqualities(rex, on, known, Sources.isLocal(join.node())));
    for (RexNode condition : implied) {
      List<RexNode> side = join.isOnLeft(Scalars.inputs(condition)) ? onLeft : onRight;
      if ((join.isOnLeft(Scalars.inputs(condition)) ? toLeft : toRight)
          && !side.contains(condition)) {
        side.add(condition);
      }
    }
  }

  private static boolean hasManyRows(RelNode rel) {
    return new Estimator().rows(rel) >= MANY_ROWS;
  }
}
