package dev.sieve.quidem;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each check that the scripts rely on can fail. */
class ScriptTest {
  private static final String JOIN = "SELECT COUNT(*) AS n FROM l JOIN r ON l.g = r.g;\nN\n";

  @ParameterizedTest
  @CsvSource({
    "HEAP, 7, !ok, true",
    "HEAP, 8, !ok, false",
    "HEAP, 7, !ok;!nodes SieveHashJoin(inner), true",
    "HEAP, 7, !ok;!nodes SieveHashJoin(semi), false",
    "HEAP, 7, !ok;!nodes, false",
    "HEAP, 7, !right (stock is wrong), true",
    "HEAP, 8, !right (stock is wrong), false",
    "STOCK, 7, !right (stock is wrong), false",
    "STOCK, 8, !right (stock is wrong), true",
    "STOCK, 8, !right (stock fails), false",
  })
  void passesOnlyWhatHolds(Target target, int count, String checks, boolean passes) {
    String script = "!use tables\n" + JOIN + count + "\n" + checks.replace(';', '\n') + "\n";
    String output = Script.run(script, target);
    assertEquals(passes, output.equals(script), output);
  }
}
