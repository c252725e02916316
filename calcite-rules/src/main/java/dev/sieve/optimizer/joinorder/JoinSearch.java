package dev.sieve.optimizer.joinorder;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds a cheap tree: the cheapest, by dynamic programming, if that takes no more than a fixed
 * amount of work, and else a greedy one. Either makes a cross product only when no other join is
 * left.
 */
final class JoinSearch {
  /** Pairs of trees to look at. A millisecond or two, and enough for a chain of 25 tables. */
  private static final int MAX_PAIRS = 100_000;

  /** Joins to cost. As long again, and enough for a star of 10 tables or a clique of 8. */
  private static final int MAX_JOINS = 4_000;

  /** A table with so many neighbours is in more than {@link #MAX_JOINS} joins, so none is tried. */
  private static final int LARGE_STAR = 10;

  private final JoinCosts costs;
  private final Runnable checkStop;

  JoinSearch(JoinCosts costs, Runnable checkStop) {
    this.costs = costs;
    this.checkStop = checkStop;
  }

  /** Joins all of the trees, and only greedily unless {@code exhaustive}. */
  JoinTree best(List<JoinTree> parts, boolean exhaustive) {
    List<JoinTree> groups = exhaustive && !hasLargeStar(parts) ? exhaustively(parts) : parts;
    JoinTree byWork = finish(groups, JoinSearch::work);
    JoinTree byGrowth = groups.size() > 2 ? finish(groups, JoinSearch::growth) : byWork;
    return byGrowth.cost() < byWork.cost() ? byGrowth : byWork;
  }

  /** Joins the trees as far as that takes no cross product. */
  List<JoinTree> connect(List<JoinTree> parts) {
    return greedily(parts, JoinSearch::work);
  }

  private JoinTree finish(List<JoinTree> parts, ToDoubleFunction<JoinTree> rank) {
    List<JoinTree> trees = greedily(parts, rank);
    while (trees.size() > 1) {
      trees =
          greedily(replace(trees, requireNonNull(bestStep(trees, JoinSearch::work, true))), rank);
    }
    return trees.get(0);
  }

  private List<JoinTree> greedily(List<JoinTree> parts, ToDoubleFunction<JoinTree> rank) {
    List<JoinTree> trees = parts;
    for (JoinTree step; (step = bestStep(trees, rank, false)) != null; ) {
      trees = replace(trees, step);
    }
    return trees;
  }

  /** The cost of a tree's last join. Going by it joins small tables to each other first. */
  private static double work(JoinTree tree) {
    return tree.cost() - tree.inputs().get(0).cost() - tree.inputs().get(1).cost();
  }

  /**
   * The rows of a tree for each row of its left input. Going by it leaves idle joins to the end.
   */
  private static double growth(JoinTree tree) {
    return tree.rows() / tree.inputs().get(0).rows();
  }

  /** The best tree of each connected group of the parts, or the parts if that is too much work. */
  private List<JoinTree> exhaustively(List<JoinTree> parts) {
    List<Collection<JoinTree>> bySize = new ArrayList<>(List.of(List.of(), parts));
    long pairs = 0;
    int joins = 0;
    for (int size = 2; size <= parts.size(); size++) {
      checkStop.run();
      Map<ImmutableBitSet, JoinTree> best = new LinkedHashMap<>();
      for (int small = 1; small <= size / 2; small++) {
        Collection<JoinTree> others = bySize.get(size - small);
        for (JoinTree a : bySize.get(small)) {
          pairs += others.size();
          if (pairs > MAX_PAIRS || joins > MAX_JOINS) {
            return parts;
          }
          for (JoinTree b : others) {
            if (a.neighbours().intersects(b.relations())
                && !a.relations().intersects(b.relations())
                && (2 * small < size || a.first() < b.first())) {
              joins++;
              JoinTree tree = costs.join(a, b, false);
              if (tree != null) {
                best.merge(tree.relations(), tree, (x, y) -> y.cost() < x.cost() ? y : x);
              }
            }
          }
        }
      }
      bySize.add(List.copyOf(best.values()));
    }
    List<JoinTree> largest = new ArrayList<>();
    for (Collection<JoinTree> trees : Lists.reverse(bySize)) {
      for (JoinTree tree : trees) {
        if (largest.stream().noneMatch(other -> other.relations().intersects(tree.relations()))) {
          largest.add(tree);
        }
      }
    }
    return largest;
  }

  /** The join of two of the trees that has the lowest rank. */
  private @Nullable JoinTree bestStep(
      List<JoinTree> trees, ToDoubleFunction<JoinTree> rank, boolean allowProduct) {
    checkStop.run();
    JoinTree best = null;

    for (int i = 0; i < trees.size(); i++) {
      for (JoinTree b : trees.subList(i + 1, trees.size())) {
        JoinTree a = trees.get(i);
        JoinTree tree =
            allowProduct || a.neighbours().intersects(b.relations())
                ? costs.join(a, b, allowProduct)
                : null;
        if (tree != null && (best == null || rank.applyAsDouble(tree) < rank.applyAsDouble(best))) {
          best = tree;
        }
      }
    }
    return best;
  }

  private static List<JoinTree> replace(List<JoinTree> trees, JoinTree joined) {
    List<JoinTree> rest = new ArrayList<>(trees);
    rest.removeIf(tree -> joined.relations().intersects(tree.relations()));
    rest.add(joined);
    return rest;
  }

  private static boolean hasLargeStar(List<JoinTree> parts) {
    return parts.stream()
        .anyMatch(
            hub ->
                parts.stream().filter(part -> hub.neighbours().intersects(part.relations())).count()
                    > LARGE_STAR);
  }
}
