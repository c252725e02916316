package dev.sieve.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaFactory;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MaterializedViewTest {
  private static final String LONG_LIST =
      IntStream.range(0, 30).mapToObj(i -> "" + i * 20).collect(Collectors.joining(", "));

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select deptno, count(*) as c from emp group by deptno | select count(*) from emp where deptno in (10, 40, 50) group by deptno | true
          select deptno, count(*) as c from emp group by deptno | select count(*) from emp where deptno in (LONG) group by deptno | true
          select deptno, count(*) as c from emp group by deptno | select name from dept where deptno in (select deptno from emp group by deptno having count(*) > 1) | true
          select id, name from emp where deptno not in (10, 40, 50) | select name from emp where deptno not in (10, 40, 50) | true
          select * from emp where deptno > 10 | select name from emp where deptno > 10 and deptno in (LONG) | true
          select * from emp where deptno > 10 | select name from emp where deptno in (LONG) | false
          select * from emp where deptno > 10 | select id from emp e where deptno > 10 and not exists (select 1 from dept d where d.deptno = e.deptno) | true
          select * from emp where deptno > 10 | select id from emp where deptno not in (select deptno from dept where floor_no = 2) | false
          select e.id, d.name from emp e join dept d on e.deptno = d.deptno | select d.name from emp e join dept d on e.deptno = d.deptno where e.id in (1, 3, 5) | true
          select e.id, e.deptno, d.name from emp e join dept d on e.deptno = d.deptno | select d.name from emp a, emp b, dept f, emp e, dept d where e.deptno = d.deptno and a.id = e.id and b.id = a.id and f.floor_no = b.id | true
          select e.id, d.name from emp e left join dept d on e.deptno = d.deptno | select x.name from (select e.id, d.name from emp e left join dept d on e.deptno = d.deptno) x, emp a, dept b where x.id = a.id and a.id = b.floor_no | true
          select deptno, count(*) as c from emp group by deptno | select c from (select deptno, count(*) as c from emp group by deptno) g, dept a, dept b, dept d where g.deptno = a.deptno and a.floor_no = b.floor_no and b.name = d.name | true
          select name from dept where deptno in (select deptno from emp) | select * from mv where name in (select name from dept) | false
          select name from dept where deptno in (select deptno from emp) | select name from dept where deptno in (10, 30) | false
          """)
  void aQueryGetsItsAnswerFromAViewThatCoversIt(String view, String query, boolean covers)
      throws Exception {
    String sql = query.replace("LONG", LONG_LIST);
    String materialization =
        ", \"materializations\": [{\"view\": \"MV\", \"table\": \"STORED\", \"sql\": \"%s\"}]";
    String model = "model=" + Company.model(folder, materialization.formatted(view));
    try (Connection stock = DriverManager.getConnection("jdbc:calcite:" + model);
        Connection sieve = DriverManager.getConnection("jdbc:sieve:" + model)) {
      assertEquals(Jdbc.rows(stock, sql), Jdbc.rows(sieve, sql));
      String plan = Jdbc.plan(sieve, sql);
      assertEquals(covers, plan.contains("STORED"), plan + Jdbc.plan(stock, sql));
    }
  }

  /** Sums of W over the groups of K and V fit an INTEGER, and those over K alone do not. */
  public static class Star implements SchemaFactory {
    @Override
    public Schema create(SchemaPlus parent, String name, Map<String, Object> operand) {
      List<@Nullable Object[]> facts = new ArrayList<>();
      for (int i = 0; i < 420; i++) {
        facts.add(
            new @Nullable Object[] {
              i % 3, i % 7, 99_999_000 + i, i % 3 == 0 ? null : BigDecimal.valueOf((long) i * i, 2)
            });
      }
      List<@Nullable Object[]> dimension =
          List.of(new Object[] {0, 5}, new Object[] {1, 5}, new Object[] {2, 6});
      Map<String, Table> tables =
          Map.of(
              "F", HeapTable.of("K INTEGER, V INTEGER, W INTEGER, P DECIMAL(9,2) NULL", facts),
              "D", HeapTable.of("ID INTEGER, G INTEGER", dimension));
      return new AbstractSchema() {
        @Override
        protected Map<String, Table> getTableMap() {
          return tables;
        }
      };
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select k, avg(w) from f group by k",
        "select avg(p), count(*) from f",
        "select avg(p) from f where k > 5",
        "select k, v, avg(p) from f group by k, v",
        "select k, avg(p), sum(p) from f where v > 2 group by k having count(*) > 1",
        "select k, count(distinct v) from f group by k",
        "select id from d where id in (select k from f group by k having sum(p) > 0)",
        "select id, (select avg(p) from f where v = 1) from d",
        "select k, stddev_pop(w) from f group by k"
      })
  void aViewIsRolledUp(String sql) throws SQLException {
    String view =
        "materializations: [{view: 'MV', table: 'STORED', sql: 'select sum(w) s, sum(p) t,"
            + " count(p) c, count(*) n, k, v from f group by k, v'}]";
    try (Connection plain = star("cache: false");
        Connection sieve = star(view)) {
      assertEquals(Jdbc.rows(plain, sql), Jdbc.rows(sieve, sql));
      assertEquals(!sql.contains("stddev"), Jdbc.plan(sieve, sql).contains("STORED"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          count(distinct f.v)                       | false
          sum(distinct f.v), count(*)               | false
          count(*) filter (where f.v > 2)           | false
          sum(case when f.v > 2 then f.k end)       | false
          sum(f.v), count(*)                        | true
          """)
  void aLatticeKeepsWhatACallSays(String calls, boolean usesTile) throws SQLException {
    String sql = "select d.g, " + calls + " from f join d on f.k = d.id group by d.g";
    String lattice =
        "lattices: [{name: 'L', sql: 'select 1 from s.f join s.d on f.k = d.id',"
            + " rowCountEstimate: 420}]";
    try (Connection plain = star("cache: false");
        Connection sieve = star(lattice)) {
      assertEquals(Jdbc.rows(plain, sql), Jdbc.rows(sieve, sql));
      assertTrue(!usesTile || Jdbc.plan(sieve, sql).contains("m{"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "auto: true",
        "auto: false, tiles: [{dimensions: ['G', 'V'], measures: [{agg: 'sum', args: 'W'}]}]"
      })
  void aLatticeOverADatabaseServesWhatItCan(String tiles) throws SQLException {
    String url = "jdbc:h2:mem:lattice" + tiles.length();
    try (Connection h2 = DriverManager.getConnection(url);
        Statement statement = h2.createStatement()) {
      statement.execute(
          "create table f as select cast(mod(x, 3) as int) k, cast(mod(x, 7) as int) v, x w, localtimestamp(6) t from system_range(1, 420);"
              + "create table d (id int, g int); insert into d values (0, 5), (1, 5), (2, 6)");
      Properties properties = new Properties();
      properties.put(
          "model",
          ("inline:{version: '1.0', defaultSchema: 'S', schemas: [{name: 'J', type: 'jdbc', jdbcUrl: '%s', jdbcSchema: 'PUBLIC'},"
                  + " {name: 'S', lattices: [{name: 'L', sql: 'select 1 from j.f join j.d on f.k = d.id', rowCountEstimate: 420, %s}]}]}")
              .formatted(url, tiles));
      try (Connection sieve = DriverManager.getConnection("jdbc:sieve:", properties)) {
        for (String key : List.of("k", "v")) {
          String sql =
              "select g, sum(w) from j.f join j.d on f.%s = d.id where v > 1 group by g"
                  .formatted(key);
          assertEquals(Jdbc.rows(h2, sql.replace("j.", "")), Jdbc.rows(sieve, sql));
          assertEquals(
              key.equals("k"), Jdbc.plan(sieve, sql).contains("m{"), Jdbc.plan(sieve, sql));
        }
      }
      try (Connection off =
          DriverManager.getConnection("jdbc:sieve:materializationsEnabled=false", properties)) {
        assertFalse(Jdbc.plan(off, "select v, sum(w) from j.f group by v").contains("m{"));
      }
    }
  }

  private static Connection star(String extra) throws SQLException {
    Properties properties = new Properties();
    properties.put(
        "model",
        "inline:{version: '1.0', defaultSchema: 'S', schemas: [{name: 'S', type: 'custom', factory: '%s', %s}]}"
            .formatted(Star.class.getName(), extra));
    return DriverManager.getConnection("jdbc:sieve:", properties);
  }
}
