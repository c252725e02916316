package dev.sieve.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import dev.sieve.arrow.ArrowSchemaFactory;
import dev.sieve.tpch.TpchSchemaFactory;
import dev.sieve.tpch.TpchTables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which data to open, and the connection properties that they come to. */
final class DataOptions {
  private static final double DEFAULT_SCALE = 0.1;

  /** The heap that the rows of scale 1 take, and that the generator takes at any scale. */
  private static final double BYTES_PER_SCALE = 3e9;

  private static final double GENERATOR_BYTES = 0.35e9;

  @Option(
      names = "--model",
      paramLabel = "FILE",
      description = "A Calcite model, in place of TPC-H.")
  private @Nullable Path model;

  @Option(names = "--scale", paramLabel = "N", description = "The TPC-H scale. Default: 0.1.")
  private @Nullable Double scale;

  @Option(
      names = {"-P", "--property"},
      paramLabel = "NAME=VALUE",
      description = "A connection property, such as lex=JAVA or sieve.threads=2. May be repeated.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  boolean hasModel() {
    return model != null;
  }

  double scale() {
    double value = scale == null ? DEFAULT_SCALE : scale;
    checkArgument(
        value >= TpchTables.MIN_SCALE,
        "--scale must be %s or more: %s",
        TpchTables.MIN_SCALE,
        value);
    double bytes = GENERATOR_BYTES + value * BYTES_PER_SCALE;
    checkArgument(
        bytes <= Runtime.getRuntime().maxMemory(),
        "TPC-H at scale %s does not fit in the heap. Lower --scale, or set SIEVE_JAVA_OPTS=-Xmx%sg",
        value,
        String.valueOf((long) Math.ceil(2 * bytes / 1e9)));
    return value;
  }

  /** Returns the properties for the model if there is one, and else for TPC-H on the heap. */
  Properties modelOrTpch() {
    if (model == null) {
      return schema("tpch", TpchSchemaFactory.class.getName(), "scale", scale());
    }
    checkArgument(scale == null, "--scale is for TPC-H, and cannot go with --model");
    checkArgument(Files.isRegularFile(model), "%s: no such model file", model);
    return withOverrides(Map.of("model", model.toAbsolutePath().toString()));
  }

  /** Returns the properties for a user's own folder of Arrow files. */
  Properties ownArrowFolder(Path folder) {
    checkArgument(
        model == null && scale == null,
        "A folder of Arrow files cannot go with --model or --scale");
    checkArgument(Files.isDirectory(folder), "%s: no such folder", folder);
    return arrowFolder(folder);
  }

  Properties arrowFolder(Path folder) {
    return schema(
        "arrow", ArrowSchemaFactory.class.getName(), "directory", folder.toAbsolutePath());
  }

  private Properties schema(String name, String factory, String operand, Object value) {
    return withOverrides(
        ImmutableMap.<String, String>builder()
            .put("schema", name)
            .put("schemaFactory", factory)
            .put("schema." + operand, value.toString())
            .put("caseSensitive", "false")
            .put("unquotedCasing", "UNCHANGED")
            .buildOrThrow());
  }

  private Properties withOverrides(Map<String, String> defaults) {
    Properties properties = new Properties();
    properties.putAll(defaults);
    properties.putAll(overrides);
    return properties;
  }
}
