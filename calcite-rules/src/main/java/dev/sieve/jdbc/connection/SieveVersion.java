package dev.sieve.jdbc.connection;

import org.apache.calcite.avatica.DriverVersion;

/** How the driver names itself. The database product stays Calcite, since tools go by that. */
public final class SieveVersion {
  private static final int MAJOR = 0;
  private static final int MINOR = 1;
  private static final int PATCH = 0;

  private static final String CALCITES_NAME = "Calcite JDBC Driver";

  private SieveVersion() {}

  /** Sieve's name and version in place of Calcite's. A host's own stay. */
  public static DriverVersion over(DriverVersion given) {
    return given.name.equals(CALCITES_NAME)
        ? new DriverVersion(
            "Sieve JDBC Driver",
            MAJOR + "." + MINOR + "." + PATCH,
            given.productName,
            given.productVersion,
            given.jdbcCompliant,
            MAJOR,
            MINOR,
            given.databaseMajorVersion,
            given.databaseMinorVersion)
        : given;
  }
}
