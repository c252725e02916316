package dev.sieve.runtime.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.SieveException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** What the limit refuses, and in what order. */
class MemoryBudgetTest {
  private final MemoryBudget budget = new MemoryBudget(1000);
  private final AtomicBoolean dropped = new AtomicBoolean();

  @Test
  void optionalStructuresGoFirst() {
    assertNotNull(budget.reserveOptional(600, () -> dropped.set(true)));
    assertNull(budget.reserveOptional(600, () -> {}));
    MemoryBudget.Reservation needed = budget.reserve();
    needed.resize(400);
    assertFalse(dropped.get());
    needed.resize(1000);
    assertTrue(dropped.get());
    assertEquals(1000, budget.used());
  }

  @Test
  void aRefusalNamesTheSettingAndReservesNothing() {
    MemoryBudget.Reservation needed = budget.reserve();
    needed.resize(10);
    SieveException e = assertThrows(SieveException.class, () -> needed.resize(1001));
    assertTrue(e.getMessage().contains("sieve.memoryLimit (1000 bytes)"), e.getMessage());
    needed.close();
    assertEquals(0, budget.used());
  }

  @Test
  void theLargestHolderSpillsFirstAndLeavesRoom() {
    MemoryBudget spilling = new MemoryBudget(900, true);
    MemoryBudget.Reservation large = spilling.reserve();
    MemoryBudget.Reservation small = spilling.reserve();
    assertNotNull(spilling.reserveOptional(200, () -> dropped.set(true)));
    assertTrue(large.tryResize(400));
    assertFalse(dropped.get());
    assertTrue(large.part().tryResize(200));
    assertTrue(dropped.get());
    assertFalse(large.part().tryResize(1));
    assertTrue(small.tryResize(200));
    assertFalse(small.tryResize(210));
    small.overdraw(1000);
    assertEquals(1600, spilling.used());
  }

  @Test
  void aQueryThatMayNotSpillGetsAllOfItsLimitAndThenFails() {
    MemoryBudget.Reservation held = budget.reserve();
    assertTrue(held.tryResize(1000));
    assertThrows(SieveException.class, () -> held.tryResize(1001));
    assertThrows(SieveException.class, () -> held.overdraw(1001));
  }

  @Test
  void anOverdraftHasAnEnd() {
    try (MemoryBudget.Reservation floor = new MemoryBudget(1000, true).reserve()) {
      floor.overdraw(16 << 20);
      SieveException e = assertThrows(SieveException.class, () -> floor.overdraw(17 << 20));
      assertEquals("53200", e.reason().sqlState());
    }
  }

  @Test
  void aHolderThatGrowsByOverdraftsIsToldToSpillBeforeItFails() {
    try (MemoryBudget.Reservation holder = new MemoryBudget(Settings.FOLLOW_HEAP, true).reserve();
        MemoryBudget.Reservation values = holder.part()) {
      while (holder.tryResize(1)) {
        holder.close();
        values.overdraw(values.bytes() + (1 << 20));
      }
      assertTrue(values.bytes() < Runtime.getRuntime().maxMemory() / 2);
    }
  }

  @Test
  void boxedValuesThatTheHeapDoesNotHoldAreNotCounted() {
    long before = HeapBudget.used();
    try (MemoryBudget.Reservation rows = new MemoryBudget(Settings.FOLLOW_HEAP, true).reserve()) {
      for (long bytes = 0; bytes < 3 * Runtime.getRuntime().maxMemory(); bytes += 1 << 20) {
        rows.setBoxed(bytes);
        assertTrue(rows.tryResize(bytes));
      }
    }
    assertTrue(HeapBudget.used() <= before);
  }

  @Test
  void queriesShareTheHeap() {
    long part = Runtime.getRuntime().maxMemory() * 3 / 10;
    try (MemoryBudget.Reservation second = new MemoryBudget(Settings.FOLLOW_HEAP, true).reserve()) {
      try (MemoryBudget.Reservation first =
          new MemoryBudget(Settings.FOLLOW_HEAP, true).reserve()) {
        assertTrue(first.tryResize(part));
        assertFalse(second.tryResize(part));
      }
      assertTrue(second.tryResize(part));
    }
  }
}
