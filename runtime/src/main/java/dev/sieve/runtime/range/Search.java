package dev.sieve.runtime.range;

import dev.sieve.runtime.expr.ProjectOperator;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.sort.ValueOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an index can tell of a join's residual: a pair of rows passes it only if the pair meets all
 * equalities and inequalities of some branch. The residual still tests each pair that is found.
 *
 * @param left computes the columns of the left operands, or is null if the left rows have them all
 */
public record Search(
    @Nullable ProjectOperator left, @Nullable ProjectOperator right, List<Branch> branches) {
  /** What a row takes in each branch's index while that is built. */
  private static final int BYTES_PER_ROW = 72;

  /** One way to match, with two inequalities at most. */
  public record Branch(List<Equality> equalities, List<Inequality> inequalities) {}

  /** A column of each side, which must be equal. */
  public record Equality(int left, int right, KeyTable.Key key) {
    int column(boolean leftSide) {
      return leftSide ? left : right;
    }
  }

  /** A column of one side, and whether a NULL in it meets the inequality, as an open end does. */
  public record Operand(int column, boolean nullPasses) {}

  /**
   * An operand of one side that must be below one of the other.
   *
   * @param scale the greater of the two, if they are DECIMALs
   */
  public record Inequality(
      Operand left,
      Operand right,
      boolean leftIsLess,
      boolean strict,
      ValueOrder order,
      int scale) {
    Operand operand(boolean leftSide) {
      return leftSide ? left : right;
    }
  }

  /** About what the index takes for each row of the build. */
  public int bytesPerRow() {
    return BYTES_PER_ROW * branches.size();
  }

  @Nullable ProjectOperator operands(boolean leftSide) {
    return leftSide ? left : right;
  }
}
