package dev.sieve.remote.sql;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.logical.Variables;
import dev.sieve.remote.catalog.RemoteColumn;
import dev.sieve.remote.product.Capability;
import dev.sieve.remote.text.ItemSource;
import dev.sieve.remote.text.Placeholder;
import dev.sieve.remote.text.RowsPlaceholder;
import dev.sieve.scalar.Volatility;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Writes a tree as nested SELECT blocks.
 *
 * <p>Calcite's {@code RelToSqlConverter} loses the aliases that correlated sub-queries refer to.
 * Here each table has an alias of its own and each column is qualified. A node joins its input's
 * block wherever SQL allows, because several databases refuse an outer column in a derived table.
 */
final class QueryWriter {
  /** A block is closed before an expression with its columns written out grows past this. */
  private static final int MAX_EXPRESSION_SIZE = 100;

  private final StatementScope scope;

  /** The rows of the enclosing queries. */
  private final Map<CorrelationId, List<SqlColumn>> outerRows;

  QueryWriter(StatementScope scope, Map<CorrelationId, List<SqlColumn>> outerRows) {
    this.scope = scope;
    this.outerRows = outerRows;
  }

  SelectBlock block(RelNode rel) {
    ItemSource constants = ConstantRows.of(rel);
    if (constants != null) {
      return constants(rel, constants);
    } else if (rel instanceof JdbcTableScan scan) {
      String alias = scope.newAlias();
      return table(
          scan, Syntax.as(scan.jdbcTable.tableName(), alias), name -> Syntax.name(alias, name));
    } else if (rel instanceof Filter filter) {
      return filter(block(filter.getInput()), filter);
    } else if (rel instanceof Project project) {
      return project(block(project.getInput()), project);
    } else if (rel instanceof Aggregate aggregate) {
      return new AggregateWriter(scope, this, aggregate).write();
    } else if (rel instanceof Sort sort) {
      return sort(sort);
    } else if (rel instanceof SetOp operation) {
      return setOperation(operation);
    } else if (rel instanceof Join || rel instanceof SubQueryJoin) {
      return new JoinWriter(scope, this, rel).write();
    }
    throw new Unwritable(rel.getRelTypeName());
  }

  /** The block of a tree, as a derived table if it does not pass a test. */
  SelectBlock block(RelNode rel, java.util.function.Predicate<SelectBlock> usable) {
    SelectBlock block = block(rel);
    return usable.test(block) ? block : derive(block, rel);
  }

  /** Makes a derived table of the block that {@code rel} was written as. */
  SelectBlock derive(SelectBlock block, RelNode rel) {
    checkDerivable(rel);
    return DerivedTable.of(scope, block);
  }

  /** Writes the expressions of a node, whose sub-queries see its input as this row. */
  ExpressionWriter expressions(RelNode rel, List<SqlColumn> row) {
    Map<CorrelationId, List<SqlColumn>> rows = new HashMap<>(outerRows);
    rel.getVariablesSet().forEach(id -> rows.put(id, row));
    return new ExpressionWriter(scope, Nodes.rex(rel), row, new QueryWriter(scope, rows));
  }

  SqlColumn outerColumn(RexFieldAccess access) {
    List<SqlColumn> row =
        access.getReferenceExpr() instanceof RexCorrelVariable variable
            ? outerRows.get(variable.id)
            : null;
    if (row == null || row.size() < access.getReferenceExpr().getType().getFieldCount()) {
      throw new Unwritable("the field " + access);
    }
    return row.get(access.getField().getIndex());
  }

  /** A sub-query that selects one form of each column, or no column if the form is null. */
  SqlNode subQuery(
      RelNode rel, @Nullable Function<SqlColumn, Supplier<SqlNode>> form, boolean takesLimit) {
    SelectBlock block = block(rel, b -> takesLimit || !(b.isLimited() || b.sealed));
    if (form != null) {
      checkNoExactTime(block, rel);
    }
    List<SqlNode> list =
        form == null
            ? List.of(block.filler())
            : block.columns.stream().map(column -> form.apply(column).get()).toList();
    return block.select(new SqlNodeList(list, Syntax.POS), List.of(), false, scope.dialect());
  }

  /** Whether a tree has a row whose columns all pass a test, which is given each one's index. */
  SqlNode exists(RelNode rel, java.util.function.BiFunction<Integer, SqlNode, SqlNode> test) {
    SelectBlock block = block(rel, SelectBlock::isPlain);
    checkNoExactTime(block, rel);
    List<SqlNode> conditions = new ArrayList<>();
    for (SqlColumn column : block.columns) {
      conditions.add(test.apply(conditions.size(), Syntax.operand(column.compared().get())));
    }
    return exists(block, conditions);
  }

  SqlNode exists(SelectBlock block, List<SqlNode> conditions) {
    return Syntax.format(
        "EXISTS (%s)",
        block.select(SqlNodeList.of(block.filler()), conditions, false, scope.dialect()));
  }

  /** The block of a table, whose columns are written by a function of their names. */
  static SelectBlock table(
      JdbcTableScan scan, SqlNode from, java.util.function.Function<String, SqlNode> column) {
    return new SelectBlock(
        from,
        scan.getRowType().getFieldList().stream()
            .map(
                field ->
                    SqlColumn.named(() -> column.apply(field.getName()))
                        .withTime(
                            RemoteColumn.isZoned(scan.jdbcTable, field)
                                ? SqlTypeName.TIMESTAMP_TZ
                                : null))
            .toList());
  }

  SelectBlock filter(SelectBlock input, Filter filter) {
    List<RexNode> conjuncts = RelOptUtil.conjunctions(filter.getCondition());
    boolean usable = !input.isLimited() && takes(input, filter, conjuncts);
    SelectBlock block = usable ? input : derive(input, filter.getInput());
    ExpressionWriter writer = expressions(filter, block.columns);
    for (RexNode conjunct : conjuncts) {
      (block.groupBy == null ? block.where : block.having).add(writer.condition(conjunct));
      block.subQueryInWhere |= writer.column(conjunct).form() == SqlColumn.Form.NESTED;
    }
    return block;
  }

  SelectBlock project(SelectBlock input, Project project) {
    List<RexNode> projects = project.getProjects();
    boolean renames = projects.stream().allMatch(RexInputRef.class::isInstance);
    boolean losesTotal =
        input.isTotal() && projects.stream().anyMatch(p -> Scalars.inputs(p).isEmpty());
    boolean usable =
        renames
            || (!losesTotal
                && takes(input, project, projects)
                && (input.isPlain() || !project.containsOver()));
    SelectBlock block = usable ? input : derive(input, project.getInput());
    ExpressionWriter writer = expressions(project, block.columns);
    block.columns = projects.stream().map(writer::column).toList();
    block.sealed |=
        project.containsOver() || !projects.stream().allMatch(Volatility::isDeterministic);
    return block;
  }

  /** Whether a block's columns may be written out in the expressions of a node above it. */
  private boolean takes(SelectBlock block, RelNode rel, List<RexNode> expressions) {
    if (block.groupBy != null
        && scope.dialect().has(Capability.GROUPS_OUTER_COLUMNS)
        && readsOuterRow(expressions)) {

      return false;
    }
    // An aggregate that is written inside a sub-query would be that sub-query's.
    return !block.sealed
        && (block.groupBy == null || rel.getVariablesSet().isEmpty())
        && (block.columns.stream().allMatch(column -> column.size() == 1)
            || expressions.stream().allMatch(e -> growth(e, block.columns) <= MAX_EXPRESSION_SIZE));
  }

  private boolean readsOuterRow(List<RexNode> expressions) {
    return Variables.freeIn(expressions).stream()
        .anyMatch(use -> outerRows.containsKey(Variables.variable(use).id));
  }

  private static int growth(RexNode expression, List<SqlColumn> row) {
    List<SqlColumn> names =
        Collections.nCopies(row.size(), SqlColumn.named(() -> Syntax.number(0)));
    return ExpressionWriter.size(expression, row) - ExpressionWriter.size(expression, names);
  }

  private SelectBlock sort(Sort sort) {
    List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
    SelectBlock block =
        block(
            sort.getInput(),
            b ->
                !b.isLimited()
                    && keys.stream().allMatch(key -> b.columns.get(key.getFieldIndex()).isName()));
    if (!keys.isEmpty()) {
      block.orderBy =
          keys.stream()
              .map(
                  key ->
                      new SelectBlock.SortKey(
                          block.columns.get(key.getFieldIndex()),
                          key,
                          Nodes.field(sort, key.getFieldIndex()).getType().isNullable()))
              .toList();
    }
    ExpressionWriter writer = expressions(sort, List.of());
    if (sort.fetch instanceof RexLiteral fetch && RexLiteral.longValue(fetch) == 0) {
      // Some databases refuse a limit of 0, and HSQLDB takes it for none.
      (block.groupBy == null ? block.where : block.having)
          .add(writer.condition(Nodes.rex(sort).makeLiteral(false)));
      return block;
    }
    block.offset = count(sort.offset, writer);
    block.fetch = count(sort.fetch, writer);
    if (sort.fetch == null
        && sort.offset != null
        && scope.dialect().has(Capability.OFFSET_NEEDS_LIMIT)) {
      block.fetch = Syntax.number(Long.MAX_VALUE);
    }
    return block;
  }

  private static @Nullable SqlNode count(@Nullable RexNode rows, ExpressionWriter writer) {
    if (rows instanceof RexLiteral) {
      return Syntax.number(RexLiteral.longValue(rows));
    }
    return rows == null ? null : writer.constant(rows, rows.getType(), false);
  }

  private SelectBlock setOperation(SetOp operation) {
    checkDerivable(operation);
    if (operation.all && operation.kind != SqlKind.UNION) {
      scope.require(Capability.BAG_OPERATIONS);
    }
    SqlOperator operator =
        switch (operation.kind) {
          case UNION -> operation.all ? SqlStdOperatorTable.UNION_ALL : SqlStdOperatorTable.UNION;
          case INTERSECT ->
              operation.all ? SqlStdOperatorTable.INTERSECT_ALL : SqlStdOperatorTable.INTERSECT;
          default -> operation.all ? SqlStdOperatorTable.EXCEPT_ALL : SqlStdOperatorTable.EXCEPT;
        };
    return DerivedTable.of(
        scope,
        operator,
        operation.getInputs().stream().map(input -> block(input, b -> !b.isLimited())).toList(),
        operation.getRowType().getFieldList().stream()
            .map(field -> SqlTypeUtil.isDecimal(field.getType()))
            .toList());
  }

  private SelectBlock constants(RelNode rel, ItemSource rows) {
    String alias = scope.newAlias();
    SortedSet<Integer> read = new TreeSet<>();
    List<SqlColumn> columns = new ArrayList<>();
    for (RelDataTypeField field : rel.getRowType().getFieldList()) {
      columns.add(
          SqlColumn.named(
              () -> {
                read.add(field.getIndex());
                return Syntax.name(alias, "c" + field.getIndex());
              }));
    }
    Placeholder table =
        new RowsPlaceholder(rows, read, List.copyOf(RelOptUtil.getFieldTypeList(rel.getRowType())));
    return new SelectBlock(Syntax.as(scope.place(table), alias), columns);
  }

  /** What is done with the columns of a sub-query would not know them for times. */
  static void checkNoExactTime(SelectBlock block, RelNode rel) {
    for (RelDataTypeField field : rel.getRowType().getFieldList()) {
      if (SqlTypeUtil.isDecimal(field.getType())
          && block.columns.get(field.getIndex()).time() != null) {
        throw new Unwritable("a sub-query of times with all their digits");
      }
    }
  }

  private void checkDerivable(RelNode rel) {
    if (!outerRows.isEmpty() && !Variables.freeIn(rel).isEmpty()) {
      scope.require(Capability.CORRELATED_DERIVED_TABLES);
    }
  }
}
