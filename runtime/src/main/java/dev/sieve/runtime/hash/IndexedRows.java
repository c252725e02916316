package dev.sieve.runtime.hash;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.set.KeyBitmap;
import dev.sieve.runtime.set.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table of the keys of rows that are all at hand, and the id of each row's key. A small table
 * is one that all threads share. A large one is split by hash, and the threads build its
 * partitions.
 */
public final class IndexedRows implements Resource {
  /**
   * From this many batches of rows on, a hash table is far larger than the cache, and slow to fill
   * from one thread.
   */
  private static final int LEAST_PARTITIONED_BATCHES = 64;

  private final KeyRows rows;
  private final Context context;
  private final Claim claim;
  private final MemoryBudget.Reservation idMemory;
  private final Resources resources = new Resources();
  private final List<MemoryBudget.Reservation> parts = new ArrayList<>();
  private @Nullable KeyIndex index;
  private int @Nullable [] ids;
  private int idLimit;
  private int partitions;

  private IndexedRows(KeyRows rows, Claim claim, Context context, MemoryBudget.Reservation holder) {
    this.rows = rows;
    this.claim = claim;
    this.context = context;
    this.idMemory = holder.part();
    resources.add(idMemory);
  }

  /** Returns null if the memory is refused. */
  public static @Nullable IndexedRows of(
      List<KeyTable.Key> keys,
      KeyRows rows,
      Claim claim,
      Context context,
      MemoryBudget.Reservation holder) {

    IndexedRows indexed = new IndexedRows(rows, claim, context, holder);
    try {
      indexed.build(keys);
    } finally {
      if (indexed.index == null) {
        indexed.close();
      }
    }
    return indexed.index == null ? null : indexed;
  }

  /** The number of rows from which a hash table is partitioned. */
  public static int leastPartitioned(Settings settings) {
    return LEAST_PARTITIONED_BATCHES * settings.batchSize();
  }

  public KeyIndex index() {
    return requireNonNull(index);
  }

  /** All ids are below this. */
  public int idLimit() {
    return idLimit;
  }

  /** The number of partitions, or zero if the table is one. */
  public int partitions() {
    return partitions;
  }

  public long bytes() {
    return parts.stream().mapToLong(MemoryBudget.Reservation::bytes).sum();
  }

  /**
   * The id of the key at each position, or {@link KeyTable#ABSENT}. Null if each key has one row,
   * whose position is its id.
   */
  public int @Nullable [] ids() {
    return ids;
  }

  /** Frees the memory of {@link #ids}. */
  public void dropIds() {
    ids = null;
    idMemory.close();
  }

  @Override
  public void close() {
    index = null;
    ids = null;
    resources.close();
  }

  private void build(List<KeyTable.Key> keys) {
    if (!claim.resize(idMemory, (long) Integer.BYTES * rows.size())) {
      return;
    }
    KeyLayout layout = KeyLayout.choose(keys, List.of(rows), true, context, idMemory);
    resources.add(layout);
    KeyLayout.Reader reader = layout.newReader(true, true);
    RankTable.Survey survey = new RankTable.Survey(rows.size());
    boolean close =
        layout.isWord()
            && rows.forEach(
                context.execution(),
                (from, some, count) -> survey.add(reader.read(rows.columns(), some, count)));
    KeyRange range = close ? survey.range() : null;
    if (range != null) {
      buildRanked(layout, reader, survey, range);
    } else if (keys.isEmpty() || rows.size() < leastPartitioned(context.settings())) {
      buildShared(layout, reader);
    } else {
      buildPartitioned(layout);
    }
  }

  private void buildRanked(
      KeyLayout layout, KeyLayout.Reader reader, RankTable.Survey survey, KeyRange range) {
    if (!claim.resize(newPart(), RankTable.bytes(range))) {
      return;
    }
    KeyBitmap bitmap = new KeyBitmap(range);
    rows.forEach(
        context.execution(),
        (from, some, count) -> {
          KeyBatch batch = reader.read(rows.columns(), some, count);
          batch.packValues();
          bitmap.addAll(batch.values, batch.valueCount);
          return true;
        });
    RankTable table = new RankTable(survey, bitmap);
    if (!survey.isAscending()) {
      int[] all = new int[rows.size()];
      int[] found = new int[rows.longestRun()];
      rows.forEach(
          context.execution(),
          (from, some, count) -> {
            table.find(reader.read(rows.columns(), some, count), found);
            System.arraycopy(found, 0, all, from, count);
            return true;
          });
      ids = all;
    }
    idLimit = table.size();
    index = new KeyIndex(layout, table, range, context);
  }

  private void buildShared(KeyLayout layout, KeyLayout.Reader reader) {
    MemoryBudget budget = context.execution().memory();
    IdTable.Builder table =
        layout.newBuilder(
            KeyHash.random(),
            new TableDemand(true, rows.size(), budget.available() / 2),
            budget,
            newPart());
    int[] all = new int[rows.size()];
    int[] found = new int[rows.longestRun()];
    if (rows.forEach(
        context.execution(),
        (from, some, count) -> {
          KeyBatch batch = reader.read(rows.columns(), some, count);
          if (!table.insert(batch, found, claim)) {
            return false;
          }
          batch.markDead(found);
          System.arraycopy(found, 0, all, from, count);
          return true;
        })) {
      idLimit = table.size();
      ids = idLimit == all.length ? null : all;
      index = new KeyIndex(layout, table.finish(), table.range(), context);
    }
  }

  private void buildPartitioned(KeyLayout layout) {
    PartitionedTable table =
        layout.isWord()
            ? new PartitionedWordTable(rows.size())
            : new PartitionedGeneralTable(rows.size());
    try (RowPartitions split = new RowPartitions(rows, layout, table, context, idMemory.part())) {
      if (!split.fill(claim)) {
        return;
      }
      partitions = table.partitions();
      List<MemoryBudget.Reservation> memory =
          Stream.generate(this::newPart).limit(partitions).toList();
      AtomicBoolean refused = new AtomicBoolean();
      context
          .execution()
          .scheduler()
          .forEach(
              partitions,
              p -> {
                context.execution().checkStop();
                if (!refused.get() && !table.build(p, split, claim, memory.get(p))) {
                  refused.set(true);
                }
              });
      if (!refused.get()) {
        idLimit = rows.size();
        ids = table.size() == split.liveRows() ? null : split.ids();
        index = new KeyIndex(layout, table, null, context);
      }
    }
  }

  private MemoryBudget.Reservation newPart() {
    MemoryBudget.Reservation part = idMemory.part();
    parts.add(part);
    resources.add(part);
    return part;
  }
}
