package dev.sieve.cli;

import static java.util.Objects.requireNonNull;

import dev.sieve.bench.Tpc;
import dev.sieve.data.Dataset;
import dev.sieve.data.RowSchema;
import java.nio.file.Path;
import java.util.Map;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaFactory;
import org.apache.calcite.schema.SchemaPlus;

/**
 * Serves a TPC benchmark's tables as rows on the heap. The operands are {@code benchmark}, {@code
 * scale}, and the {@code directory} of its Arrow files.
 */
public final class TpcSchemaFactory implements SchemaFactory {
  @Override
  public Schema create(SchemaPlus parentSchema, String name, Map<String, Object> operand) {
    Tpc benchmark = Tpc.valueOf(text(operand, "benchmark"));
    Dataset data = benchmark.dataset(Double.parseDouble(text(operand, "scale")));
    RowSchema schema = new RowSchema(data, Path.of(text(operand, "directory")));
    // Loading must not count as some query's planning.
    data.tables().keySet().forEach(schema::load);
    return schema;
  }

  private static String text(Map<String, Object> operand, String name) {
    return requireNonNull(operand.get(name), () -> "The operand '" + name + "' is missing")
        .toString();
  }
}
