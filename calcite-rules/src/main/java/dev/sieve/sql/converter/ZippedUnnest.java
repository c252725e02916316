package dev.sieve.sql.converter;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.runtime.scalar.Zipping;
import dev.sieve.scalar.InternalFunction;
import java.util.List;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlUnnestOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * An UNNEST of several collections, whose rows have the first item of each, then the second, and so
 * on. A shorter collection gives NULLs.
 *
 * <p>The fault, CALCITE-7583: Calcite gives every combination of the items.
 *
 * <pre>
 * Uncollect(a, b)      becomes      Uncollect(ZIP(a, b))
 * </pre>
 */
public final class ZippedUnnest extends SqlUnnestOperator {
  private static final SqlOperator ZIP =
      InternalFunction.passingItems(
          "ZIP",
          Types.lookupMethod(
              Zipping.class, "zip", Object.class, int.class, Object.class, int.class));

  private ZippedUnnest(boolean withOrdinality) {
    super(withOrdinality);
  }

  /** Makes this the operator of a parsed call, if that is such an UNNEST. */
  public static void mark(SqlNode node) {
    if (node instanceof SqlBasicCall call
        && call.getOperator() instanceof SqlUnnestOperator unnest
        && call.operandCount() > 1) {
      if (Util.skip(call.getOperandList()).stream()
          .anyMatch(operand -> SqlUtil.containsCall(operand, part -> part.isA(SqlKind.QUERY)))) {
        throw new UnsupportedOperationException(
            "Only the first collection of the UNNEST at "
                + call.getParserPosition()
                + " may have a sub-query. Compute the others in a derived table");
      }
      call.setOperator(new ZippedUnnest(unnest.withOrdinality));
    }
  }

  public static boolean isMarked(@Nullable SqlNode node) {
    return node instanceof SqlCall call && call.getOperator() instanceof ZippedUnnest;
  }

  @Override
  public RelDataType inferReturnType(SqlOperatorBinding binding) {
    RelDataType row = super.inferReturnType(binding);
    return padded(row, row.getFieldCount() - (withOrdinality ? 1 : 0), binding.getTypeFactory());
  }

  /** Mends what Calcite has converted a marked call to. */
  public static RelNode mend(RelNode rel) {
    Uncollect unnest = (Uncollect) (rel instanceof Project renaming ? renaming.getInput() : rel);
    RexBuilder rex = Nodes.rex(rel);
    RelDataTypeFactory types = rex.getTypeFactory();
    List<RelDataTypeField> fields = rel.getRowType().getFieldList();
    RexNode rows = rex.makeNullLiteral(types.createSqlType(SqlTypeName.ANY));
    int rowWidth = 0;
    for (RexNode collection : Nodes.fields(unnest.getInput())) {
      RelDataType item = collection.getType().getComponentType();
      int width =
          item == null
              ? 2
              : item.isStruct() && unnest.getItemAliases().isEmpty()
                  ? item.getFieldCount()
                  : Zipping.WHOLE;
      List<RexNode> operands =
          List.of(rows, Scalars.integer(rex, rowWidth), collection, Scalars.integer(rex, width));
      rowWidth += Math.abs(width);
      RelDataType row =
          padded(types.createStructType(fields.subList(0, rowWidth)), rowWidth, types);
      rows = rex.makeCall(types.createArrayType(row, -1), ZIP, operands);
    }
    RelNode zipped =
        Uncollect.create(
            unnest.getTraitSet(),
            Nodes.project(unnest.getInput(), List.of(rows)),
            unnest.withOrdinality,
            List.of());
    return Nodes.project(zipped, Nodes.fields(zipped), padded(rel.getRowType(), rowWidth, types));
  }

  /** Makes the first so many fields nullable. */
  private static RelDataType padded(RelDataType row, int count, RelDataTypeFactory types) {
    RelDataTypeFactory.Builder padded = types.builder();
    for (RelDataTypeField field : row.getFieldList()) {
      padded.add(
          field.getName(),
          field.getIndex() < count
              ? types.enforceTypeWithNullability(field.getType(), true)
              : field.getType());
    }
    return padded.build();
  }
}
