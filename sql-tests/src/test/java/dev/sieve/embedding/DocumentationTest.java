package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sieve.Driver;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.tools.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiles and runs each Java example of the manual, and compares what it prints with the page. */
class DocumentationTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("```java\n([^`]*)```\n\n```text\n([^`]*)```");
  private static final Pattern SQL = Pattern.compile("```sql\n([^`]*)\n```");

  /** The variables that an example may use are this method's parameters. */
  private static final String CLASS =
      """
      import dev.sieve.*;
      import dev.sieve.jdbc.*;
      import dev.sieve.profile.*;
      import dev.sieve.arrow.*;
      import java.io.*;
      import java.sql.*;
      import java.util.*;
      import org.apache.arrow.memory.RootAllocator;
      import org.apache.arrow.vector.*;
      import org.apache.arrow.vector.ipc.*;
      import org.apache.arrow.vector.types.pojo.ArrowType;
      import org.apache.arrow.vector.types.pojo.Field;
      import org.apache.calcite.adapter.enumerable.*;
      import org.apache.calcite.jdbc.*;
      import org.apache.calcite.plan.*;
      import org.apache.calcite.plan.hep.*;
      import org.apache.calcite.prepare.*;
      import org.apache.calcite.rel.*;
      import org.apache.calcite.rel.core.*;
      import org.apache.calcite.schema.*;
      import org.apache.calcite.tools.*;

      public class %s {
        public static void run(java.io.PrintStream out, String sql, String modelFile,
            Connection calciteConnection, SchemaPlus schema, RelNode logicalPlan) throws Exception {
          %s
        }
      }
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"embedding.md", "settings.md", "plans.md"})
  void everyExamplePrintsWhatThePageSays(String name) throws Exception {
    String page = page(name);
    List<MatchResult> examples = EXAMPLE.matcher(page).results().toList();
    assertEquals(Pattern.compile("```java").matcher(page).results().count(), examples.size());
    assertFalse(examples.isEmpty());
    compile(examples);
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      for (int i = 0; i < examples.size(); i++) {
        assertEquals(
            steady(examples.get(i).group(2)), steady(run(loader.loadClass("Example" + i))));
      }
    }
  }

  @Test
  void everySettingIsListedWithItsDefault() throws IOException, SQLException {
    List<String> rows =
        page("settings.md").lines().filter(row -> row.startsWith("| `sieve.")).toList();
    List<DriverPropertyInfo> settings =
        Arrays.stream(new Driver().getPropertyInfo("jdbc:sieve:", new Properties()))
            .filter(property -> property.name.startsWith("sieve."))
            .toList();
    assertEquals(settings.size(), rows.size());
    for (DriverPropertyInfo setting : settings) {
      assertContains(
          String.join("\n", rows), "| `" + setting.name + "` | `" + setting.value + "` |");
    }
  }

  private void compile(List<MatchResult> examples) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
    for (int i = 0; i < examples.size(); i++) {
      String source = CLASS.formatted("Example" + i, examples.get(i).group(1));
      arguments.add(Files.writeString(folder.resolve("Example" + i + ".java"), source).toString());
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));
    assertEquals(0, status, errors.toString(UTF_8));
  }

  private String run(Class<?> example) throws Exception {
    String sql = SQL.matcher(page("embedding.md")).results().findFirst().orElseThrow().group(1);
    String model = Company.model(folder, "").toString();
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    try (CalciteConnection stock =
        DriverManager.getConnection("jdbc:calcite:model=" + model)
            .unwrap(CalciteConnection.class)) {
      example.getDeclaredMethods()[0].invoke(
          null,
          new PrintStream(printed, true, UTF_8),
          sql,
          model,
          stock,
          stock.getRootSchema().subSchemas().get("CO"),
          new Host(Company.TABLES).plan(sql, Programs.sequence()));
    }
    return printed.toString(UTF_8);
  }

  /** Drops the figures that depend on the machine, and the difference between line ends. */
  private static String steady(String text) {
    return text.replaceAll("[0-9.]+ ms|bytes = \\d+|\r", "");
  }

  private static String page(String name) throws IOException {
    Path root = Files.isDirectory(Path.of("docs")) ? Path.of("") : Path.of("..");
    return Files.readString(root.resolve("docs").resolve(name)).replace("\r", "");
  }
}
