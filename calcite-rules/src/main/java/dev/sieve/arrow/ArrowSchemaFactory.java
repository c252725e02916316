package dev.sieve.arrow;

import dev.sieve.files.DirectorySchema;
import dev.sieve.runtime.scan.arrow.ArrowFormat;
import java.util.Map;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaFactory;
import org.apache.calcite.schema.SchemaPlus;
import org.apiguardian.api.API;

/**
 * Makes a schema of a directory, in which each {@code .arrow}, {@code .arrows} or {@code .feather}
 * file is a table, named as the file without its extension. So is each folder of such files.
 *
 * <p>The operand {@code directory} is relative to the model file, or in a URL to the working
 * directory.
 */
@API(status = API.Status.STABLE)
public final class ArrowSchemaFactory implements SchemaFactory {
  /** Calcite looks for this field before it tries the constructor. */
  public static final ArrowSchemaFactory INSTANCE = new ArrowSchemaFactory();

  /** Creates the factory, which has no state. */
  public ArrowSchemaFactory() {}

  @Override
  public Schema create(SchemaPlus parentSchema, String name, Map<String, Object> operand) {
    checkArrowIsPresent();
    return DirectorySchema.of(ArrowFormat.INSTANCE, name, operand, ArrowTable::new);
  }

  private static void checkArrowIsPresent() {
    try {
      Class.forName("org.apache.arrow.vector.types.pojo.Schema");
    } catch (ClassNotFoundException | LinkageError e) {
      throw new IllegalStateException(
          "Arrow tables need org.apache.arrow:arrow-vector, arrow-compression and"
              + " arrow-memory-unsafe on the class path. They are optional dependencies of Sieve",
          e);
    }
  }
}
