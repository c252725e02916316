package dev.sieve.prepare.cache;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the plans that any connection has made for a statement, and drops the least recently used
 * when they grow too large. It holds them weakly: a plan reaches its tables, so only the connection
 * that made it may keep it alive.
 */
final class PlanIndex {
  /** Connections that have tables of their own each have a plan, and trying one takes time. */
  private static final int MAX_OTHERS_TRIED = 4;

  private final long maxBytes;
  private final ListMultimap<Object, Slot> slots = ArrayListMultimap.create(16, 1);
  private final Set<Slot> oldestFirst = new LinkedHashSet<>();
  private final ReferenceQueue<Entry> collected = new ReferenceQueue<>();
  private long bytes;

  PlanIndex(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** A plan, with what must hold for it to be used. */
  final class Entry {
    final Object plan;
    final Object typing;
    final CatalogAnswers answers;
    private final Set<Entry> keeper;
    private final Slot slot;

    private Entry(
        Object key,
        Object plan,
        Object typing,
        CatalogAnswers answers,
        Set<Entry> keeper,
        long size) {
      this.plan = plan;
      this.typing = typing;
      this.answers = answers;
      this.keeper = keeper;
      this.slot = new Slot(this, key, size, collected);
    }
  }

  private static final class Slot extends WeakReference<Entry> {
    final Object key;
    final long size;

    Slot(Entry entry, Object key, long size, ReferenceQueue<Entry> queue) {
      super(entry, queue);
      this.key = key;
      this.size = size;
    }
  }

  /** A keeper's plan of a statement, and then the ones of others that were used last. */
  synchronized List<Entry> plansOf(Object key, Set<Entry> keeper) {
    List<Entry> plans = new ArrayList<>();
    for (Slot slot : Lists.reverse(slots.get(key))) {
      Entry entry = slot.get();
      if (entry != null && keeper.contains(entry)) {
        plans.add(0, entry);
      } else if (entry != null && plans.size() < MAX_OTHERS_TRIED) {
        plans.add(entry);
      }
    }
    return plans;
  }

  synchronized void markUsed(Entry entry) {
    Slot slot = entry.slot;
    if (oldestFirst.remove(slot)) {
      oldestFirst.add(slot);
      List<Slot> siblings = slots.get(slot.key);
      if (siblings.size() > 1) {
        siblings.remove(slot);
        siblings.add(slot);
      }
    }
  }

  /**
   * Adds a plan in place of the keeper's last for that statement, unless it would crowd out most
   * others.
   *
   * @param key holds no object of a host's
   * @param keeper holds the plan until it is dropped
   */
  synchronized void add(
      Object key,
      Object plan,
      Object typing,
      CatalogAnswers answers,
      Set<Entry> keeper,
      long size) {
    if (size > maxBytes / 2) {
      return;
    }
    dropCollected();
    plansOf(key, keeper).stream()
        .filter(keeper::contains)
        .findFirst()
        .ifPresent(old -> drop(old.slot));
    Entry entry = new Entry(key, plan, typing, answers, keeper, size);
    keeper.add(entry);
    slots.put(key, entry.slot);
    oldestFirst.add(entry.slot);
    bytes += size;
    while (bytes > maxBytes) {
      drop(oldestFirst.iterator().next());
    }
  }

  synchronized int size() {
    dropCollected();
    return oldestFirst.size();
  }

  synchronized long bytes() {
    dropCollected();
    return bytes;
  }

  private void dropCollected() {
    for (Reference<?> slot = collected.poll(); slot != null; slot = collected.poll()) {
      drop((Slot) slot);
    }
  }

  private void drop(Slot slot) {
    if (oldestFirst.remove(slot)) {
      slots.remove(slot.key, slot);
      bytes -= slot.size;
      Entry entry = slot.get();
      if (entry != null) {
        entry.keeper.remove(entry);
      }
    }
  }
}
