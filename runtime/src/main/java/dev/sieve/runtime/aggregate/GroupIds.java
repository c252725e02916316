package dev.sieve.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.hash.KeyLookup;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.KeyType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the keys of groups from 0. The keys that a join takes from one build, such as a
 * customer's name and address, first become one {@linkplain BuildRowIds number}, so that the table
 * of the groups has only small integers. The first batch decides which keys those are.
 */
final class GroupIds implements Resource {
  /** One of the ways to ask a table for ids. Returns false if it refuses a new key. */
  @FunctionalInterface
  interface Access {
    Access TRY_ADD = KeyTable::tryAdd;

    Access ADD =
        (table, keys, rows, count, ids) -> {
          table.add(keys, rows, count, ids);
          return true;
        };

    Access FIND =
        (table, keys, rows, count, ids) -> {
          table.find(keys, rows, count, ids);
          return true;
        };

    boolean apply(KeyTable table, Column[] keys, int[] rows, int count, int[] ids);
  }

  /** Writes the id of each row by position, or {@link KeyTable#ABSENT}. */
  @FunctionalInterface
  interface Finder {
    void find(Column[] keys, int[] rows, int count, int[] ids);
  }

  private final List<KeyType> types;
  private final Context context;
  private final MemoryBudget.Reservation holder;
  private final List<BuildRowIds> builds = new ArrayList<>();

  /** The places of the other keys. The table has these, and then a number for each build. */
  private final List<Integer> plain = new ArrayList<>();

  private @Nullable KeyTable table;

  GroupIds(List<KeyType> types, Context context, MemoryBudget.Reservation holder) {
    this.types = types;
    this.context = context;
    this.holder = holder;
  }

  /** Writes the id of each row by position. Returns false if a new key is refused. */
  boolean apply(Access access, Column[] keys, int[] rows, int count, int[] ids) {
    if (table == null) {
      table = plan(keys, rows, count);
    }
    Column[] reduced = new Column[plain.size() + builds.size()];
    int at = 0;
    for (int key : plain) {
      reduced[at++] = keys[key];
    }
    for (BuildRowIds build : builds) {
      Column numbers = build.read(keys, rows, count, access);
      if (numbers == null) {
        return false;
      }
      reduced[at++] = numbers;
    }
    return access.apply(table, reduced, rows, count, ids);
  }

  /** Starts one of the streams that may look for keys at once. No key may be added afterwards. */
  Finder newFinder() {
    if (table == null) {
      return (keys, rows, count, ids) -> Arrays.fill(ids, 0, count, KeyTable.ABSENT);
    }
    KeyLookup groups = table.newLookup();
    List<KeyLookup> numbers = builds.stream().map(BuildRowIds::newLookup).toList();
    return (keys, rows, count, ids) -> {
      List<Column> reduced = new ArrayList<>(Lists.transform(plain, key -> keys[key]));
      for (int b = 0; b < builds.size(); b++) {
        numbers.get(b).find(builds.get(b).pick(keys), rows, count, ids);
        reduced.add(BuildRowIds.asColumn(ids, rows, count));
      }
      groups.find(reduced.toArray(Column[]::new), rows, count, ids);
    };
  }

  int size() {
    return table == null ? 0 : table.size();
  }

  long bytes() {
    return (table == null ? 0 : table.bytes())
        + builds.stream().mapToLong(BuildRowIds::bytes).sum();
  }

  /** Frees the ids by build row, which only adding needs. */
  void forgetRows() {
    builds.forEach(BuildRowIds::forgetRows);
  }

  /** Writes the keys of some groups as columns, from an offset on. They keep the array of ids. */
  void copy(int[] ids, int count, Column[] into, int offset) {
    Column[] stored = requireNonNull(table).keys();
    Gather chosen = new Gather(ids, count, false);
    int at = 0;
    for (int key : plain) {
      into[offset + key] = chosen.apply(stored[at++]);
    }
    for (BuildRowIds build : builds) {
      build.expand(chosen.apply(stored[at++]), count, into, offset);
    }
  }

  /** Forgets all keys. More may be added afterwards. */
  @Override
  public void close() {
    while (!builds.isEmpty()) {
      builds.remove(builds.size() - 1).close();
    }
    plain.clear();
    if (table != null) {
      table.close();
      table = null;
    }
  }

  private KeyTable plan(Column[] keys, int[] rows, int count) {
    Map<Gather, List<Integer>> byGather = new LinkedHashMap<>();
    for (int key = 0; key < keys.length; key++) {
      Gather.View view = BuildRowIds.viewOf(keys[key]);
      if (view != null && !isSlice(view.gather(), rows, count)) {
        byGather.computeIfAbsent(view.gather(), gather -> new ArrayList<>()).add(key);
      }
      plain.add(key);
    }
    for (List<Integer> together : byGather.values()) {
      if (together.size() > 1 || types.get(together.get(0)) != KeyType.Basic.INTEGER) {
        plain.removeAll(together);
        builds.add(
            new BuildRowIds(
                Ints.toArray(together), newTable(typesOf(together)), context.execution().memory()));
      }
    }
    List<KeyType> reduced = typesOf(plain);
    reduced.addAll(Collections.nCopies(builds.size(), KeyType.Basic.INTEGER));
    return newTable(reduced);
  }

  private List<KeyType> typesOf(List<Integer> keys) {
    return keys.stream().map(types::get).collect(Collectors.toCollection(ArrayList::new));
  }

  private KeyTable newTable(List<KeyType> keyTypes) {
    return KeyTable.forGroups(keyTypes, context, holder);
  }

  /** Stored rows that are read in their order come once each, so remembering them gains nothing. */
  private static boolean isSlice(Gather gather, int[] rows, int count) {
    int shift = gather.source(rows[0]) - rows[0];
    return count > 1
        && IntStream.range(0, count).allMatch(i -> gather.source(rows[i]) - rows[i] == shift);
  }
}
