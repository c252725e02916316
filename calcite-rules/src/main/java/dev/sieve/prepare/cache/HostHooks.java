package dev.sieve.prepare.cache;

import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.calcite.runtime.Hook;

/**
 * Whether a host listens to planning, and so may change a plan or expects to hear of each one.
 * Calcite's hooks do not say whether they have handlers, so this reads their fields.
 */
final class HostHooks {
  /** These run for every statement, whether or not it is planned. */
  private static final EnumSet<Hook> OUTSIDE_PLANNING =
      EnumSet.of(Hook.CURRENT_TIME, Hook.STANDARD_STREAMS, Hook.STRING_TO_QUERY);

  private static final List<BooleanSupplier> IN_USE = inUse();

  private HostHooks() {}

  /** Whether a hook of planning has a handler, for the JVM or for this thread. */
  static boolean any() {
    return IN_USE.stream().anyMatch(BooleanSupplier::getAsBoolean);
  }

  private static List<BooleanSupplier> inUse() {
    try {
      List<BooleanSupplier> tests = new ArrayList<>();
      for (Hook hook : EnumSet.complementOf(OUTSIDE_PLANNING)) {
        List<?> global = (List<?>) read(hook, "handlers");
        ThreadLocal<?> local = (ThreadLocal<?>) read(hook, "threadHandlers");
        tests.add(() -> !global.isEmpty() || !List.of().equals(local.get()));
      }
      return List.copyOf(tests);
    } catch (ReflectiveOperationException | InaccessibleObjectException | ClassCastException e) {
      // What cannot be seen may be there.
      return List.of(() -> true);
    }
  }

  private static Object read(Hook hook, String name) throws ReflectiveOperationException {
    Field field = Hook.class.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(hook);
  }
}
