package dev.sieve.remote.product;

/** What some databases can do, or need, beyond their functions. */
public enum Capability {
  /** Uncorrelated sub-queries, and an EXISTS whose WHERE clause alone refers to the outer row. */
  SUB_QUERIES,
  /** References to an outer row from any clause, at any depth. */
  CORRELATION,
  /** References to an outer row from a derived table inside the sub-query. */
  CORRELATED_DERIVED_TABLES,
  SUB_QUERIES_IN_OUTER_JOINS,
  /** {@code (a, b) IN (SELECT ...)}. */
  ROW_SUB_QUERIES,
  /** {@code a > ANY (SELECT ...)}. */
  QUANTIFIED_COMPARISONS,
  /** {@code (a, b) > ANY (SELECT ...)}, with SQL's rules for NULL. */
  QUANTIFIED_ROWS,
  /** A predicate as a value. */
  BOOLEAN_VALUES,
  /** IS TRUE and its kin. HSQLDB has them, but finds {@code NULL IS NOT TRUE} false. */
  TRUTH_TESTS,
  DISTINCT_FROM,
  GROUPING_SETS,
  /** INTERSECT ALL and EXCEPT ALL. */
  BAG_OPERATIONS,
  /** NULLS FIRST and NULLS LAST. */
  NULL_ORDER,
  /** EXCLUDE in a window's frame. */
  FRAME_EXCLUSION,
  /** Several rows in the VALUES of an INSERT. */
  INSERTED_ROWS,
  /** {@code SELECT 1 UNION ALL VALUES (2), (3)}, where a table of values cannot name columns. */
  VALUES_IN_UNION,
  /** Several changes can be undone together. */
  TRANSACTIONS,
  /** Its drivers read dates and times as {@code java.time} values, which no time zone moves. */
  JAVA_TIME,
  /** A doubled apostrophe stands for one in a quoted string. */
  DOUBLED_APOSTROPHES,
  /** The project runs each entry of the list, so a listed function goes in no other way. */
  CHECKED_LIST,
  /** A CHAR is read without its padding. */
  TRIMS_CHAR,
  /** It has no type for dates, but keeps them as text or as numbers, as their writer chose. */
  UNTYPED_DATES,
  /** Every integer column holds 64 bits, whatever its declared type. */
  WIDE_INTEGERS,
  /** A bound string has the type VARCHAR unless it is bound as OTHER. */
  TYPES_BOUND_TEXT,
  /** It runs a correlated sub-query for each row, and a join faster. */
  CORRELATES_PER_ROW,
  /** Its joins for correlated sub-queries fail on windows, full joins and grouping sets. */
  FLATTENS_CORRELATION,
  /** It makes a semi or an anti join of an EXISTS that is a conjunct of a WHERE clause. */
  JOINS_EXISTS,
  /** It reads the sub-query of a NOT IN for each row, once that outgrows its working memory. */
  RESCANS_NOT_IN,
  /** A scalar sub-query gives its first row, where several should be an error. */
  TAKES_FIRST_ROW,
  /** It refuses a full join that it can neither hash nor merge. */
  FULL_JOIN_NEEDS_KEYS,
  OFFSET_NEEDS_LIMIT,
  /** It takes no LIMIT directly in an IN, and may get a window there wrong. */
  NO_LIMIT_IN_SUB_QUERY,
  /**
   * With a sub-query or a window in its key, an IN of rows or a correlated one fails or is wrong.
   * It also takes an EXISTS for such an IN.
   */
  MISREADS_NESTED_KEYS,
  /** It gets an ANY or an ALL wrong that stands beneath two NOTs. */
  MISREADS_NEGATED_QUANTIFIERS,
  /** The later branches of a UNION ALL in an INSERT see the rows that the earlier have inserted. */
  READS_OWN_INSERTS,
  /** It finds two rows' equality UNKNOWN if one has a NULL, even where another field differs. */
  LOOSE_ROW_EQUALITY,
  /** It writes the query of a derived table out again, and drops the parentheses of an EXISTS. */
  REWRITES_EXISTS,
  /** If a sub-query and its outer query both group, it takes only outer keys beside aggregates. */
  GROUPS_OUTER_COLUMNS,
  /** Each assignment of an UPDATE sees the values that those before it have assigned. */
  ASSIGNS_IN_ORDER,
  /** An error ends the transaction, unless that goes back to a savepoint. */
  ERRORS_ABORT
}
