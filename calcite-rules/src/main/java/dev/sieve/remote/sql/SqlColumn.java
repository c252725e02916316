package dev.sieve.remote.sql;

import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A column of a query block. Its SQL is made only when something reads it, so a column that nothing
 * reads is in no SELECT list.
 *
 * @param value the expression
 * @param compared the same without the casts that Calcite adds to compare it, which would hide the
 *     column's own collation and precision from the database
 * @param size roughly the number of nodes in the expression, and 1 for a column of a table
 * @param time if the database holds it otherwise than the plan's type says, TIME or TIMESTAMP for
 *     an {@link ExactTime}, and TIMESTAMP_TZ for instants
 */
record SqlColumn(
    Supplier<SqlNode> value,
    Supplier<SqlNode> compared,
    Form form,
    int size,
    @Nullable SqlTypeName time) {
  SqlColumn(Supplier<SqlNode> value, Supplier<SqlNode> compared, Form form, int size) {
    this(value, compared, form, size, null);
  }

  SqlColumn withTime(@Nullable SqlTypeName newTime) {
    return new SqlColumn(value, compared, form, size, newTime);
  }

  /** Where the expression may stand. */
  enum Form {
    /** A column of a table in the FROM clause, which may stand anywhere. */
    NAME,
    /** An expression, which a grouping, a sort or an outer join first needs a name for. */
    EXPRESSION,
    /** One with a sub-query or an outer column, which an aggregate function cannot take either. */
    NESTED
  }

  static SqlColumn named(Supplier<SqlNode> name) {
    return new SqlColumn(name, name, Form.NAME, 1);
  }

  boolean isName() {
    return form == Form.NAME;
  }
}
