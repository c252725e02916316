package dev.sieve.subquery;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sieve.Sieve;
import dev.sieve.SieveRules;
import dev.sieve.embedding.Host;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.ViewTable;
import org.apache.calcite.tools.FrameworkConfig;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.Holder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Outer columns that Calcite's converter binds wrongly, on each way into Sieve. */
class BindingTest {
  private static final Program PROGRAM = Sieve.program();
  private static final Program RULES =
      Programs.sequence(
          Programs.hep(SieveRules.logical(), true, DefaultRelMetadataProvider.INSTANCE),
          Programs.standard());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select g, x from o group by g, x having exists (select 1 from i where i.g = o.g and i.x = o.x) | 1:4 2:5
          select g, x, exists (select 1 from i where i.g = o.g and i.x = o.x) from o group by g, x | 1:4:true 1:null:false 2:5:true 3:0:false null:4:false
          select g + 0 from o group by g having g in (select id from i where id > 2) or exists (select 1 from i where i.g = o.g and x = 8) | 1 3
          select id from (select x * 2 as z, id from o) t where exists (select 1 from i where i.x = t.z) | 1 5
          select id, exists (select 1 from i where i.x = t.z) from (select id, x * 2 as z from o) t | 1:true 2:false 3:false 4:false 5:true
          """)
  void answersWithEitherPlanner(String sql, String expected) throws Exception {
    for (Program program : List.of(PROGRAM, RULES)) {
      assertEquals(expected, rows(Frameworks::getPlanner, program, sql));
      assertEquals(expected, rows(Sieve::planner, program, sql));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select g, exists (select 1 from i where i.x = t.z) from (select id, x * 2 as z, g from o) t | may read the wrong columns | 1:false 1:true 2:false 3:false null:true
          select g, exists (select 1 from i where i.x = t.x) from (select id, x, g from o) t | may read the wrong columns | 1:false 1:true 2:true 3:false null:true
          select id, exists (select 1 from i where i.g = o.g and i.id = o.id) from o where id < 3 group by rollup (g, id) | its grouping sets make NULL | 1:true 2:true null:false null:false
          select g, id from (select x * 2 as z, id, g from o) t group by z, g, id having exists (select 1 from i where i.x = t.z and i.g = t.g) | does not match the row | 1:1
          select o.id from o join lateral (select x as y from i where i.g = o.g) t on o.x = t.y and exists (select 1 from i k where k.x = t.y + 4) | belongs to none of the queries | 1
          """)
  void refusesWhatOnlySievesPlannerBinds(String sql, String cause, String expected)
      throws Exception {
    for (Program program : List.of(PROGRAM, RULES)) {
      Exception e =
          assertThrows(
              IllegalArgumentException.class, () -> rows(Frameworks::getPlanner, program, sql));
      assertContains(e.getMessage(), cause, "Sieve.planner");
      assertEquals(expected, rows(Sieve::planner, program, sql));
    }
  }

  /**
   * One part has the IN that makes the statement Sieve's, and the other a computed outer column.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select g, (select count(*) from i where i.x = t.z) as n from (select id, x * 2 as z, g from o) t | select * from v where n in (select id from i)
          select id, x * 2 as z, g from o where x in (select x from i where x < 5) | select g, (select count(*) from i where i.x = v.z) from v
          select x * 2 as z, g from o where x in (select x from i where x < 5) | with w as (select * from v) select g, (select count(*) from i where i.x = w.z) from w
          select x from i where x in (select x * 2 from o) | select g, (select count(*) from v where v.x = t.z) from (select x * 2 as z, id, g from o where x = 4) t
          """)
  void bindsAStatementAndItsViewsAlike(String view, String sql) throws Exception {
    Host host = host(Sieve::planner);
    try (Database sieve = Database.sieve("")) {
      for (SchemaPlus schema : List.of(sieve.schema(), host.schema())) {
        schema.add("V", ViewTable.viewMacro(schema, view, List.of(), List.of("V"), false));
      }
      assertEquals("1:1 null:1", sieve.rows(sql));
      assertEquals("1:1 null:1", rows(host, host.plan(sql, PROGRAM)));
    }
  }

  @Test
  void takesAHandBuiltSelectListOverAProjection() {
    Host host = host(Frameworks::getPlanner);
    RelBuilder b =
        RelBuilder.create(Frameworks.newConfigBuilder().defaultSchema(host.schema()).build());
    Holder<RexCorrelVariable> outer = Holder.empty();
    b.scan("O").project(b.field("ID"), b.field("X"), b.field("G")).variable(outer::set);
    RexNode exists =
        b.exists(
            inner ->
                inner
                    .scan("I")
                    .filter(inner.equals(inner.field("X"), inner.field(outer.get(), "X")))
                    .build());
    RelNode logical =
        b.project(List.of(b.field("G"), exists), List.of(), false, Set.of(outer.get().id)).build();
    RelNode plan =
        PROGRAM.run(
            logical.getCluster().getPlanner(),
            logical,
            logical.getTraitSet().replace(EnumerableConvention.INSTANCE),
            List.of(),
            List.of());
    assertEquals("1:false 1:true 2:true 3:false null:true", rows(host, plan));
  }

  private static Host host(Function<FrameworkConfig, Planner> planners) {
    return new Host(
        Map.of("O", Database.table(Database.O), "I", Database.table(Database.I)), planners);
  }

  private static String rows(
      Function<FrameworkConfig, Planner> planners, Program program, String sql) throws Exception {
    Host host = host(planners);
    return rows(host, host.plan(sql, program));
  }

  private static String rows(Host host, RelNode plan) {
    return String.join(" ", host.run(plan)).replace('|', ':');
  }
}
