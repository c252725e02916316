package dev.sieve.sql.converter;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Plans;
import dev.sieve.runtime.scalar.corrected.CollectionFunctions;
import dev.sieve.scalar.InternalFunction;
import java.util.List;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Gives an UNNEST an empty collection in place of NULL, and a row of NULLs in place of a NULL row.
 *
 * <p>The fault: Calcite's code takes NULL only for an array of single values, without ORDINALITY.
 */
public final class NullUnnest {
  private static final SqlOperator ITEMS = function("ITEMS", "itemsOrNone", Object.class);
  private static final SqlOperator ENTRIES = function("ENTRIES", "entriesOrNone", Object.class);
  private static final SqlOperator ROWS = function("ROWS", "rowsOrNone", Object.class, int.class);

  private NullUnnest() {}

  /** Mends what Calcite has converted an UNNEST of one collection to. */
  public static RelNode mend(RelNode rel) {
    if (rel instanceof Project renaming) {
      return Plans.mapInputs(renaming, NullUnnest::mend);
    }
    if (!(rel instanceof Uncollect unnest)) {
      return rel;
    }
    RelNode input = unnest.getInput();
    RexNode collection =
        input instanceof Project project ? project.getProjects().get(0) : Nodes.field(input, 0);
    RexNode whole = withoutNulls(Nodes.rex(rel), collection, unnest);
    RelNode rows = input instanceof Project project ? project.getInput() : input;
    return whole == null
        ? rel
        : Plans.withInputs(rel, List.of(Nodes.project(rows, List.of(whole), input.getRowType())));
  }

  private static @Nullable RexNode withoutNulls(
      RexBuilder rex, RexNode collection, Uncollect unnest) {
    RelDataType type = collection.getType();
    RelDataType item = type.getComponentType();
    if (item != null
        && RowNullTests.isRow(item)
        && item.isNullable()
        && unnest.getItemAliases().isEmpty()) {
      return rex.makeCall(
          type, ROWS, List.of(collection, Scalars.integer(rex, item.getFieldCount())));
    } else if (!type.isNullable()) {
      return null;
    } else if (SqlTypeUtil.isMap(type)) {
      return rex.makeCall(type, ENTRIES, List.of(collection));
    }
    return item != null && (unnest.withOrdinality || RowNullTests.isRow(item))
        ? rex.makeCall(type, ITEMS, List.of(collection))
        : null;
  }

  private static SqlOperator function(String name, String method, Class<?>... parameters) {
    return InternalFunction.passingItems(
        name, Types.lookupMethod(CollectionFunctions.class, method, parameters));
  }
}
