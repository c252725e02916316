package dev.sieve.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.sieve.SieveConfig;
import dev.sieve.unnest.SubQueryRules;
import dev.sieve.workaround.FalseTests;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.util.ControlFlowException;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's converter from SQL to a logical plan, as the driver uses it. For a statement with an IN
 * or EXISTS sub-query it binds outer columns with {@link OuterReferences}, and leaves decorrelating
 * and trimming to {@link SubQueryRules}.
 */
public final class SieveConverter extends SqlToRelConverter {
  private final SieveConfig sieve;
  private final Set<SqlNode> converting = Sets.newIdentityHashSet();
  private @Nullable OuterReferences references;

  /**
   * Whether Calcite's way of converting is being tried, for as long as no view speaks against it.
   */
  private boolean tentative;

  private static final class PredicateInView extends ControlFlowException {
    private static final long serialVersionUID = 1L;
  }

  public SieveConverter(
      RelOptTable.ViewExpander views,
      SqlValidator validator,
      Prepare.CatalogReader catalog,
      RelOptCluster cluster,
      SqlRexConvertletTable convertlets,
      Config config,
      SieveConfig sieve) {
    super(views, validator, catalog, cluster, convertlets, config);
    this.sieve = sieve;
  }

  @Override
  public RelRoot convertQuery(SqlNode query, boolean needsValidation, boolean top) {
    if (references != null
        || tentative
        || !sieve.enabled()
        || !sieve.joins()
        || config.isExpand()) {
      return super.convertQuery(query, needsValidation, top);
    }
    boolean claimed = SubQueryRules.isClaimed(cluster) || hasPredicate(query);
    SqlNode validated = needsValidation ? requireNonNull(validator).validate(query) : query;
    if (!claimed) {
      tentative = true;
      try {
        return super.convertQuery(validated, false, top);
      } catch (PredicateInView e) {
        // The statement is Sieve's after all, and is converted again below.
      } finally {
        tentative = false;
      }
    }
    SubQueryRules.claim(cluster);
    OuterReferences outer = new OuterReferences(cluster);
    references = outer;
    try {
      RelRoot root = super.convertQuery(validated, false, top);
      return root.withRel(outer.bind(root.rel));
    } finally {
      references = null;
    }
  }

  @Override
  public RelNode toRel(RelOptTable table, List<RelHint> hints) {
    RelNode rel = super.toRel(table, hints);
    if (tentative && SubQueryRules.isClaimed(cluster)) {
      throw new PredicateInView();
    }
    return rel;
  }

  @Override
  protected @Nullable RexNode convertExtendedExpression(SqlNode node, Blackboard bb) {
    if (sieve.enabled() && FalseTests.isFalseTest(node.getKind())) {
      return new FalseTests(rexBuilder, bb.root).respell(node.accept(bb));
    }
    if (references == null) {
      return null;
    } else if (node instanceof SqlIdentifier name) {
      return references.column(name, bb.scope);
    } else if (!isSubQuery(node) || !converting.add(node)) {
      return null;
    }
    // The call comes back here, finds the node in the set, and goes on to Calcite's own code.
    RexNode converted = references.subQuery(bb.scope, bb, () -> bb.convertExpression(node));
    converting.remove(node);
    return converted;
  }

  @Override
  public RelNode decorrelate(SqlNode query, RelNode rootRel) {
    return SubQueryRules.takesOver(rootRel, sieve) ? rootRel : super.decorrelate(query, rootRel);
  }

  @Override
  public RelNode trimUnusedFields(boolean ordered, RelNode rootRel) {
    return SubQueryRules.takesOver(rootRel, sieve)
        ? rootRel
        : super.trimUnusedFields(ordered, rootRel);
  }

  private static boolean hasPredicate(SqlNode query) {
    return SqlNodes.all(query, node -> true)
        .anyMatch(node -> node instanceof SqlCall call && isPredicate(call));
  }

  /** The validator coerces the operands of IN as for {@code =}, but not those of its synonyms. */
  static void spellAsIn(SqlNode node) {
    if (node instanceof SqlBasicCall call
        && isPredicate(call)
        && call.getOperator() instanceof SqlQuantifyOperator
        && call.operand(1).isA(SqlKind.QUERY)) {
      call.setOperator(
          call.getKind() == SqlKind.SOME ? SqlStdOperatorTable.IN : SqlStdOperatorTable.NOT_IN);
    }
  }

  private static boolean isPredicate(SqlCall call) {
    SqlOperator operator = call.getOperator();
    return isSubQuery(call)
        && (call.isA(EnumSet.of(SqlKind.IN, SqlKind.NOT_IN, SqlKind.EXISTS))
            || operator.equals(SqlStdOperatorTable.SOME_EQ)
            || operator.equals(SqlStdOperatorTable.ALL_NE));
  }

  private static boolean isSubQuery(SqlNode node) {
    return switch (node.getKind()) {
      case IN, NOT_IN, SOME, ALL -> !(((SqlCall) node).operand(1) instanceof SqlNodeList);
      case EXISTS,
          UNIQUE,
          SCALAR_QUERY,
          ARRAY_QUERY_CONSTRUCTOR,
          MAP_QUERY_CONSTRUCTOR,
          MULTISET_QUERY_CONSTRUCTOR ->
          true;
      default -> false;
    };
  }
}
