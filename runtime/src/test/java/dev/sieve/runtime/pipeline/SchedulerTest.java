package dev.sieve.runtime.pipeline;

import static com.google.common.base.Preconditions.checkState;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.SpillSettings;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.threads.WorkerPool;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;

/** The threads of an execution. */
class SchedulerTest {
  @Test
  void eachTaskRunsOnceOnThreadsThatEndWhenIdle() throws InterruptedException {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    AtomicIntegerArray runs = new AtomicIntegerArray(3);
    Scheduler scheduler = scheduler(3, false);
    for (int round = 0; round < 20; round++) {
      Phaser together = new Phaser(3);
      scheduler.forEach(
          3,
          task -> {
            threads.add(Thread.currentThread());
            runs.incrementAndGet(task);
            together.arriveAndAwaitAdvance();
          });
    }
    assertEquals("[20, 20, 20]", runs.toString());
    assertEquals(WorkerPool.CORES, WorkerPool.idleCores());
    threads.remove(Thread.currentThread());
    for (Thread worker : threads) {
      worker.join(30_000);
      assertFalse(worker.isAlive());
    }
  }

  @Test
  void workGoesOnWhileEveryThreadIsBusy() {
    AtomicInteger done = new AtomicInteger();
    Scheduler scheduler = scheduler(2, false);
    scheduler.forEach(4, outer -> scheduler.forEach(5, inner -> done.incrementAndGet()));
    assertEquals(20, done.get());
  }

  @Test
  void autoTakesNoCoreThatAnotherQueryUses() {
    Scheduler auto = scheduler(WorkerPool.CORES, true);
    assertEquals(WorkerPool.CORES, auto.parallelism());
    Phaser together = new Phaser(WorkerPool.CORES);
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    scheduler(WorkerPool.CORES, false)
        .forEach(
            WorkerPool.CORES,
            task -> {
              together.arriveAndAwaitAdvance();
              if (task == 0) {
                auto.forEach(10_000, inner -> threads.add(Thread.currentThread()));
              }
              together.arriveAndAwaitAdvance();
            });
    assertEquals(1, threads.size());
  }

  @Test
  void aFailureReachesTheCaller() {
    assertEquals(
        "task 5",
        assertThrows(
                IllegalStateException.class,
                () -> scheduler(2, false).forEach(100, task -> checkState(task != 5, "task 5")))
            .getMessage());
    assertEquals(WorkerPool.CORES, WorkerPool.idleCores());
  }

  private static Scheduler scheduler(int threads, boolean auto) {
    return new Scheduler(
        new Settings(
            16, threads, Settings.FOLLOW_HEAP, PrefilterSettings.DEFAULT, SpillSettings.OFF, auto),
        new MemoryBudget(Settings.FOLLOW_HEAP));
  }
}
