package dev.sieve.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Preconditions;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.sieve.Sieve;
import dev.sieve.SieveConfig;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Host;
import dev.sieve.embedding.Jdbc;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import dev.sieve.optimizer.unnest.SubQueryRules;
import dev.sieve.optimizer.workaround.ArithmeticTypes;
import dev.sieve.optimizer.workaround.Intersections;
import dev.sieve.optimizer.workaround.Mending;
import dev.sieve.optimizer.workaround.conversion.NullableReferences;
import dev.sieve.optimizer.workaround.planner.MendedMetadata;
import dev.sieve.physical.rule.OwnNodeRule;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.plan.MulticastRelOptListener;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSimplify;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The faults of Calcite's planner that need assertions, or the joins of a sub-query, to show. Each
 * test fails once its fault is mended. The other work-arounds are in {@code workarounds.iq}.
 */
class PlannerFaultsTest {
  /** Far more than these plans need, and reached in about a second by a cycle of rules. */
  private static final int MAX_RULE_CALLS = 1_500;

  private static final List<Phase> UNMENDED =
      List.of(Mending.BEFORE_UNNESTING, SubQueryRules.UNNEST);
  private static final List<Phase> MENDED =
      List.of(Mending.BEFORE_UNNESTING, SubQueryRules.UNNEST, Mending.BEFORE_CALCITE);

  @ParameterizedTest(name = "{1}")
  @CsvSource({
    "0, FaultyRule.WINDOW_FIELD_NAMES, distinct field names",
    "1, NullTests, validateStrongPolicy",
    "2, TypeSafeRule, Type mismatch",
    "3, FaultyRule.AGGREGATE_CYCLE, too many rule calls",
    "4, ConstantGrouping, type mismatch"
  })
  void calciteNeedsTheWorkAround(int index, String workAround, String symptom) throws IOException {
    Trial trial = Trial.read("planner-faults.txt").get(index);
    String failure = String.valueOf(check(trial, UNMENDED));
    assertTrue(failure.contains(symptom), workAround + ": " + failure);
    assertNull(check(trial, MENDED));
  }

  @Test
  void calciteStillNestsConjunctions() {
    RelBuilder b = RelBuilder.create(Frameworks.newConfigBuilder().build());
    b.values(new String[] {"A", "B"}, true, true, false, true);
    RelNode both = Nodes.append(b.peek(), List.of(b.or(b.fields())));
    RelNode plan = Nodes.filter(both, List.of(b.or(Nodes.lastFields(both, 2))));
    assertThrows(
        AssertionError.class, () -> Plans.apply(plan, List.of(CoreRules.FILTER_PROJECT_TRANSPOSE)));
  }

  @Test
  void calciteStillKeepsTheNullableTypeOfSimplifiedArithmetic() {
    RelBuilder b = RelBuilder.create(Frameworks.newConfigBuilder().build());
    b.values(new String[] {"A"}, 1, 2);
    RexBuilder rex = b.getRexBuilder();
    RexNode neverNull =
        b.call(
            SqlStdOperatorTable.CASE,
            b.isNotNull(b.field(0)),
            b.field(0),
            rex.makeNullLiteral(b.field(0).getType()));
    RexNode sum = b.call(SqlStdOperatorTable.PLUS, b.literal(7), neverNull);
    RexSimplify simplifier = new RexSimplify(rex, RelOptPredicateList.EMPTY, RexUtil.EXECUTOR);
    assertThrows(
        AssertionError.class, () -> simplifier.simplify(b.isNull(simplifier.simplify(sum))));
    RexNode mended = simplifier.simplify(sum.accept(new ArithmeticTypes(rex)));
    assertTrue(simplifier.simplify(b.isNull(mended)).isAlwaysFalse());
  }

  public static class Boxes {
    public Box[] boxes = {new Box()};
  }

  public static class Box {
    public Integer narrow = 1;
    public Long wide = 1L;
  }

  @Test
  void calciteStillFindsAnIntegerDistinctFromItsLong() throws SQLException {
    String sql =
        "select count(*) from j.boxes a join j.boxes b on a.narrow is not distinct from b.wide";
    try (Connection stock = DriverManager.getConnection("jdbc:calcite:lex=JAVA");
        Connection sieve = Sieve.wrap(stock)) {
      stock
          .unwrap(CalciteConnection.class)
          .getRootSchema()
          .add("j", new ReflectiveSchema(new Boxes()));
      assertEquals(List.of("0"), Jdbc.rows(stock, sql));
      assertEquals(List.of("1"), Jdbc.rows(sieve, sql));
    }
  }

  @Test
  void calciteStillCannotCompileACorrelatedPredicateOfAnIntersect() {
    RelBuilder b = RelBuilder.create(Frameworks.newConfigBuilder().build());
    RelNode rows = b.values(new String[] {"A"}, 1, 2).build();
    RexNode outer =
        b.getRexBuilder()
            .makeFieldAccess(
                b.getRexBuilder().makeCorrel(rows.getRowType(), b.getCluster().createCorrel()), 0);
    RexNode field = Nodes.field(rows, 0);
    RelNode intersect =
        LogicalIntersect.create(
            List.of(
                Nodes.filter(rows, List.of(b.greaterThan(field, b.literal(1)))),
                Nodes.filter(
                    rows, List.of(b.equals(b.greaterThan(field, b.literal(0)), b.isNull(outer))))),
            false);
    b.getCluster().getPlanner().setExecutor(RexUtil.EXECUTOR);
    RelMetadataQuery metadata = b.getCluster().getMetadataQuery();
    assertThrows(RuntimeException.class, () -> metadata.getPulledUpPredicates(intersect));
    assertNotNull(metadata.getPulledUpPredicates(Intersections.restate(intersect)));
  }

  @Test
  void calciteStillEquatesACorrelatedFilterWithItsInput() {
    RelBuilder b =
        RelBuilder.create(
            Frameworks.newConfigBuilder().defaultSchema(Frameworks.createRootSchema(true)).build());
    RelDataType number =
        b.getTypeFactory()
            .createTypeWithNullability(b.getTypeFactory().createSqlType(SqlTypeName.DOUBLE), true);
    RelNode rows =
        b.transientScan("T", b.getTypeFactory().builder().add("A", number).add("B", number).build())
            .build();
    RexBuilder rex = b.getRexBuilder();
    RexNode outer =
        rex.makeFieldAccess(rex.makeCorrel(rows.getRowType(), b.getCluster().createCorrel()), 0);
    RexNode field = Nodes.field(rows, 0);
    RelNode nulls = Nodes.filter(rows, List.of(b.isNull(field)));
    RexNode sum = b.call(SqlStdOperatorTable.PLUS, outer, field);
    RexNode holds = b.call(SqlStdOperatorTable.IS_NOT_FALSE, b.equals(sum, Nodes.field(rows, 1)));
    b.getCluster().getPlanner().setExecutor(RexUtil.EXECUTOR);
    RelNode reduced =
        Plans.apply(
            Nodes.filter(nulls, List.of(holds)), List.of(CoreRules.FILTER_REDUCE_EXPRESSIONS));
    assertEquals(nulls.explain(), reduced.explain());
  }

  @Test
  void calciteStillAcceptsAReferenceThatItCannotCompile() {
    RelBuilder b = RelBuilder.create(Frameworks.newConfigBuilder().build());
    RelNode rows = b.values(new String[] {"A"}, 1, 2).build();
    RexNode nullable =
        new RexInputRef(
            0, b.getTypeFactory().createTypeWithNullability(b.push(rows).field(0).getType(), true));
    RelNode plan = Nodes.project(rows, List.of(nullable, nullable));
    List<RelOptRule> toCalc = List.of(CoreRules.PROJECT_TO_CALC);
    assertThrows(AssertionError.class, () -> Plans.apply(plan, toCalc));
    assertEquals(
        plan.getRowType(), Plans.apply(NullableReferences.mend(plan), toCalc).getRowType());
  }

  @ParameterizedTest
  @ValueSource(strings = {"CAST(s AS VARCHAR(9))", "CASE WHEN n > 0 THEN s ELSE 'y' END"})
  void calciteStillFailsInASafeCast(String operand) throws SQLException {
    String sql = "select safe_cast(v as integer) from (select %s as v from t)".formatted(operand);
    try (Connection stock = DriverManager.getConnection("jdbc:calcite:fun=bigquery");
        Connection sieve = Sieve.wrap(stock)) {
      stock
          .unwrap(CalciteConnection.class)
          .getRootSchema()
          .add(
              "T",
              HeapTable.of(
                  "N INTEGER, S VARCHAR(3)",
                  List.of(new Object[] {1, "x"}, new Object[] {1, "7"})));
      assertThrows(Throwable.class, () -> Jdbc.rows(stock, sql));
      assertEquals(List.of("7", "null"), Jdbc.rows(sieve, sql));
    }
  }

  @Test
  void calciteStillMistypesThePredicatesOfAnIntersect() {
    RelBuilder b = RelBuilder.create(Frameworks.newConfigBuilder().build());
    RelNode nullable = b.values(new String[] {"A"}, 1, 2, 3, null).build();
    RelNode plain = b.values(new String[] {"A"}, 1, 2, 4).build();
    RelNode intersect =
        LogicalIntersect.create(
            Stream.of(nullable, plain)
                .map(
                    rows ->
                        Nodes.filter(
                            rows,
                            List.of(
                                b.greaterThan(
                                    Nodes.field(rows, 0), b.literal(rows == plain ? 0 : 1)))))
                .toList(),
            false);
    assertThrows(
        AssertionError.class,
        () -> b.getCluster().getMetadataQuery().getPulledUpPredicates(intersect));
    MendedMetadata.useIn(b.getCluster());
    assertTrue(
        RelOptPredicateList.isEmpty(
            b.getCluster().getMetadataQuery().getPulledUpPredicates(intersect)));
  }

  /** Calcite's trimmer fails on a correlated join whose one column is not used. */
  @Test
  void aPlanOnWhichCalcitesTrimmerFailsRuns() throws IOException {
    assertNull(Iterables.getLast(Trial.read("planner-faults.txt")).check());
  }

  @Test
  void calciteStillMisbindsVariables() throws IOException {
    Trial trial = Trial.read("misbound-variables.txt").get(0);
    Host host =
        new Host(trial.storage().store(trial.sql(), trial.tables()), Frameworks::getPlanner);
    assertNotNull(trial.check(() -> host.run(host.plan(trial.sql(), Programs.standard()))));
  }

  /** Runs some phases as a host's own program would, and checks that its planner is left intact. */
  private static @Nullable String check(Trial trial, List<Phase> phases) {
    Program program =
        (planner, rel, traits, views, lattices) -> {
          Set<RelOptRule> before = Set.copyOf(planner.getRules());
          planner.addListener(new RuleLimit());
          PlanningContext.of(rel.getCluster()).implementWith(OwnNodeRule.RULES);
          RelNode plan = rel;
          for (Phase phase : phases) {
            plan = phase.rewrite().apply(plan, SieveConfig.defaults());
          }
          plan = Programs.standard().run(planner, plan, traits, views, lattices);
          assertEquals(Set.of(), Sets.difference(before, Set.copyOf(planner.getRules())));
          return plan;
        };
    Host host = new Host(trial.storage().store(trial.sql(), trial.tables()), Sieve::planner);
    return trial.check(() -> host.run(host.plan(trial.sql(), program)));
  }

  private static final class RuleLimit extends MulticastRelOptListener {
    private int calls;

    @Override
    public void ruleAttempted(RuleAttemptedEvent event) {
      Preconditions.checkState(
          !event.isBefore() || ++calls < MAX_RULE_CALLS, "too many rule calls");
    }
  }
}
