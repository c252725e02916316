package dev.sieve.sqllogic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.sieve.data.HeapTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * One file of the {@code index/in} or {@code index/between} series. Each fills {@code tab0}, copies
 * it to tables that differ only in their indexes, and asks every query of each copy, so only {@code
 * tab0} is kept.
 */
record LogicScript(HeapTable table, List<Check> checks) {
  private static final String INSERT = "INSERT INTO tab0 VALUES(";

  /** A query that selects one integer column, and its values or their hash. */
  record Check(String sql, List<String> expected) {
    /** Returns the values in the form that the file gives them in. */
    List<String> format(List<String> values) {
      List<String> sorted = values.stream().sorted().toList();
      if (expected.size() != 1 || !expected.get(0).contains("hashing")) {
        return sorted;
      }
      String text = sorted.stream().map(value -> value + "\n").collect(Collectors.joining());
      return List.of(sorted.size() + " values hashing to " + DigestUtils.md5Hex(text));
    }
  }

  static LogicScript read(String name) throws IOException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    List<Check> checks = new ArrayList<>();
    String text = Resources.toString(Resources.getResource("test/index/" + name + ".test"), UTF_8);
    for (String entry : Splitter.on(Pattern.compile("\\R\\R")).split(text)) {
      List<String> lines = entry.strip().lines().toList();
      String sql = lines.size() > 1 ? lines.get(1) : "";
      if (sql.startsWith(INSERT)) {
        rows.add(row(sql.substring(INSERT.length(), sql.length() - 1)));
      } else if (sql.startsWith("SELECT pk FROM tab0 ")) {
        checks.add(new Check(sql, lines.subList(3, lines.size())));
      }
    }
    return new LogicScript(HeapTable.of(LogicScript::rowType, rows), checks);
  }

  private static @Nullable Object[] row(String values) {
    return Splitter.on(',').splitToStream(values).map(LogicScript::value).toArray();
  }

  private static Object value(String literal) {
    if (literal.startsWith("'")) {
      return literal.substring(1, literal.length() - 1);
    }
    return literal.contains(".") ? (Object) Double.valueOf(literal) : Integer.valueOf(literal);
  }

  private static RelDataType rowType(RelDataTypeFactory types) {
    RelDataTypeFactory.Builder row = types.builder().add("PK", SqlTypeName.INTEGER);
    List<SqlTypeName> cycle = List.of(SqlTypeName.INTEGER, SqlTypeName.DOUBLE, SqlTypeName.VARCHAR);
    for (int i = 0; i < 6; i++) {
      row.add("COL" + i, cycle.get(i % 3)).nullable(true);
    }
    return row.build();
  }
}
