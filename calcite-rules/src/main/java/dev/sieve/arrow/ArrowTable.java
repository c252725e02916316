package dev.sieve.arrow;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sieve.files.DatasetTable;
import dev.sieve.runtime.scan.arrow.ArrowFormat;
import dev.sieve.runtime.scan.arrow.ReaderInput;
import dev.sieve.runtime.scan.arrow.RootsInput;
import dev.sieve.runtime.scan.arrow.StorageInput;
import dev.sieve.runtime.scan.files.FileSet;
import dev.sieve.runtime.scan.table.Dataset;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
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
public final class ArrowTable extends DatasetTable {
  private final @Nullable RelProtoDataType declaredType;
  private final OptionalLong declaredRows;

  ArrowTable(Dataset dataset) {
    super("Arrow", dataset);
    this.declaredType = null;
    this.declaredRows = OptionalLong.empty();
  }

  private ArrowTable(
      ArrowTable other, @Nullable RelProtoDataType declaredType, OptionalLong declaredRows) {
    super(other);
    this.declaredType = declaredType;
    this.declaredRows = declaredRows;
  }

  /**
   * The table of a file in the IPC file or stream format, or of a folder of such files. Each query
   * sees the latest rows.
   */
  public static ArrowTable ofFile(Path file) {
    return new ArrowTable(FileSet.of(ArrowFormat.INSTANCE, List.of(file)));
  }

  /** The table of a host's own storage, which each scan tells what it needs. */
  public static ArrowTable of(ArrowStorage storage) {
    Schema schema = storage.schema();
    return new ArrowTable(
        new StorageInput(schema, storage::rowCount, new StorageScans(storage, schema)));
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
    return new ArrowTable(new RootsInput(roots, dictionaries));
  }

  /**
   * The table of the rows that a reader gives. The supplier must open a new reader each time: once
   * for the schema, and once for each scan.
   *
   * <p>Sieve owns the readers, and closes each when its scan ends, fails or is closed. The caller
   * owns their allocator.
   */
  public static ArrowTable ofReaders(Supplier<? extends ArrowReader> readers) {
    return new ArrowTable(new ReaderInput(readers));
  }

  /** This table with an estimate of its rows for the planner, which a reader cannot give. */
  public ArrowTable withRowCount(long rows) {
    checkArgument(rows >= 0, "A row count cannot be negative: %s", rows);
    return new ArrowTable(this, declaredType, OptionalLong.of(rows));
  }

  /**
   * This table with the names and types that the host's catalog has for it, such as {@code CHAR(3)}
   * for a string. The values are not converted, so each type must be one for the same values.
   */
  public ArrowTable withRowType(RelProtoDataType rowType) {
    return new ArrowTable(this, rowType, declaredRows);
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory typeFactory) {
    RelDataType stored = super.getRowType(typeFactory);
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
    return declaredRows.isPresent()
        ? Statistics.of((double) declaredRows.getAsLong(), List.of())
        : super.getStatistic();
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
