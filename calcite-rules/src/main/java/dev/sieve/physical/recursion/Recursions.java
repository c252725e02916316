package dev.sieve.physical.recursion;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import dev.sieve.runtime.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.TableSpool;
import org.apache.calcite.rel.logical.LogicalRepeatUnion;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.schema.TransientTable;
import org.apache.calcite.schema.impl.ListTransientTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;

/**
 * Replaces Calcite's recursive unions by Sieve's.
 *
 * <pre>
 * RepeatUnion                         SieveRecursion
 *   TableSpool(r) seed       becomes    seed
 *   TableSpool(r) step(r)               step(WorkTableScan)
 * </pre>
 *
 * <p>The faults: Calcite sets the step up once, so an aggregate or a window in it sees only the
 * first round. It puts the work table in the root schema, in place of any table of that name. And
 * it takes a WITH item for recursive if it reads a stored table of its own name, which it then
 * overwrites.
 */
public final class Recursions {
  private final boolean fromSql;
  private final Settings settings;
  private int count;

  private Recursions(boolean fromSql, Settings settings) {
    this.settings = settings;
    this.fromSql = fromSql;
  }

  public static RelNode replace(RelNode plan, Settings settings) {
    if (!Nodes.any(plan, rel -> rel instanceof LogicalRepeatUnion || isStockScan(rel))) {
      return plan;
    }
    return new Recursions(PlanningContext.of(plan.getCluster()).isConvertedBySieve(), settings)
        .visit(plan, Map.of());
  }

  /**
   * Calcite types a recursive table by its seed, though later rounds may bring NULLs and longer
   * text.
   */
  public static RelDataType typeOfLaterRounds(RelDataType seed, RelDataTypeFactory types) {
    RelDataTypeFactory.Builder fields = types.builder();
    for (RelDataTypeField field : seed.getFieldList()) {
      RelDataType type = field.getType();
      if (SqlTypeUtil.isCharacter(type)) {
        type =
            types.createTypeWithCharsetAndCollation(
                types.createSqlType(SqlTypeName.VARCHAR),
                requireNonNull(type.getCharset()),
                requireNonNull(type.getCollation()));
      }
      fields.add(field.getName(), type).nullable(true);
    }
    return fields.build();
  }

  private RelNode visit(RelNode rel, Map<List<String>, RelOptTable> workTables) {
    if (rel instanceof LogicalRepeatUnion union
        && union.getSeedRel() instanceof TableSpool seed
        && union.getIterativeRel() instanceof TableSpool step) {
      RelOptTable table = step.getTable();
      if (table.unwrap(TransientTable.class) != null) {
        return recursion(union, seed.getInput(), step.getInput(), table, workTables);
      } else if (fromSql) {
        return visit(
            LogicalUnion.create(List.of(seed.getInput(), step.getInput()), union.all), workTables);
      }
    } else if (rel instanceof TableScan scan && isStockScan(scan)) {
      RelOptTable table = workTables.get(scan.getTable().getQualifiedName());
      if (table == null && fromSql) {
        throw new UnsupportedOperationException(
            "The recursive table "
                + scan.getTable().getQualifiedName()
                + " must stand in a FROM clause of its step, not only in a sub-query there");
      }
      return table == null
          ? scan
          : cast(new WorkTableScan(rel.getCluster(), table), rel.getRowType());
    }
    UnaryOperator<RelNode> beneath = node -> visit(node, workTables);
    return Plans.mapInputs(Nodes.mapSubQueries(rel, beneath), beneath);
  }

  private RelNode recursion(
      RepeatUnion union,
      RelNode seed,
      RelNode step,
      RelOptTable stock,
      Map<List<String>, RelOptTable> workTables) {
    RelDataTypeFactory types = union.getCluster().getTypeFactory();
    RelDataTypeFactory.Builder fields = types.builder();
    for (RelDataTypeField field : stock.getRowType().getFieldList()) {
      RelDataType own = field.getType();
      RelDataType made = Nodes.field(union, field.getIndex()).getType();
      if (made.getSqlTypeName() == SqlTypeName.DECIMAL
          && SqlTypeUtil.isExactNumeric(own)
          && made.getScale() > own.getScale()) {
        throw new IllegalArgumentException(
            "Each round of the recursive table "
                + stock.getQualifiedName()
                + " adds decimal places to its column "
                + field.getName()
                + ". CAST the column to one type in both parts of the UNION");
      }
      boolean text = SqlTypeUtil.isCharacter(own) && SqlTypeUtil.isCharacter(made);
      fields
          .add(field.getName(), text ? made : own)
          .nullable(own.isNullable() || made.isNullable());
    }
    RelDataType rowType = fields.build();
    // The planner tells tables apart by their names alone.
    count++;
    List<String> name = List.of(Util.last(stock.getQualifiedName()) + "$" + count);
    WorkTable work = new WorkTable(rowType, settings);
    RelOptTable table =
        RelOptTableImpl.create(stock.getRelOptSchema(), rowType, name, work, type -> null);
    Map<List<String>, RelOptTable> inside = new HashMap<>(workTables);
    inside.put(stock.getQualifiedName(), table);
    RelNode recursion =
        new SieveRecursion(
            union.getCluster().traitSetOf(Convention.NONE),
            cast(visit(seed, workTables), rowType),
            cast(visit(step, inside), rowType),
            union.all,
            union.iterationLimit,
            table);
    return cast(recursion, union.getRowType());
  }

  private static RelNode cast(RelNode rel, RelDataType rowType) {
    return Nodes.project(rel, Nodes.fields(rel), rowType);
  }

  private static boolean isStockScan(RelNode rel) {
    return rel instanceof LogicalTableScan scan
        && scan.getTable().unwrap(ListTransientTable.class) != null;
  }
}
