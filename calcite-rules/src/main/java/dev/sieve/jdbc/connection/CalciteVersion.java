package dev.sieve.jdbc.connection;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks the Calcite on the class path. It uses only what every version of Calcite has. */
public final class CalciteVersion {
  private static final int MAJOR = 1;
  private static final int MINOR = 42;
  private static final Pattern NUMBERS = Pattern.compile("(\\d{1,9})\\.(\\d{1,9})");
  private static final String FOUND =
      new org.apache.calcite.jdbc.Driver().getDriverVersion().productVersion;

  private CalciteVersion() {}

  /** Throws an {@link IllegalStateException} that names both versions if Calcite is too old. */
  public static void check() {
    check(FOUND);
  }

  static void check(String found) {
    if (compare(found) < 0) {
      throw new IllegalStateException(
          "Sieve needs Calcite %d.%d, but the class path has Calcite %s. Upgrade calcite-core"
              .formatted(MAJOR, MINOR, found));
    }
  }

  /** Words a missing class or member if the version is the likely cause, and else returns null. */
  static @Nullable String blame(IncompatibleClassChangeError error) {
    return compare(FOUND) == 0
        ? null
        : "Sieve was built for Calcite %d.%d, and does not fit Calcite %s: %s"
            .formatted(MAJOR, MINOR, FOUND, error);
  }

  /** A version that cannot be read is given the benefit of the doubt. */
  private static int compare(String found) {
    Matcher numbers = NUMBERS.matcher(found);
    return numbers.lookingAt()
        ? Arrays.compare(
            new int[] {Integer.parseInt(numbers.group(1)), Integer.parseInt(numbers.group(2))},
            new int[] {MAJOR, MINOR})
        : 0;
  }
}
