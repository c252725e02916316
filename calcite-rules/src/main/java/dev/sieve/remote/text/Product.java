package dev.sieve.remote.text;

import static dev.sieve.remote.text.Capability.BAG_OPERATIONS;
import static dev.sieve.remote.text.Capability.BOOLEAN_VALUES;
import static dev.sieve.remote.text.Capability.CORRELATED_DERIVED_TABLES;
import static dev.sieve.remote.text.Capability.CORRELATION;
import static dev.sieve.remote.text.Capability.COVARIANCES;
import static dev.sieve.remote.text.Capability.DISTINCT_FROM;
import static dev.sieve.remote.text.Capability.GROUPING_SETS;
import static dev.sieve.remote.text.Capability.PLAIN_BACKSLASHES;
import static dev.sieve.remote.text.Capability.QUANTIFIED_COMPARISONS;
import static dev.sieve.remote.text.Capability.ROW_SUB_QUERIES;
import static dev.sieve.remote.text.Capability.STATISTICS;
import static dev.sieve.remote.text.Capability.SUB_QUERIES;
import static dev.sieve.remote.text.Capability.SUB_QUERIES_IN_OUTER_JOINS;
import static dev.sieve.remote.text.Capability.TRUTH_TESTS;
import static dev.sieve.remote.text.Capability.UUIDS;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The databases that Sieve knows more of than their dialects say. */
public enum Product {
  POSTGRESQL(Capability.values()),
  DUCKDB(
      SUB_QUERIES,
      CORRELATION,
      CORRELATED_DERIVED_TABLES,
      QUANTIFIED_COMPARISONS,
      BOOLEAN_VALUES,
      TRUTH_TESTS,
      DISTINCT_FROM,
      GROUPING_SETS,
      BAG_OPERATIONS,
      STATISTICS,
      COVARIANCES,
      UUIDS,
      PLAIN_BACKSLASHES),
  H2(
      SUB_QUERIES,
      CORRELATION,
      SUB_QUERIES_IN_OUTER_JOINS,
      ROW_SUB_QUERIES,
      QUANTIFIED_COMPARISONS,
      BOOLEAN_VALUES,
      TRUTH_TESTS,
      DISTINCT_FROM,
      STATISTICS,
      COVARIANCES,
      UUIDS,
      PLAIN_BACKSLASHES),
  HSQLDB(
      SUB_QUERIES,
      CORRELATION,
      BOOLEAN_VALUES,
      DISTINCT_FROM,
      STATISTICS,
      UUIDS,
      PLAIN_BACKSLASHES),
  MYSQL(
      SUB_QUERIES,
      CORRELATION,
      SUB_QUERIES_IN_OUTER_JOINS,
      ROW_SUB_QUERIES,
      QUANTIFIED_COMPARISONS,
      BOOLEAN_VALUES,
      TRUTH_TESTS,
      STATISTICS),
  ORACLE(
      SUB_QUERIES,
      CORRELATION,
      ROW_SUB_QUERIES,
      QUANTIFIED_COMPARISONS,
      GROUPING_SETS,
      STATISTICS,
      COVARIANCES,
      PLAIN_BACKSLASHES),
  SQL_SERVER(
      SUB_QUERIES,
      CORRELATION,
      CORRELATED_DERIVED_TABLES,
      SUB_QUERIES_IN_OUTER_JOINS,
      QUANTIFIED_COMPARISONS,
      GROUPING_SETS,
      PLAIN_BACKSLASHES),
  SQLITE(SUB_QUERIES, CORRELATION, ROW_SUB_QUERIES, BOOLEAN_VALUES, TRUTH_TESTS, PLAIN_BACKSLASHES),
  TRINO(
      SUB_QUERIES,
      BOOLEAN_VALUES,
      DISTINCT_FROM,
      GROUPING_SETS,
      STATISTICS,
      COVARIANCES,
      UUIDS,
      PLAIN_BACKSLASHES),
  /** Is sent joins in place of sub-queries, as Calcite sends them. */
  OTHER(BOOLEAN_VALUES, STATISTICS);

  private static final int NONE = Integer.MAX_VALUE;

  @SuppressWarnings("ImmutableEnumChecker") // Set.of makes an immutable set.
  private final Set<Capability> capabilities;

  Product(Capability... capabilities) {
    this.capabilities = Set.of(capabilities);
  }

  boolean has(Capability capability) {
    return capabilities.contains(capability);
  }

  /** The limits of a server that has its default configuration. */
  StatementLimits limits() {
    return switch (this) {
      case POSTGRESQL -> new StatementLimits(NONE, 65_535, 1 << 28);
      case DUCKDB, HSQLDB -> new StatementLimits(NONE, NONE, NONE);
      case H2 -> new StatementLimits(NONE, 100_000, NONE);
      case MYSQL -> new StatementLimits(NONE, 65_535, 4_000_000);
      case ORACLE -> new StatementLimits(1_000, 65_535, 1_000_000);
      // The driver itself takes two of the server's 2,100 parameters.
      case SQL_SERVER -> new StatementLimits(1_000, 2_098, 1_000_000);
      case SQLITE -> new StatementLimits(NONE, 32_766, 1_000_000);
      case TRINO -> new StatementLimits(NONE, NONE, 1_000_000);
      case OTHER -> new StatementLimits(1_000, 2_000, 1_000_000);
    };
  }

  /**
   * An expression of a string, given as {@code %s}, that differs for strings that differ in any
   * character, whatever their collation. It is null if none is known.
   */
  public @Nullable String exactText() {
    return switch (this) {
      case POSTGRESQL -> "CAST(%s AS TEXT) COLLATE \"C\"";
      case DUCKDB -> "ENCODE(%s)";
      case H2 -> "STRINGTOUTF8(%s)";
      case MYSQL -> "CAST(%s AS BINARY)";
      case SQL_SERVER -> "CAST(%s AS VARBINARY(MAX))";
      case SQLITE -> "CAST(%s AS BLOB)";
      case TRINO -> "TO_UTF8(%s)";
      case HSQLDB, ORACLE, OTHER -> null;
    };
  }
}
