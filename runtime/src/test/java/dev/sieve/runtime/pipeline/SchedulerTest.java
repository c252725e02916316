package dev.sieve.runtime.pipeline;

import static com.google.common.base.Preconditions.checkState;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;

/** The threads of an execution. */
class SchedulerTest {
  @Test
  void eachTaskRunsOnceOnThreadsThatEndWithTheScheduler() {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    AtomicIntegerArray runs = new AtomicIntegerArray(3);
    try (Scheduler scheduler = new Scheduler(3)) {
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
    }
    assertEquals("[20, 20, 20]", runs.toString());
    assertEquals(3, threads.size());
    assertEquals(
        List.of(Thread.currentThread()), threads.stream().filter(Thread::isAlive).toList());
  }

  @Test
  void workGoesOnWhileEveryThreadIsBusy() {
    AtomicInteger done = new AtomicInteger();
    try (Scheduler scheduler = new Scheduler(2)) {
      scheduler.forEach(4, outer -> scheduler.forEach(5, inner -> done.incrementAndGet()));
    }
    assertEquals(20, done.get());
  }

  @Test
  void aFailureReachesTheCaller() {
    try (Scheduler scheduler = new Scheduler(2)) {
      assertEquals(
          "task 5",
          assertThrows(
                  IllegalStateException.class,
                  () -> scheduler.forEach(100, task -> checkState(task != 5, "task 5")))
              .getMessage());
    }
  }
}
