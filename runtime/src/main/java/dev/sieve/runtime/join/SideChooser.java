package dev.sieve.runtime.join;

import dev.sieve.runtime.join.probe.JoinType;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.scan.rows.RowInput;

/**
 * Chooses the input that a join builds. Stock Calcite builds the right and streams the left, so the
 * left is read early only where that cannot hang the query, change a value or hold a second
 * connection.
 */
final class SideChooser {
  /** So few rows cost little to fetch and to build, even if they turn out to be the larger side. */
  private static final int FEW_ROWS = 4096;

  /**
   * A local input goes before a remote one up to this size, so that its keys can travel. Nor is a
   * larger one built to spare the right.
   */
  private static final int MODERATE_ROWS = 1 << 20;

  /** The rows that stock Calcite takes a table without statistics to have. */
  private static final int STOCK_GUESS = 100;

  private final HashJoinOperator join;
  private final Side left;
  private final Side right;
  private final Context context;

  /**
   * The input to build.
   *
   * @param maySwap whether the other may be built if this one does not fit
   */
  record Choice(Side build, boolean maySwap) {}

  SideChooser(HashJoinOperator join, Side left, Side right, Context context) {
    this.join = join;
    this.left = left;
    this.right = right;
    this.context = context;
  }

  Choice choose() {
    InputTraits ofLeft = left.input().traits();
    InputTraits ofRight = right.input().traits();
    if (ofLeft.pace() == RowInput.Pace.STREAM || ofRight.pace() == RowInput.Pace.STREAM) {
      // A spilled join needs the end of both inputs, which a stream does not have.
      Side build = ofLeft.pace() == RowInput.Pace.STREAM ? right : left;
      build.setClaim(Claim.NEED);
      return new Choice(build, false);
    }
    boolean firstRowDecides = join.needsOnlyKeys() && join.keys().isEmpty();
    if (firstRowDecides || !ofLeft.keepable() || !canBuildLeftInOrder()) {
      return new Choice(right, false);
    }
    if (ofLeft.isRemote() && ofRight.isRemote()) {
      return new Choice(oneAtATime(), false);
    }
    if (takesKeys(left) || takesKeys(right)) {
      return new Choice(localFirst(ofLeft.isRemote() ? right : left), true);
    }
    if (context.prompt() && !left.isAtHand() && !stockBuildsLeft() && !isPromisedSmaller()) {
      return new Choice(right, true);
    }
    if (rightIsBetterStreamed() && endsWithin(left, MODERATE_ROWS)) {
      return new Choice(left, ofRight.keepable());
    }
    return new Choice(new SideRace(join, left, right, context).smaller(), true);
  }

  private static boolean takesKeys(Side side) {
    return side.input().traits().isRemote() && side.input().gainsFromFilters();
  }

  /**
   * Whether the left input's order, if it matters, can be kept even when the left input is built.
   */
  private boolean canBuildLeftInOrder() {
    return !join.keepOrder()
        || !join.type().makesPairs()
        || (!join.type().keepsUnmatched(false) && !join.hasNullAwareKey());
  }

  /**
   * Stock may have had the inputs of an inner join the other way round, and so never waited for the
   * right one nor kept its values.
   */
  private boolean rightIsBetterStreamed() {
    JoinInput input = right.input();
    if (join.type() != JoinType.INNER
        || join.keepOrder()
        || left.input().expectedRows() > MODERATE_ROWS) {
      return false;
    }
    return !input.traits().keepable()
        || (context.prompt()
            && input.expectedRows() == 0
            && input.traits().plainScan()
            && !right.isAtHand());
  }

  /**
   * A table that declares a row count is trusted to end, where the other choice is a large build.
   */
  private boolean isPromisedSmaller() {
    return join.buildSide() == BuildSide.LEFT && right.input().expectedRows() > FEW_ROWS;
  }

  /** Stock builds the input of an inner join that it takes for the larger. */
  private boolean stockBuildsLeft() {
    return left.input().expectedRows() > STOCK_GUESS && rightIsBetterStreamed();
  }

  /** The size of a remote input is unknown, and the keys of the local one can make it small. */
  private Side localFirst(Side local) {
    if (local == left && context.prompt() && left.input().expectedRows() == 0 && !left.isAtHand()) {
      // The left may block, so it is read first only if the right is too large to fetch on a guess.
      if (right.input().traits().location() != InputTraits.Location.REOPENABLE || isSmall(right)) {
        return right;
      }
    }
    if (local.input().expectedRows() <= MODERATE_ROWS && endsWithin(local, MODERATE_ROWS)) {
      return local;
    }
    return new SideRace(join, left, right, context).smaller();
  }

  /** Chooses between two remote inputs, with only one open at any time. */
  private Side oneAtATime() {
    if (right.input().traits().location() != InputTraits.Location.REOPENABLE || isSmall(right)) {
      return right;
    } else if (left.input().traits().location() == InputTraits.Location.REOPENABLE) {
      return isSmall(left) ? left : right;
    } else if (context.limited()) {
      return right;
    } else if (endsWithin(left, MODERATE_ROWS)) {
      return left;
    }
    left.buffer();
    return right;
  }

  /** Reads an input that can be read again if it has few rows, and otherwise closes it. */
  private boolean isSmall(Side remote) {
    TrialRead trial = remote.startTrial();
    boolean ends = endsWithin(remote, TrialRead.LIMIT - 1);
    if (trial.end() && ends) {
      return true;
    }
    remote.abandon();
    return false;
  }

  private boolean endsWithin(Side side, int rows) {
    SideRace race = new SideRace(join, left, right, context);
    while (!side.isDone() && !race.isFull(side) && side.kept().count() <= rows) {
      side.step();
    }
    return side.isDone();
  }
}
