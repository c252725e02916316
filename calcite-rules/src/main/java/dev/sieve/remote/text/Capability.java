package dev.sieve.remote.text;

/** What some databases can do, and Calcite's dialects do not tell. */
public enum Capability {
  /** Uncorrelated sub-queries, and an EXISTS whose WHERE clause alone refers to the outer row. */
  SUB_QUERIES,
  /** References to an outer row from any clause, at any depth. */
  CORRELATION,
  /** References to an outer row from a derived table inside the sub-query. */
  CORRELATED_DERIVED_TABLES,
  SUB_QUERIES_IN_OUTER_JOINS,
  /** {@code (a, b) IN (SELECT ...)}, with SQL's rules for NULL. */
  ROW_SUB_QUERIES,
  /** {@code a > ANY (SELECT ...)}. */
  QUANTIFIED_COMPARISONS,
  /** A predicate as a value. */
  BOOLEAN_VALUES,
  /** IS TRUE and its kin. HSQLDB has them, but finds {@code NULL IS NOT TRUE} false. */
  TRUTH_TESTS,
  DISTINCT_FROM,
  GROUPING_SETS,
  /** INTERSECT ALL and EXCEPT ALL. */
  BAG_OPERATIONS,
  /** Variances and standard deviations, under their standard names. */
  STATISTICS,
  COVARIANCES,
  UUIDS,
  /** A backslash in a quoted string is an ordinary character. */
  PLAIN_BACKSLASHES
}
