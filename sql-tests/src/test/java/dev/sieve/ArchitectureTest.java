package dev.sieve;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sieve.logical.context.Phase;
import dev.sieve.optimizer.workaround.Mending;
import dev.sieve.prepare.Phases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.junit.jupiter.api.Test;

/** Holds the direction of dependencies in the two libraries, and the size of their packages. */
class ArchitectureTest {
  private static final String RUNTIME = "dev.sieve.runtime..";
  private static final int MAX_FILES = 25;

  /** The packages that users name, and those that read files for them. */
  private static final List<String> API =
      List.of(
          "dev.sieve",
          "dev.sieve.jdbc..",
          "dev.sieve.arrow..",
          "dev.sieve.parquet..",
          "dev.sieve.files..",
          "dev.sieve.profile..");

  private static final List<String> STAGES =
      List.of(
          "prepare",
          "sql",
          "optimizer",
          "remote",
          "physical",
          "codegen",
          "logical",
          "scalar",
          "runtime");

  /** The packages of the sieve command. */
  private static final DescribedPredicate<JavaClass> COMMAND =
      JavaClass.Predicates.resideInAnyPackage(
          "dev.sieve.bench..",
          "dev.sieve.cli..",
          "dev.sieve.data..",
          "dev.sieve.tpch..",
          "dev.sieve.tpcds..",
          "dev.sieve.trino..");

  private static final JavaClasses LIBRARIES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.sieve")
          .that(not(COMMAND));

  @Test
  void theRuntimeKnowsNoPlanner() {
    classes()
        .that()
        .resideInAPackage(RUNTIME)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            RUNTIME,
            "java..",
            "org.jspecify..",
            "org.apiguardian..",
            "com.google..",
            "org.apache.calcite.linq4j..",
            "org.apache.calcite.avatica..",
            "org.joou..",
            "org.apache.parquet..",
            "shaded.parquet..",
            "org.xerial.snappy..",
            "com.github.luben.zstd..",
            "net.jpountz.lz4..",
            "org.apache.arrow..")
        .check(LIBRARIES);
  }

  /**
   * Each package is a slice. The settings are the one part of the top package that the others read.
   */
  @Test
  void noPackagesFormACycle() {
    slices()
        .matching("dev.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(alwaysTrue(), equivalentTo(SieveConfig.class))
        .check(LIBRARIES);
  }

  /** A stage, with its sub-packages, may use only the stages after it. */
  @Test
  void importsFollowTheStages() {
    List<String> earlier = new ArrayList<>(API);
    for (String stage : STAGES) {
      String packages = "dev.sieve." + stage + "..";
      noClasses()
          .that()
          .resideInAPackage(packages)
          .should()
          .dependOnClassesThat(
              JavaClass.Predicates.resideInAnyPackage(earlier.toArray(String[]::new))
                  .and(not(equivalentTo(SieveConfig.class))))
          .check(LIBRARIES);
      earlier.add(packages);
    }
    classes().should().resideInAnyPackage(earlier.toArray(String[]::new)).check(LIBRARIES);
  }

  /** Within a stage, each package is a slice together with its sub-packages. */
  @Test
  void noGroupsOfPackagesFormACycle() {
    for (String stage : STAGES) {
      slices()
          .matching("dev.sieve." + stage + ".(*)..")
          .should()
          .beFreeOfCycles()
          .allowEmptyShould(true)
          .check(LIBRARIES);
    }
  }

  @Test
  void theManualListsEveryPhase() throws IOException {
    String page = Files.readString(Path.of("..", "docs", "architecture.md"));
    assertEquals(
        List.of(),
        Stream.of(Phases.LOGICAL, List.of(Mending.BEFORE_CALCITE), Phases.PHYSICAL)
            .flatMap(List::stream)
            .map(Phase::name)
            .filter(name -> !page.contains("| " + name + " |"))
            .toList());
  }

  @Test
  void onlyTheArrowPackagesUseArrow() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.sieve.arrow..", "dev.sieve.runtime.scan.arrow..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.arrow..", "dev.sieve.arrow..", "dev.sieve.runtime.scan.arrow..")
        .check(LIBRARIES);
  }

  @Test
  void theProfilesStandAlone() {
    noClasses()
        .that()
        .resideInAPackage("dev.sieve.profile..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.sieve..").and(not(resideInAPackage("dev.sieve.profile.."))))
        .check(LIBRARIES);
  }

  @Test
  void noPackageIsLarge() {
    Map<String, Long> files =
        topLevel()
            .collect(
                Collectors.groupingBy(
                    JavaClass::getPackageName, TreeMap::new, Collectors.counting()));
    files.values().removeIf(count -> count <= MAX_FILES);
    assertEquals(Map.of(), files);
  }

  @Test
  void noTwoClassesShareAName() {
    Map<String, List<String>> packages =
        topLevel()
            .filter(type -> !type.getSimpleName().equals("package-info"))
            .collect(
                Collectors.groupingBy(
                    JavaClass::getSimpleName,
                    TreeMap::new,
                    Collectors.mapping(JavaClass::getPackageName, Collectors.toList())));
    packages.values().removeIf(names -> names.size() == 1);
    assertEquals(Map.of(), packages);
  }

  private static Stream<JavaClass> topLevel() {
    return LIBRARIES.stream().filter(JavaClass::isTopLevelClass);
  }
}
