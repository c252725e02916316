package dev.sieve.jdbc.connection;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CalciteVersionTest {
  @ParameterizedTest
  @ValueSource(strings = {"1.41.0", "1.9.0", "1.37.0-SNAPSHOT", "0.99"})
  void refusesAnOlderOneByName(String version) {
    assertContains(
        assertThrows(IllegalStateException.class, () -> CalciteVersion.check(version)).getMessage(),
        "needs Calcite 1.42",
        "has Calcite " + version);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.42.0", "1.42.1-vendor", "1.100.0", "2.0.0", "unknown"})
  void letsOthersTry(String version) {
    Assertions.assertDoesNotThrow(() -> CalciteVersion.check(version));
  }
}
