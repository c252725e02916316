package dev.sieve.lists;

import static dev.sieve.lists.Db.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Joiner;
import dev.sieve.Sieve;
import dev.sieve.SieveConfig;
import dev.sieve.SieveRules;
import dev.sieve.data.HeapTable;
import dev.sieve.optimizer.lists.ListRules;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableInterpretable;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A host's own validator and planner, where lists arrive as Calcite makes them. */
class HostTest {
  private static final HeapTable T = Db.column(SqlTypeName.INTEGER, 0, 1, 2, 3, null);

  private static Program hep(List<RelOptRule> rules) {
    return Programs.hep(rules, true, DefaultRelMetadataProvider.INSTANCE);
  }

  private static Program inVolcano(List<RelOptRule> rules) {
    return (planner, rel, traits, materializations, lattices) -> {
      rules.forEach(planner::addRule);
      return rel;
    };
  }

  private static RelNode plan(Db db, String sql, Program... programs) throws Exception {
    Planner planner =
        Frameworks.getPlanner(
            Frameworks.newConfigBuilder()
                .defaultSchema(db.schema())
                .programs(Programs.sequence(programs))
                .build());
    RelNode rel = planner.rel(planner.validate(planner.parse(sql))).project();
    return planner.transform(0, rel.getTraitSet().replace(EnumerableConvention.INSTANCE), rel);
  }

  private static String run(Db db, RelNode plan) throws SQLException {
    Map<String, Object> stash = new HashMap<>();
    Bindable<?> compiled =
        EnumerableInterpretable.toBindable(
            stash, null, (EnumerableRel) plan, EnumerableRel.Prefer.ARRAY);
    SchemaPlus schema = db.schema();
    DataContext context =
        new DataContext() {
          @Override
          public SchemaPlus getRootSchema() {
            return schema;
          }

          @Override
          public JavaTypeFactory getTypeFactory() {
            return new JavaTypeFactoryImpl();
          }

          @Override
          public QueryProvider getQueryProvider() {
            return Linq4j.DEFAULT_PROVIDER;
          }

          @Override
          public @Nullable Object get(String name) {
            return stash.get(name);
          }
        };
    return Joiner.on(' ')
        .join(compiled.bind(context).toList().stream().map(String::valueOf).sorted().toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          select id from t where x in (1, 3#) and id > 1; 3
          select id from t where x not in (1, 1 + 2#); 0 2
          select x in (1, 3, null#) from t; null null null true true
          select a.id from t a left join t b on a.x + b.x in (5, 6#) where b.id > 0; 2 3 3
          select id from t where (id, x) not in ((1, 1), (2, 7)@); 0 2 3 4
          """)
  void anyOfTheRulesGiveTheAnswer(String query, String expected) throws Exception {
    Program logical = hep(SieveRules.logical());
    List<RelOptRule> physical = ListRules.physical(SieveConfig.defaults());
    for (int padding : new int[] {0, 25}) {
      String sql = query.replace("#", Db.padding(padding)).replace("@", ", (9, 9)".repeat(padding));
      try (Db db = Db.stock().with("T", T)) {
        List<RelNode> whole =
            List.of(
                plan(db, sql, Sieve.program()),
                plan(db, sql, logical, Programs.standard(), hep(physical)),
                plan(
                    db,
                    sql,
                    logical,
                    inVolcano(physical),
                    Programs.standard(),
                    hep(SieveRules.physical())));
        for (RelNode plan : whole) {
          assertEquals(expected, run(db, plan), sql);
          assertContains(RelOptUtil.toString(plan), "strategy=[");
        }
        assertEquals(expected, run(db, plan(db, sql, logical, Programs.standard())), sql);
      }
    }
  }

  @Test
  void aVeryLongListIsPlanned() throws Exception {
    try (Db db = Db.stock().with("T", T)) {
      RelNode plan =
          plan(db, "select id from t where x in (1, 3" + Db.padding(20_000) + ")", Sieve.program());
      assertEquals("1 3", run(db, plan));
      assertContains(RelOptUtil.toString(plan), "SieveFilter", "20002 items");
    }
  }

  @Test
  void aSubQueryThatTheUserWroteIsNoList() throws Exception {
    try (Db db = Db.stock().with("T", T)) {
      RelNode plan =
          plan(
              db,
              "select id from t where x in (select v from (values 1, 3) u(v))",
              Sieve.program());
      assertContains(RelOptUtil.toString(plan), "SieveHashJoin");
    }
  }
}
