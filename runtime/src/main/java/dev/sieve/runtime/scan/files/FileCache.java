package dev.sieve.runtime.scan.files;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import dev.sieve.runtime.scan.table.ScanRun;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the indexes of files and what was decompressed of them, so that a repeated query does not
 * pay again. It takes at most an eighth of the heap, and the collector empties it before a query
 * would run short. A scan counts what it is using in its own budget.
 */
public final class FileCache {
  /** What an entry takes besides its value. */
  private static final int ENTRY_BYTES = 256;

  private static final long CAPACITY = Runtime.getRuntime().maxMemory() / 8;

  private static final Cache<Object, Entry> CACHE =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .softValues()
          .maximumWeight(CAPACITY)
          .<Object, Entry>weigher((key, entry) -> Ints.saturatedCast(ENTRY_BYTES + entry.bytes))
          .build();

  private record Entry(Object value, long bytes) {}

  private FileCache() {}

  /** What a scan has {@linkplain #offer offered} before, if it is still there. */
  public static <T> @Nullable T find(Object key, Class<T> type, ScanRun run) {
    Entry entry = CACHE.getIfPresent(key);
    if (entry == null) {
      return null;
    }
    run.addDecompressed(entry.bytes);
    return type.cast(entry.value);
  }

  public static <T> @Nullable T get(Object key, Class<T> type) {
    Entry entry = CACHE.getIfPresent(key);
    return entry == null ? null : type.cast(entry.value);
  }

  /**
   * Keeps what a scan has decompressed, unless the scan has had half the cache. A larger table so
   * keeps its first pages, where each would otherwise be pushed out before it is used again.
   */
  public static void offer(Object key, Object value, long bytes, ScanRun run) {
    if (run.addDecompressed(bytes) <= CAPACITY / 2) {
      put(key, value, bytes);
    }
  }

  public static void put(Object key, Object value, long bytes) {
    CACHE.put(key, new Entry(value, bytes));
  }
}
