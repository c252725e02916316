package dev.sieve.prepare.cache;

import dev.sieve.physical.scans.ColumnarTable;
import dev.sieve.remote.catalog.RemoteColumn;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.linq4j.Queryable;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.CustomColumnResolvingTable;
import org.apache.calcite.schema.ExtensibleTable;
import org.apache.calcite.schema.FilterableTable;
import org.apache.calcite.schema.ProjectableFilterableTable;
import org.apache.calcite.schema.QueryableTable;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Schemas;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.StreamableTable;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.Wrapper;
import org.apache.calcite.schema.impl.ViewTable;
import org.apache.calcite.sql2rel.InitializerExpressionFactory;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * All that a plan takes from a table.
 *
 * @param exact what must stay equal: the table, its columns, and what it promises of its rows
 * @param rows its row count, or NaN if it has none
 */
record TableFacts(List<?> exact, double rows) {
  /** A table that has grown or shrunk by this factor may deserve another join order. */
  private static final double GROWTH = 10;

  /** The ways in which a table takes part in planning with code of its own. */
  private static final List<Class<?>> PLANNING_ROLES =
      List.of(
          TranslatableTable.class,
          Prepare.PreparingTable.class,
          InitializerExpressionFactory.class,
          CustomColumnResolvingTable.class,
          ExtensibleTable.class,
          StreamableTable.class);

  /** The facts, or null for a table whose plan may depend on more. */
  static @Nullable TableFacts of(CalciteSchema.TableEntry entry, RelDataTypeFactory types) {
    Table table = entry.getTable();
    Object source = source(entry);
    if (source == null) {
      return null;
    }
    RelDataType rowType = table.getRowType(types);
    if (rowType.isDynamicStruct()) {
      return null;
    }
    Statistic statistic = table.getStatistic();
    Double rows = statistic.getRowCount();
    return new TableFacts(
        Arrays.asList(
            entry.name,
            source,
            rowType,
            rowType.getFieldNames(),
            copy(statistic.getKeys()),
            copy(statistic.getCollations()),
            copy(statistic.getReferentialConstraints()),
            IntStream.range(0, rowType.getFieldCount())
                .filter(column -> statistic.isKey(ImmutableBitSet.of(column)))
                .boxed()
                .toList()),
        rows == null ? Double.NaN : Math.max(1, rows));
  }

  /** Whether a plan that was made on these facts is as good on the later ones. */
  boolean holdFor(TableFacts later) {
    return exact.equals(later.exact)
        && (Double.isNaN(rows)
            ? Double.isNaN(later.rows)
            : later.rows < rows * GROWTH && rows < later.rows * GROWTH);
  }

  /** Where the rows come from. */
  private static @Nullable Object source(CalciteSchema.TableEntry entry) {
    Table table = entry.getTable();
    Object identity = new Identity(table);
    if (isSieves(table)) {
      return identity;
    } else if (table instanceof ViewTable view && view.getClass() == ViewTable.class) {
      return List.of(view.getViewSql(), view.getSchemaPath());
    } else if (table instanceof JdbcTable remote && remote.getClass() == JdbcTable.class) {
      // The adapter makes a new object for each statement.
      return List.of(
          new Identity(remote.jdbcSchema), remote.tableName().names, RemoteColumn.of(remote));
    }
    boolean plain =
        Stream.of(
                    ScannableTable.class,
                    FilterableTable.class,
                    ProjectableFilterableTable.class,
                    QueryableTable.class)
                .anyMatch(type -> type.isInstance(table))
            && PLANNING_ROLES.stream().noneMatch(role -> plays(table, role));
    return plain
        ? List.of(
            identity,
            Schemas.getTableExpression(entry.schema.plus(), entry.name, table, Queryable.class))
        : null;
  }

  /** A host's table that only wraps one of Sieve's may add to its plan. */
  private static boolean isSieves(Table table) {
    return plays(table, ColumnarTable.class) && table.getClass().getName().startsWith("dev.sieve.");
  }

  private static boolean plays(Table table, Class<?> role) {
    return role.isInstance(table)
        || (table instanceof Wrapper wrapper && wrapper.unwrap(role) != null);
  }

  private static List<?> copy(@Nullable List<?> list) {
    return list == null ? List.of() : List.copyOf(list);
  }
}
