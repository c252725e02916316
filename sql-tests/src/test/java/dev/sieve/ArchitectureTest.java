package dev.sieve;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** Holds the direction of dependencies in the two libraries. */
class ArchitectureTest {
  private static final String RUNTIME = "dev.sieve.runtime..";
  private static final String REL = "dev.sieve.rel..";
  private static final String RULE = "dev.sieve.rule..";
  private static final String SQL = "dev.sieve.sql..";
  private static final String JDBC = "dev.sieve.jdbc..";
  private static final String ARROW = "dev.sieve.arrow..";
  private static final String PROFILE = "dev.sieve.profile..";

  private static final JavaClasses LIBRARIES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.sieve")
          .that(resideInAnyPackage("dev.sieve", RUNTIME, REL, RULE, SQL, JDBC, ARROW, PROFILE));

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
            "com.google..",
            "org.apache.calcite.linq4j..",
            "org.apache.calcite.avatica..",
            "org.apache.arrow..")
        .check(LIBRARIES);
  }

  @Test
  void theRuntimesPackagesHaveNoCycle() {
    slices().matching("dev.sieve.runtime.(*)..").should().beFreeOfCycles().check(LIBRARIES);
  }

  @Test
  void onlyTheArrowPackagesUseArrow() {
    noClasses()
        .that()
        .resideOutsideOfPackages(ARROW, "dev.sieve.runtime.arrow..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.arrow..")
        .check(LIBRARIES);
  }

  @Test
  void eachLayerCallsOnlyThoseBelowIt() {
    mayCall(PROFILE);
    mayCall(REL, RUNTIME);
    mayCall(ARROW, REL, RUNTIME);
    mayCall(RULE, ARROW, REL, RUNTIME);
    mayCall(SQL, RULE, REL, RUNTIME);
    mayCall(JDBC, SQL, RULE, REL, RUNTIME, PROFILE);
  }

  /** The settings are the only part of the public API that the layers may read. */
  private static void mayCall(String layer, String... below) {
    noClasses()
        .that()
        .resideInAPackage(layer)
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.sieve..")
                .and(not(resideInAPackage(layer)))
                .and(not(resideInAnyPackage(below)))
                .and(not(equivalentTo(SieveConfig.class))))
        .check(LIBRARIES);
  }
}
