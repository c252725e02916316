package dev.sieve.sql.validator;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/**
 * A column of a FROM clause: that of one table, or the one that USING makes of several.
 *
 * @param tables the tables that it comes from
 * @param sources the qualified names of the columns of which the first that is not NULL is its
 *     value
 */
record FromColumn(
    String name, RelDataType type, List<SqlValidatorNamespace> tables, List<List<String>> sources) {
  static FromColumn of(String alias, SqlValidatorNamespace table, RelDataTypeField field) {
    return new FromColumn(
        field.getName(), field.getType(), List.of(table), List.of(List.of(alias, field.getName())));
  }

  /**
   * Makes a new expression for each use, since the validator types and changes nodes. It is one
   * flat COALESCE, because Calcite repeats the operands, and so a nested one doubles at each level.
   */
  SqlNode at(SqlParserPos pos, SqlValidator validator) {
    List<SqlIdentifier> names = sources.stream().map(name -> new SqlIdentifier(name, pos)).toList();
    return SqlStdOperatorTable.COALESCE.rewriteCall(
        validator, SqlStdOperatorTable.COALESCE.createCall(pos, names));
  }

  /** Merges a column of the right input. A side that is never padded gives the value by itself. */
  FromColumn merge(FromColumn right, JoinType join, SqlValidator validator) {
    RelDataTypeFactory types = validator.getTypeFactory();
    List<SqlValidatorNamespace> all =
        Stream.concat(tables.stream(), right.tables.stream()).toList();
    if (join != JoinType.FULL && SqlTypeUtil.equalSansNullability(types, type, right.type)) {
      return new FromColumn(name, type, all, join == JoinType.RIGHT ? right.sources : sources);
    }
    RelDataType common = types.leastRestrictive(List.of(type, right.type));
    return new FromColumn(
        name,
        common == null ? type : common,
        all,
        Stream.concat(sources.stream(), right.sources.stream()).toList());
  }

  /**
   * Replaces each {@code *} of a select list. It names the columns as Calcite does, which numbers a
   * name that it has used before.
   */
  static void expandStars(SqlNodeList items, List<FromColumn> columns, SqlValidator validator) {
    if (columns.stream().allMatch(column -> column.tables().size() == 1)) {
      return;
    }
    List<SqlNode> expanded = new ArrayList<>();
    Set<String> used = new HashSet<>();
    for (SqlNode item : items) {
      if (item instanceof SqlIdentifier star && star.isStar() && star.names.size() == 1) {
        for (FromColumn column : columns) {
          String alias =
              SqlValidatorUtil.uniquify(column.name(), used, SqlValidatorUtil.EXPR_SUGGESTER);
          expanded.add(
              SqlValidatorUtil.addAlias(column.at(star.getParserPosition(), validator), alias));
        }
      } else {
        used.add(SqlValidatorUtil.alias(item, used.size()));
        expanded.add(item);
      }
    }
    items.clear();
    expanded.forEach(items::add);
  }
}
