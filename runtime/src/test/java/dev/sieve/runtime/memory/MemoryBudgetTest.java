package dev.sieve.runtime.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
}
