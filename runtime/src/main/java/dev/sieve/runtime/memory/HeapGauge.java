package dev.sieve.runtime.memory;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;

/** Measures the heap, without a collection. */
final class HeapGauge {
  static final long HEAP = Runtime.getRuntime().maxMemory();

  private HeapGauge() {}

  /** The bytes in use, garbage included. */
  static long used() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.totalMemory() - runtime.freeMemory();
  }

  /** About the bytes that were in use after the last collection. */
  static long survived() {
    boolean generational = false;
    long outsideEden = 0;
    long afterCollection = 0;
    for (MemoryPoolMXBean pool : Pools.OF_HEAP) {
      boolean eden = pool.getName().contains("Eden");
      MemoryUsage last = pool.getCollectionUsage();
      generational |= eden;
      outsideEden += eden ? 0 : pool.getUsage().getUsed();
      afterCollection += last == null ? 0 : last.getUsed();
    }
    // A generational collector does not report on its old pool after a young collection.
    return generational ? outsideEden : afterCollection > 0 ? afterCollection : used();
  }

  /** Loading the management classes takes longer than a small query. */
  private static final class Pools {
    static final List<MemoryPoolMXBean> OF_HEAP =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .toList();
  }
}
