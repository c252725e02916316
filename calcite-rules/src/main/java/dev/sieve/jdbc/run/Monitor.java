package dev.sieve.jdbc.run;

import com.google.common.collect.MapMaker;
import dev.sieve.prepare.cache.PlanCache;
import dev.sieve.profile.SieveMXBean;
import dev.sieve.runtime.memory.HeapBudget;
import dev.sieve.runtime.spill.SpillArea;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import javax.management.JMException;
import javax.management.ObjectName;

/** The JVM's {@link SieveMXBean}. It asks the connections, so a query pays nothing for it. */
public final class Monitor implements SieveMXBean {
  private static final Monitor INSTANCE = register();

  private final Set<Supervisor> connections =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  private Monitor() {}

  /** Shows a connection's queries for as long as it is in use. */
  public static void watch(Supervisor connection) {
    INSTANCE.connections.add(connection);
  }

  private static Monitor register() {
    Monitor monitor = new Monitor();
    try {
      ManagementFactory.getPlatformMBeanServer().registerMBean(monitor, new ObjectName(NAME));
    } catch (JMException | SecurityException e) {
      // Another class loader's Sieve may have the name. Queries run without the bean.
      System.getLogger(SieveMXBean.class.getName())
          .log(System.Logger.Level.WARNING, "Cannot register " + NAME, e);
    }
    return monitor;
  }

  @Override
  public long getMemoryLimit() {
    return HeapBudget.limit();
  }

  @Override
  public long getMemoryUsed() {
    return HeapBudget.used();
  }

  @Override
  public long getBytesSpilled() {
    return SpillArea.bytesSpilled();
  }

  @Override
  public long getPlanCacheHits() {
    return PlanCache.figures().hits();
  }

  @Override
  public long getPlanCacheMisses() {
    return PlanCache.figures().misses();
  }

  @Override
  public int getCachedPlans() {
    return PlanCache.figures().plans();
  }

  @Override
  public long getPlanCacheBytes() {
    return PlanCache.figures().bytes();
  }

  @Override
  public List<String> getRunningQueries() {
    return connections.stream()
        .flatMap(Supervisor::runs)
        .sorted(Comparator.comparingLong(QueryRun::startNanos))
        .map(QueryRun::describe)
        .toList();
  }
}
