package dev.sieve.runtime.range;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.expr.ProjectOperator;
import dev.sieve.runtime.hash.IndexedRows;
import dev.sieve.runtime.hash.KeyRows;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join's build, indexed for a {@link Search}. Any number of streams may look in it.
 *
 * <p>An operand is computed here for every row, though the residual may guard it. So if one fails,
 * the search stands aside, and the residual decides whether that is an error.
 */
public final class SearchIndex implements Resource {
  /** What stays of a row in each branch once the index is built. */
  private static final int KEPT_BYTES_PER_ROW = 36;

  private final Search search;
  private final List<Search.Equality> joinKeys;
  private final boolean buildIsLeft;
  private final Context context;
  private final MemoryBudget.Reservation memory;
  private final Resources resources = new Resources();
  private final List<BranchIndex> branches = new ArrayList<>();
  private final Supplier<Stage.Step> probeOperands;

  /**
   * Creates an index, which is to be {@link #fill filled}.
   *
   * @param joinKeys the equalities that all branches share, on the columns of the rows themselves
   * @param holder of which the index's memory is a part
   */
  public SearchIndex(
      Search search,
      List<Search.Equality> joinKeys,
      boolean buildIsLeft,
      Context context,
      MemoryBudget.Reservation holder) {
    this.search = search;
    this.joinKeys = joinKeys;
    this.buildIsLeft = buildIsLeft;
    this.context = context;
    this.memory = holder.part();
    this.probeOperands = steps(!buildIsLeft);
    resources.add(memory);
  }

  /** Returns false if the memory is refused. */
  public boolean fill(RowStore build, Claim claim) {
    int size = build.size();
    long bytes = (long) search.bytesPerRow() * size;
    if (!claim.resize(memory, bytes)) {
      return false;
    }
    Column[] operands = build.columns();
    if (search.operands(buildIsLeft) != null) {
      RowStore computed =
          new RowStore(operandColumns(), memory.part(), context.settings().batchSize());
      resources.add(computed);
      Stage.Step step = steps(buildIsLeft).get();
      BatchStream batches = build.replay();
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        Batch values = attempt(step, batch);
        if (values == null) {
          close();
          return true;
        } else if (claim != Claim.TRY) {
          computed.overdraw(values);
        } else if (!computed.tryAdd(values)) {
          return false;
        }
      }
      operands = computed.columns();
    }
    long ranked = 0;
    for (Search.Branch branch : search.branches()) {
      List<BoundWords> bounds =
          branch.inequalities().stream().map(bound -> new BoundWords(bound, buildIsLeft)).toList();
      for (BoundWords bound : bounds) {
        ranked += bound.bytes(operands, size, context.execution());
      }
      if (!claim.resize(memory, bytes + ranked) || !add(branch, bounds, build, operands, claim)) {
        return false;
      }
    }
    memory.overdraw((long) KEPT_BYTES_PER_ROW * branches.size() * size + ranked);
    return true;
  }

  /** The number of branches, which is zero if an operand of the build has failed. */
  public int branches() {
    return branches.size();
  }

  /** Starts the searches of one stream. */
  public Searcher newSearcher() {
    return new Searcher();
  }

  @Override
  public void close() {
    branches.clear();
    resources.close();
  }

  private boolean add(
      Search.Branch branch,
      List<BoundWords> bounds,
      RowStore build,
      Column[] operands,
      Claim claim) {
    List<KeyTable.Key> keys =
        Stream.concat(joinKeys.stream(), branch.equalities().stream())
            .map(Search.Equality::key)
            .toList();
    IndexedRows table = null;
    if (!keys.isEmpty()) {
      Column[] columns = keyColumns(branch, build.columns(), operands, buildIsLeft);
      table =
          IndexedRows.of(keys, new KeyRows(columns, null, build.size()), claim, context, memory);
      if (table == null) {
        return false;
      }
      resources.add(table);
    }
    boolean last = branches.size() + 1 == search.branches().size();
    branches.add(new BranchIndex(table, bounds, operands, build.size(), last, context.execution()));
    return true;
  }

  private Column[] keyColumns(Search.Branch branch, Column[] row, Column[] operands, boolean left) {
    Column[] columns = new Column[joinKeys.size() + branch.equalities().size()];
    for (int k = 0; k < columns.length; k++) {
      columns[k] =
          k < joinKeys.size()
              ? row[joinKeys.get(k).column(left)]
              : operands[branch.equalities().get(k - joinKeys.size()).column(left)];
    }
    return columns;
  }

  private List<Integer> operandColumns() {
    return search.branches().stream()
        .flatMapToInt(
            branch ->
                IntStream.concat(
                    branch.equalities().stream().mapToInt(key -> key.column(buildIsLeft)),
                    branch.inequalities().stream()
                        .mapToInt(bound -> bound.operand(buildIsLeft).column())))
        .distinct()
        .sorted()
        .boxed()
        .toList();
  }

  private Supplier<Stage.Step> steps(boolean left) {
    ProjectOperator operands = search.operands(left);
    return operands == null ? () -> batch -> batch : operands.steps(context);
  }

  /** Returns null if a value makes the step fail. */
  private static @Nullable Batch attempt(Stage.Step step, Batch batch) {
    try {
      return step.apply(batch);
    } catch (RuntimeException e) {
      if (e instanceof SieveException own && !own.reason().isAboutData()) {
        throw e;
      }
      return null;
    }
  }

  /** Finds the build rows that each row of a probe batch may match, each in one branch only. */
  public final class Searcher {
    private final Stage.Step operands = probeOperands.get();
    private final BranchIndex.Cursor[] cursors =
        branches.stream().map(branch -> branch.new Cursor()).toArray(BranchIndex.Cursor[]::new);

    private Searcher() {}

    /**
     * Writes a range for each branch and position, which {@link #take} uses up.
     *
     * @return false if an operand has failed, so that the caller must find the rows itself
     */
    public boolean find(Batch batch, int[][] starts, int[][] ends) {
      Batch values = attempt(operands, batch);
      for (int b = 0; values != null && b < cursors.length; b++) {
        cursors[b].find(
            keyColumns(search.branches().get(b), batch.columns(), values.columns(), !buildIsLeft),
            values.columns(),
            batch.rows(),
            batch.size(),
            starts[b],
            ends[b]);
      }
      return values != null;
    }

    /**
     * Writes more of a position's build rows from {@code at} on, and returns where they end. That
     * is before {@code full} only if the branch has no more.
     *
     * @param settled flags rows that no probe needs any more, which then leave the index
     */
    public int take(
        int branch, int position, int[] into, int at, int full, byte @Nullable [] settled) {
      int kept = at;
      while (true) {
        int end = cursors[branch].take(position, into, kept, full, settled);
        if (branch == 0) {
          return end;
        }
        for (int j = kept; j < end; j++) {
          into[kept] = into[j];
          kept += isFoundEarlier(branch, position, into[j]) ? 0 : 1;
        }
        if (end < full || kept == full) {
          return kept;
        }
      }
    }

    private boolean isFoundEarlier(int branch, int position, int row) {
      for (int b = 0; b < branch; b++) {
        if (cursors[b].finds(position, row)) {
          return true;
        }
      }
      return false;
    }
  }
}
