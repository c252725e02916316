package dev.sieve.optimizer.joinorder;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A tree of joins as relations and the conditions between them, in no order. Expressions refer to
 * the columns of all relations, numbered one relation after another.
 *
 * @param outputs the columns of the tree as it was written
 */
record JoinGraph(
    List<Relation> relations,
    List<Condition> conditions,
    List<EqualColumns> equalities,
    List<RexNode> outputs) {

  /**
   * An input of the joins.
   *
   * @param offset the number of its first column
   * @param attachment null if it is inner joined
   */
  record Relation(RelNode rel, int offset, @Nullable Attachment attachment) {
    ImmutableBitSet columns() {
      return ImmutableBitSet.range(offset, offset + Nodes.width(rel));
    }

    /** The number of a mark join's mark, which follows the columns of its right input. */
    int mark() {
      return offset + Nodes.width(rel);
    }
  }

  /**
   * How the right input of a left, semi, anti or mark join is joined. Such a join treats each left
   * row on its own, so its left input may be any join that has the required relations.
   *
   * @param written the join as it was written, of which the type and the class are kept
   */
  record Attachment(JoinParts written, List<RexNode> conditions, ImmutableBitSet required) {}

  /**
   * A condition of an inner join or a filter.
   *
   * @param required the relations that it refers to, and those of its guards
   * @param guards if it can fail, the groups of relations that must be joined before it is tested
   * @param operands if it is an equality, the relations of each operand
   */
  record Condition(
      RexNode expression,
      ImmutableBitSet required,
      List<ImmutableBitSet> guards,
      List<ImmutableBitSet> operands) {

    /** Whether the join of these two is the first that has all that the condition needs. */
    boolean belongsTo(ImmutableBitSet left, ImmutableBitSet right, ImmutableBitSet both) {
      return both.contains(required) && !left.contains(required) && !right.contains(required);
    }

    /**
     * Whether the inputs have passed its guards, so that it need not wait for the join's result.
     */
    boolean isGuardedBy(ImmutableBitSet left, ImmutableBitSet right) {
      return guards.stream().allMatch(guard -> left.contains(guard) || right.contains(guard));
    }

    boolean isKeyOf(ImmutableBitSet left, ImmutableBitSet right) {
      return !operands.isEmpty()
          && isGuardedBy(left, right)
          && ((left.contains(operands.get(0)) && right.contains(operands.get(1)))
              || (left.contains(operands.get(1)) && right.contains(operands.get(0))));
    }
  }

  /**
   * Columns that are all equal, so that any two of their relations can be joined.
   *
   * @param columns the column of each of the {@code relations}
   */
  record EqualColumns(ImmutableBitSet relations, Map<Integer, RexInputRef> columns) {
    RexInputRef columnOf(int relation) {
      return requireNonNull(columns.get(relation));
    }
  }

  int size() {
    return relations.size();
  }

  /** The relation that has a column. */
  Relation relationOf(int column) {
    return relations.get(indexOf(relations, column));
  }

  static int indexOf(List<Relation> relations, int column) {
    int index = relations.size() - 1;
    while (relations.get(index).offset() > column) {
      index--;
    }
    return index;
  }

  /** Adds a group of relations to disjoint groups, as one with all that it overlaps. */
  static void merge(List<ImmutableBitSet> groups, ImmutableBitSet group) {
    ImmutableBitSet merged =
        group.union(ImmutableBitSet.union(groups.stream().filter(group::intersects).toList()));
    groups.removeIf(group::intersects);
    groups.add(merged);
  }

  /** The relations that have some columns. */
  static ImmutableBitSet relationsOf(List<Relation> relations, ImmutableBitSet columns) {
    ImmutableBitSet.Builder found = ImmutableBitSet.builder();
    columns.forEachInt(column -> found.set(indexOf(relations, column)));
    return found.build();
  }
}
