package dev.sieve.arrow;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Suppliers;
import dev.sieve.optimizer.finetime.FineTimeSyntax;
import dev.sieve.runtime.scan.arrow.ArrowInput;
import dev.sieve.runtime.scan.arrow.ArrowScan;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Pair;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Arrow data as a table, to be added to any Calcite schema. Sieve reads it in its columns; without
 * Sieve it is a plain table of rows. Any number of connections and threads may share it.
 *
 * <p>Its columns are fixed when they are first asked for. A scan that finds other columns fails.
 */
@API(status = API.Status.STABLE)
public final class ArrowTable extends AbstractTable implements ScannableTable, TranslatableTable {
  private final ArrowInput input;
  private final Supplier<ArrowColumns> columns;
  private final @Nullable RelProtoDataType declaredType;
  private final OptionalLong declaredRows;

  ArrowTable(ArrowInput input) {
    this(input, Suppliers.memoize(() -> new ArrowColumns(input)), null, OptionalLong.empty());
  }

  private ArrowTable(
      ArrowInput input,
      Supplier<ArrowColumns> columns,
      @Nullable RelProtoDataType declaredType,
      OptionalLong declaredRows) {
    this.input = input;
    this.columns = columns;
    this.declaredType = declaredType;
    this.declaredRows = declaredRows;
  }

  /** The table of a file in the IPC file or stream format. Each query sees its latest rows. */
  public static ArrowTable ofFile(Path file) {
    return new ArrowTable(ArrowInput.ofFile(file));
  }

  /**
   * The table of the rows of these roots, which have one schema. They are read in place.
   *
   * <p>The caller owns them: Sieve never closes them, and they must not change while a query reads
   * them. Close them, and then their allocator, after the last such query is closed.
   */
  public static ArrowTable ofRoots(List<VectorSchemaRoot> roots) {
    return ofRoots(roots, new DictionaryProvider.MapDictionaryProvider());
  }

  /** Like {@link #ofRoots(List)}, with dictionaries, which the caller owns in the same way. */
  public static ArrowTable ofRoots(List<VectorSchemaRoot> roots, DictionaryProvider dictionaries) {
    return new ArrowTable(ArrowInput.ofRoots(roots, dictionaries));
  }

  /**
   * The table of the rows that a reader gives. The supplier must open a new reader each time: once
   * for the schema, and once for each scan.
   *
   * <p>Sieve owns the readers, and closes each when its scan ends, fails or is closed. The caller
   * owns their allocator.
   */
  public static ArrowTable ofReaders(Supplier<? extends ArrowReader> readers) {
    return new ArrowTable(ArrowInput.ofReaders(readers));
  }

  /** This table with an estimate of its rows for the planner, which a reader cannot give. */
  public ArrowTable withRowCount(long rows) {
    checkArgument(rows >= 0, "A row count cannot be negative: %s", rows);
    return new ArrowTable(input, columns, declaredType, OptionalLong.of(rows));
  }

  /**
   * This table with the names and types that the host's catalog has for it, such as {@code CHAR(3)}
   * for a string. The values are not converted, so each type must be one for the same values.
   */
  public ArrowTable withRowType(RelProtoDataType rowType) {
    return new ArrowTable(input, columns, rowType, declaredRows);
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory typeFactory) {
    RelDataType stored = columns().rowType(typeFactory);
    if (declaredType == null) {
      return stored;
    }
    RelDataType declared = declaredType.apply(typeFactory);
    checkArgument(
        declared.getFieldCount() == stored.getFieldCount()
            && Pair.zip(declared.getFieldList(), stored.getFieldList()).stream()
                .allMatch(pair -> holds(pair.left.getType(), pair.right.getType())),
        "The declared %s does not describe Arrow columns of %s",
        declared.getFullTypeString(),
        stored.getFullTypeString());
    return declared;
  }

  @Override
  public Statistic getStatistic() {
    OptionalLong rows = declaredRows.isPresent() ? declaredRows : input.rowCount();
    return rows.isPresent()
        ? Statistics.of((double) rows.getAsLong(), List.of())
        : Statistics.UNKNOWN;
  }

  @Override
  public <C> @Nullable C unwrap(Class<C> type) {
    C own = super.unwrap(type);
    return own == null && type.isAssignableFrom(ArrowSource.class)
        ? type.cast(new ArrowSource(this))
        : own;
  }

  @Override
  public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
    RelNode scan = LogicalTableScan.create(context.getCluster(), table, context.getTableHints());
    if (!columns().finerDigits().isEmpty()) {
      FineTimeSyntax.noteTable(context.getCluster());
    }
    List<Integer> unreadable = columns().unreadable();
    return unreadable.isEmpty() ? scan : UnreadableColumn.guard(scan, unreadable);
  }

  @Override
  @SuppressWarnings("NullAway") // It cannot see the annotations of Calcite's class files.
  public Enumerable<@Nullable Object[]> scan(DataContext root) {
    ImmutableBitSet all = ImmutableBitSet.range(columns().size());
    ArrowScan scan = columns().scan(all.asList(), all);

    return new AbstractEnumerable<@Nullable Object[]>() {
      @Override
      public Enumerator<@Nullable Object[]> enumerator() {
        return scan.rows();
      }
    };
  }

  ArrowTable withExactTimes(int scale) {
    return new ArrowTable(
        input, Suppliers.ofInstance(columns().withExactTimes(scale)), declaredType, declaredRows);
  }

  ArrowColumns columns() {
    return columns.get();
  }

  private static boolean holds(RelDataType declared, RelDataType stored) {
    boolean byFamily = SqlTypeUtil.isString(stored) || SqlTypeUtil.isInterval(stored);
    boolean sameValues =
        byFamily
            ? declared.getFamily().equals(stored.getFamily())
            : declared.getSqlTypeName() == stored.getSqlTypeName()
                || (stored.getSqlTypeName() == SqlTypeName.DOUBLE
                    && declared.getSqlTypeName() == SqlTypeName.FLOAT);
    return sameValues && (declared.isNullable() || !stored.isNullable());
  }
}
