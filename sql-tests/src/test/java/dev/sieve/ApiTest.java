package dev.sieve;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Joiner;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.junit.jupiter.api.Test;

/** Holds the API: the types that are marked, and that the Javadoc shows. All else may change. */
class ApiTest {
  private static final Set<String> API_TYPES =
      Set.of(
          "Driver",
          "Sieve",
          "SieveConfig",
          "SieveRules",
          "arrow.ArrowSchemaFactory",
          "arrow.ArrowStorage",
          "arrow.ArrowTable",
          "arrow.ArrowTypeSystem",
          "arrow.ColumnCondition",
          "jdbc.SieveConnection",
          "jdbc.SievePrepare",
          "jdbc.SievePreparingStmt",
          "parquet.ParquetSchemaFactory",
          "parquet.ParquetTable",
          "profile.JoinFigures",
          "profile.NodeFigures",
          "profile.NodeProfile",
          "profile.QueryListener",
          "profile.QueryProfile",
          "profile.RemoteFigures",
          "profile.SkipFigures",
          "profile.SieveMXBean",
          "profile.StorageFigures",
          "runtime.Settings",
          "runtime.SieveException");

  private static final List<Path> MODULES =
      List.of(Path.of("..", "runtime"), Path.of("..", "calcite-rules"));
  private static final String SOURCES = "src/main/java/dev/sieve";

  @Test
  void justTheseAreMarked() throws IOException {
    Set<String> marked = new TreeSet<>();
    for (Path module : MODULES) {
      for (Path file : sources(module)) {
        if (Files.readString(file).contains("\n@API(status = API.Status.STABLE)")) {
          marked.add(name(module, file));
        }
      }
    }
    assertEquals(new TreeSet<>(API_TYPES), marked);
  }

  @Test
  void theJavadocShowsJustThese() throws IOException {
    Set<String> shown = new TreeSet<>();
    for (Path module : MODULES) {
      List<PathMatcher> includes =
          Pattern.compile("<sourceFileInclude>(.*)</")
              .matcher(Files.readString(module.resolve("pom.xml")))
              .results()
              .map(include -> module.getFileSystem().getPathMatcher("glob:**/" + include.group(1)))
              .toList();
      sources(module).stream()
          .filter(file -> includes.stream().anyMatch(include -> include.matches(file)))
          .forEach(file -> shown.add(name(module, file)));
    }
    assertEquals(new TreeSet<>(API_TYPES), shown);
  }

  /** The runtime's settings are in the API for their numbers, and also hold what only it reads. */
  @Test
  void theirMethodsNameNoOtherTypeOfSieves() throws ClassNotFoundException {
    List<String> leaks = new ArrayList<>();
    for (String name : Sets.difference(API_TYPES, Set.of("runtime.Settings"))) {
      Class<?> type = Class.forName("dev.sieve." + name);
      Stream.<Executable>concat(
              Stream.of(type.getDeclaredMethods()), Stream.of(type.getDeclaredConstructors()))
          .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
          .filter(member -> !member.isAnnotationPresent(API.class))
          .map(Executable::toGenericString)
          .filter(
              signature ->
                  Pattern.compile("dev\\.sieve\\.((?:[a-z]+\\.)*[A-Z]\\w*)")
                      .matcher(signature)
                      .results()
                      .anyMatch(used -> !API_TYPES.contains(used.group(1))))
          .forEach(leaks::add);
    }
    assertEquals(List.of(), leaks);
  }

  private static List<Path> sources(Path module) throws IOException {
    try (Stream<Path> files = Files.walk(module.resolve(SOURCES))) {
      return files.filter(file -> file.getFileName().toString().matches("\\w+\\.java")).toList();
    }
  }

  private static String name(Path module, Path file) {
    return Joiner.on('.').join(module.resolve(SOURCES).relativize(file)).replace(".java", "");
  }
}
