package dev.sieve.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
}
