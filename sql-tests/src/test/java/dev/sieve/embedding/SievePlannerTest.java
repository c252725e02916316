package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sieve.Sieve;
import dev.sieve.SieveConfig;
import java.io.StringReader;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.config.Lex;
import org.apache.calcite.prepare.PlannerImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.tools.FrameworkConfig;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.tools.ValidationException;
import org.apache.calcite.util.Pair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code Sieve.planner} as a replacement for {@code Frameworks.getPlanner}. */
class SievePlannerTest {
  private final Host host = new Host(Company.TABLES, Sieve::planner);
  private final FrameworkConfig config =
      Frameworks.newConfigBuilder()
          .defaultSchema(host.schema())
          .parserConfig(SqlParser.config().withLex(Lex.MYSQL))
          .build();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select `Name`, id + 1 from Emp where id > ? order by deptno",
        "select e.id from emp e join dept d on e.deptno = d.deptno",
        "select id, (select max(floor_no) from dept d where d.deptno = e.deptno) from emp e"
      })
  void convertsOtherStatementsAsCalciteDoes(String sql) throws Exception {
    assertEquals(
        describe(Frameworks.getPlanner(config), sql), describe(Sieve.planner(config), sql));
  }

  @Test
  void takesOneStatementAfterAnother() throws Exception {
    try (Planner planner = Sieve.planner(config)) {
      assertContains(describe(planner, "select id from emp"), "EMP");
      SqlNode unknown = planner.parse("select nothing from emp");
      assertThrows(ValidationException.class, () -> planner.validate(unknown));
      assertThrows(IllegalStateException.class, () -> planner.rel(unknown));
      assertContains(describe(planner, "select name from dept"), "DEPT");
    }
  }

  @Test
  void keepsTheTypesOfAListsItemsWithAnyProgram() throws Exception {
    String items = IntStream.range(2, 40).mapToObj(i -> i + ".5").collect(Collectors.joining(", "));
    String sql = "select id from emp where id in (1, " + items + ")";
    assertContains(host.plan(sql, Sieve.program()).explain(), "SieveFilter");
    for (Program program : List.of(Sieve.program(), Programs.standard())) {
      assertEquals(List.of("1"), host.run(host.plan(sql, program)));
    }
  }

  @Test
  void aDisabledPlannerIsCalcites() {
    SieveConfig off = SieveConfig.defaults().with("sieve.enabled", false);
    assertEquals(PlannerImpl.class, Sieve.planner(off, config).getClass());
  }

  private static String describe(Planner planner, String sql) throws Exception {
    Pair<SqlNode, RelDataType> validated =
        planner.validateAndGetType(planner.parse(new StringReader(sql)));
    return String.join(
        "\n",
        validated.right.getFullTypeString(),
        planner.getParameterRowType().getFullTypeString(),
        planner.getEmptyTraitSet().toString(),
        planner.rel(validated.left).project().explain());
  }
}
