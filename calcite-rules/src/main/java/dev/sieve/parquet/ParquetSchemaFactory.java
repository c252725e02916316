package dev.sieve.parquet;

import dev.sieve.files.DirectorySchema;
import java.util.Map;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaFactory;
import org.apache.calcite.schema.SchemaPlus;
import org.apiguardian.api.API;

/**
 * Makes a schema of a directory, in which each {@code .parquet} file is a table, named as the file
 * without its extension. So is each folder of such files.
 *
 * <p>The operand {@code directory} is relative to the model file, or in a URL to the working
 * directory.
 */
@API(status = API.Status.STABLE)
public final class ParquetSchemaFactory implements SchemaFactory {
  /** Calcite looks for this field before it tries the constructor. */
  public static final ParquetSchemaFactory INSTANCE = new ParquetSchemaFactory();

  /** Creates the factory, which has no state. */
  public ParquetSchemaFactory() {}

  @Override
  public Schema create(SchemaPlus parentSchema, String name, Map<String, Object> operand) {
    return DirectorySchema.of(ParquetTable.format(), name, operand, ParquetTable::new);
  }
}
