package dev.sieve.optimizer.joinorder;

import dev.sieve.logical.stats.JoinSelectivity;
import dev.sieve.optimizer.joinorder.JoinGraph.Attachment;
import dev.sieve.optimizer.joinorder.JoinGraph.Condition;
import dev.sieve.optimizer.joinorder.JoinGraph.EqualColumns;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Says whether two trees may be joined, which way round, and at what cost in rows handled. */
final class JoinCosts {
  /** Storing a row in a hash table takes a few times as long as looking one up. */
  private static final double BUILD = 3;

  private final JoinGraph graph;
  private final JoinSizes sizes;
  private final ImmutableBitSet streamed;

  /** The groups of relations that can be joined on keys alone. */
  private final List<ImmutableBitSet> keyedGroups = new ArrayList<>();

  /**
   * {@code streamed} has the relation, if any, that stays on the left, to keep its order or because
   * it may block.
   */
  JoinCosts(JoinGraph graph, JoinSizes sizes, ImmutableBitSet streamed) {
    this.graph = graph;
    this.sizes = sizes;
    this.streamed = streamed;
    graph.equalities().forEach(equal -> JoinGraph.merge(keyedGroups, equal.relations()));
    for (Condition condition : graph.conditions()) {
      if (!condition.operands().isEmpty() && condition.required().cardinality() == 2) {
        JoinGraph.merge(keyedGroups, condition.required());
      }
    }
  }

  /** A tree for each relation. */
  List<JoinTree> leaves() {
    List<ImmutableBitSet> edges = new ArrayList<>();
    graph.conditions().forEach(condition -> edges.add(condition.required()));
    graph.equalities().forEach(equal -> edges.add(equal.relations()));
    for (int i = 0; i < graph.size(); i++) {
      Attachment attachment = graph.relations().get(i).attachment();
      if (attachment != null) {
        edges.add(attachment.required().set(i));
      }
    }
    List<JoinTree> leaves = new ArrayList<>();
    for (int i = 0; i < graph.size(); i++) {
      ImmutableBitSet own = ImmutableBitSet.of(i);
      ImmutableBitSet neighbours =
          ImmutableBitSet.union(edges.stream().filter(own::intersects).toList());
      leaves.add(new JoinTree(own, neighbours, List.of(), sizes.rows(i), 0));
    }
    return leaves;
  }

  /**
   * The join of two trees, or null if it is illegal, or is a cross product and those are not
   * allowed.
   */
  @Nullable JoinTree join(JoinTree a, JoinTree b, boolean allowProduct) {
    Attachment ofA = attachment(a);
    Attachment ofB = attachment(b);
    if (ofA != null) {
      return ofB == null ? attach(b, a, ofA) : null;
    }
    if (ofB != null) {
      return attach(a, b, ofB);
    }
    ImmutableBitSet both = a.relations().union(b.relations());
    boolean keyed = false;
    for (EqualColumns equal : graph.equalities()) {
      keyed |=
          equal.relations().intersects(a.relations())
              && equal.relations().intersects(b.relations());
    }
    boolean tied = keyed;
    for (int i = 0; !keyed && i < graph.conditions().size(); i++) {
      Condition condition = graph.conditions().get(i);
      if (condition.belongsTo(a.relations(), b.relations(), both)) {
        tied = true;
        keyed = condition.isKeyOf(a.relations(), b.relations());
      }
    }
    // Without a key every pair is tested, which is a cross product if keys could join the two.
    boolean product =
        !tied
            || (!keyed
                && keyedGroups.stream()
                    .anyMatch(g -> g.intersects(a.relations()) && g.intersects(b.relations())));
    if (product && !allowProduct) {
      return null;
    }
    return goesLeft(a, b, keyed) ? tree(a, b, both, keyed) : tree(b, a, both, keyed);
  }

  /**
   * The smaller input goes right, where a join builds if in doubt. A lone hash join stays as it was
   * written, since it can build either side.
   */
  private boolean goesLeft(JoinTree a, JoinTree b, boolean keyed) {
    if (streamed.intersects(a.relations()) || streamed.intersects(b.relations())) {
      return streamed.intersects(a.relations());
    }
    boolean written = a.rows() == b.rows() || (keyed && graph.size() == 2);
    return written ? a.first() < b.first() : a.rows() > b.rows();
  }

  private @Nullable JoinTree attach(JoinTree left, JoinTree right, Attachment attachment) {
    if (!left.relations().contains(attachment.required())) {
      return null;
    }
    ImmutableBitSet columns = graph.relations().get(right.first()).columns();
    boolean keyed =
        attachment.conditions().isEmpty()
            || attachment.conditions().stream()
                .anyMatch(c -> !JoinSelectivity.keySides(c, columns).isEmpty());
    return tree(left, right, left.relations().union(right.relations()), keyed);
  }

  private JoinTree tree(JoinTree left, JoinTree right, ImmutableBitSet both, boolean keyed) {
    double rows = sizes.rowsOf(both);
    double smaller = Math.min(left.rows(), right.rows());
    double larger = Math.max(left.rows(), right.rows());
    double work = BUILD * smaller + (keyed ? larger : larger * smaller) + rows;
    return new JoinTree(
        both,
        left.neighbours().union(right.neighbours()),
        List.of(left, right),
        rows,
        left.cost() + right.cost() + work);
  }

  private @Nullable Attachment attachment(JoinTree tree) {
    return tree.isLeaf() ? graph.relations().get(tree.first()).attachment() : null;
  }
}
