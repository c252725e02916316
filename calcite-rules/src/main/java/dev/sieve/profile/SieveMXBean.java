package dev.sieve.profile;

import java.util.List;
import org.apiguardian.api.API;

/** What Sieve is doing in this JVM. The first connection registers it as {@link #NAME}. */
@API(status = API.Status.STABLE)
public interface SieveMXBean {
  String NAME = "dev.sieve:type=Sieve";

  /** The bytes of the heap that all queries together may hold. */
  long getMemoryLimit();

  /** The bytes that running queries hold. */
  long getMemoryUsed();

  /** The bytes that queries have written to spill files since the JVM started. */
  long getBytesSpilled();

  long getPlanCacheHits();

  /** The queries that were looked for in the plan cache, and then planned. */
  long getPlanCacheMisses();

  int getCachedPlans();

  /** The estimated size of the cached plans. */
  long getPlanCacheBytes();

  /** A line for each query of an open connection that has not ended, the oldest first. */
  List<String> getRunningQueries();
}
