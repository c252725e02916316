package dev.sieve.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import dev.sieve.arrow.ArrowSchemaFactory;
import dev.sieve.bench.Tpc;
import dev.sieve.cli.engine.Database;
import dev.sieve.parquet.ParquetSchemaFactory;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.calcite.schema.SchemaFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which data to open, and the connection properties that they come to. */
final class DataOptions {
  private static final double DEFAULT_SCALE = 0.1;

  private static final ImmutableMap<String, String> ANY_CASE =
      ImmutableMap.of("caseSensitive", "false", "unquotedCasing", "UNCHANGED");

  /** The heap that the rows of scale 1 take, and that the generator takes at any scale. */
  private static final double BYTES_PER_SCALE = 4e9;

  private static final double GENERATOR_BYTES = 0.35e9;

  @Option(
      names = "--model",
      paramLabel = "FILE",
      description = "A Calcite model, in place of TPC-H.")
  private @Nullable Path model;

  @Option(names = "--tpcds", description = "TPC-DS, in place of TPC-H.")
  private boolean tpcds;

  @Option(names = "--scale", paramLabel = "N", description = "The TPC scale. Default: 0.1.")
  private @Nullable Double scale;

  @Option(
      names = {"-P", "--property"},
      paramLabel = "NAME=VALUE",
      description = "A connection property, such as lex=JAVA or sieve.threads=2. May be repeated.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  @Mixin private CacheOption cache = new CacheOption();

  boolean hasModel() {
    return model != null;
  }

  Tpc benchmark() {
    return tpcds ? Tpc.DS : Tpc.H;
  }

  double scale() {
    double value = scale == null ? DEFAULT_SCALE : scale;
    double least = benchmark().minScale();
    checkArgument(value >= least, "--scale must be %s or more: %s", least, value);
    return value;
  }

  /** Checks the options, and returns the properties that say how SQL is read. */
  Properties dialect() {
    if (model == null) {
      return withOverrides(
          ImmutableMap.<String, String>builder()
              .putAll(ANY_CASE)
              .putAll(benchmark().properties())
              .buildKeepingLast());
    }
    checkArgument(scale == null && !tpcds, "--scale and --tpcds cannot go with --model");
    checkArgument(Files.isRegularFile(model), "%s: no such model file", model);
    return withOverrides(Map.of("model", model.toAbsolutePath().toString()));
  }

  /** Returns the properties for the model if there is one, and else for the benchmark's rows. */
  Properties modelOrRows(PrintWriter progress) throws IOException {
    if (model != null) {
      return dialect();
    }
    double bytes = GENERATOR_BYTES + scale() * BYTES_PER_SCALE;
    checkArgument(
        bytes <= Runtime.getRuntime().maxMemory(),
        "%s at scale %s does not fit in the heap. Lower --scale, or set SIEVE_JAVA_OPTS=-Xmx%sg",
        benchmark(),
        scale(),
        String.valueOf((long) Math.ceil(2 * bytes / 1e9)));
    Properties properties =
        schema(benchmark() == Tpc.H ? "tpch" : "tpcds", TpcSchemaFactory.class, generate(progress));
    properties.setProperty("schema.benchmark", benchmark().name());
    properties.setProperty("schema.scale", Double.toString(scale()));
    return properties;
  }

  /** Returns the properties for the benchmark's Arrow files. */
  Properties generatedArrowFolder(PrintWriter progress) throws IOException {
    return schema("arrow", ArrowSchemaFactory.class, generate(progress));
  }

  /** Returns the properties for the benchmark's Parquet files. */
  Properties generatedParquetFolder(PrintWriter progress) throws IOException {
    Path files = cache.open(progress).parquetFolder(benchmark().dataset(scale()));
    return schema("parquet", ParquetSchemaFactory.class, files);
  }

  /** Returns the properties for a user's own folder. */
  Properties ownFolder(Path path, PrintWriter notes) throws IOException {
    checkArgument(
        model == null && scale == null && !tpcds,
        "A folder cannot go with --model, --scale or --tpcds");
    DataFolder folder = DataFolder.open(path, notes);
    Properties properties = schema(folder.schema(), folder.factory(), path);
    DataFolder.DIALECT.forEach(properties::putIfAbsent);
    return properties;
  }

  /** The benchmark's data in DuckDB. */
  Database duckDb(PrintWriter progress) throws IOException {
    return Database.duckDb(cache.open(progress).duckDbFile(benchmark().dataset(scale())));
  }

  private Path generate(PrintWriter progress) throws IOException {
    return cache.open(progress).arrowFolder(benchmark().dataset(scale()));
  }

  private Properties schema(String name, Class<? extends SchemaFactory> factory, Path folder) {
    Properties properties = dialect();
    properties.putIfAbsent("schema", name);
    properties.putIfAbsent("schemaFactory", factory.getName());
    properties.putIfAbsent("schema.directory", folder.toAbsolutePath().toString());
    return properties;
  }

  private Properties withOverrides(Map<String, String> defaults) {
    Properties properties = new Properties();
    properties.putAll(defaults);
    properties.putAll(overrides);
    return properties;
  }
}
