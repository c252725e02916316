package dev.sieve.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import dev.sieve.SieveConfig;
import dev.sieve.aggregate.WindowConvertlets;
import dev.sieve.finetime.FineTimeSyntax;
import dev.sieve.logical.Nodes;
import dev.sieve.plan.PlanningContext;
import dev.sieve.unnest.SubQueryRules;
import dev.sieve.workaround.FalseTests;
import dev.sieve.workaround.FloatOrder;
import dev.sieve.workaround.RowComparisons;
import dev.sieve.workaround.UnorderedAll;
import dev.sieve.workaround.converter.OuterReferences;
import dev.sieve.workaround.converter.RepeatedSets;
import dev.sieve.workaround.converter.SafeCasts;
import dev.sieve.workaround.converter.WindowTypes;
import dev.sieve.workaround.planner.IntersectMetadata;
import dev.sieve.workaround.validator.OuterValue;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.TransientTable;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's converter from SQL to a logical plan, as the driver uses it. It binds outer columns
 * with {@link OuterReferences}, and leaves decorrelating and trimming to the phases.
 */
public final class SieveConverter extends SqlToRelConverter {
  /** Stands for its first operand. The others are aggregates that only sub-queries use. */
  private static final SqlOperator WITH_AGGREGATES =
      new SqlSpecialOperator("WITH_AGGREGATES", SqlKind.OTHER);

  private final SieveConfig sieve;
  private final Set<SqlNode> converting = Sets.newIdentityHashSet();
  private final IdentityHashMap<SqlNode, Converted> converted = new IdentityHashMap<>();
  private @Nullable OuterReferences references;

  /** A sub-query's expression, which holds for the same text over the same rows. */
  private record Converted(SqlNode node, Blackboard rows, @Nullable RelNode root, RexNode value) {}

  public SieveConverter(
      RelOptTable.ViewExpander views,
      SqlValidator validator,
      Prepare.CatalogReader catalog,
      RelOptCluster cluster,
      SqlRexConvertletTable convertlets,
      Config config,
      SieveConfig sieve) {
    super(
        views,
        validator,
        catalog,
        cluster,
        sieve.enabled() ? WindowConvertlets.wrap(convertlets) : convertlets,
        config);
    this.sieve = sieve;
    if (sieve.enabled()) {
      IntersectMetadata.useIn(cluster);
    }
  }

  @Override
  public RelRoot convertQuery(SqlNode query, boolean needsValidation, boolean top) {
    if (references != null || !sieve.enabled()) {
      return super.convertQuery(query, needsValidation, top);
    } else if (!bindsOuterColumns()) {
      RelRoot root = super.convertQuery(query, needsValidation, top);
      return root.withRel(FloatOrder.mend(root.rel));
    }
    PlanningContext.of(cluster).markConvertedBySieve();
    OuterReferences outer = new OuterReferences(cluster);
    references = outer;
    try {
      RelRoot root = super.convertQuery(query, needsValidation, top);
      return root.withRel(FloatOrder.mend(outer.bind(root.rel)));
    } finally {
      references = null;
    }
  }

  private boolean bindsOuterColumns() {
    return sieve.enabled() && sieve.joins() && !config.isExpand();
  }

  /** Calcite computes only the aggregates that it finds outside sub-queries. */
  @Override
  protected void convertAgg(
      Blackboard bb, SqlSelect select, List<SqlNode> orderExprList, List<SqlNode> extra) {
    if (references != null) {
      references.grouping(select);
    }
    SqlNode having = select.getHaving();
    if (validator instanceof SieveValidator own && !own.aggregatesForSubQueries(select).isEmpty()) {
      List<SqlNode> operands = new ArrayList<>(own.aggregatesForSubQueries(select));
      operands.add(0, having == null ? SqlLiteral.createBoolean(true, SqlParserPos.ZERO) : having);
      select.setHaving(WITH_AGGREGATES.createCall(SqlParserPos.ZERO, operands));
    }
    try {
      super.convertAgg(bb, select, orderExprList, extra);
    } finally {
      select.setHaving(having);
    }
  }

  @Override
  protected void convertFrom(Blackboard bb, @Nullable SqlNode from, @Nullable List<String> names) {
    if (references == null || from == null) {
      super.convertFrom(bb, from, names);
      return;
    }
    references.from(
        from,
        requireNonNull(validator),
        () -> {
          super.convertFrom(bb, from, names);
          return bb.root();
        });
  }

  @Override
  protected RelNode createJoin(
      Blackboard bb, RelNode left, RelNode right, RexNode condition, JoinRelType type) {
    RelNode lateral =
        references == null
            ? null
            : references.lateralJoin(
                left, right, condition, type, leaf -> leaves.put(leaf, Nodes.width(leaf)));
    return lateral != null ? lateral : super.createJoin(bb, left, right, condition, type);
  }

  /** Calcite converts a recursive step on wider types than it has validated it on. */
  @Override
  protected RelNode convertSetOp(SqlCall call) {
    RelNode rel = super.convertSetOp(call);
    return sieve.enabled()
            && rel instanceof RepeatUnion union
            && union.getTransientTable() != null
            && union.getTransientTable().unwrap(TransientTable.class) != null
        ? RelOptUtil.createCastRel(rel, requireNonNull(validator).getValidatedNodeType(call), false)
        : rel;
  }

  @Override
  protected RelNode createAggregate(
      Blackboard bb,
      ImmutableBitSet keys,
      ImmutableList<ImmutableBitSet> sets,
      List<AggregateCall> calls) {
    return sieve.enabled() && RepeatedSets.areIn(keys, sets)
        ? RepeatedSets.aggregate(requireNonNull(bb.root), keys, sets, calls)
        : super.createAggregate(bb, keys, sets, calls);
  }

  @Override
  protected @Nullable RexNode convertExtendedExpression(SqlNode node, Blackboard bb) {
    if (!sieve.enabled()) {
      return null;
    } else if (node instanceof SqlIdentifier name) {
      return references == null ? null : references.column(name, bb.scope);
    }
    if (!(node instanceof SqlCall call) || node.getKind() == SqlKind.CAST) {
      return FineTimeSyntax.convert(node, bb, cluster, () -> node.accept(bb));
    } else if (call.getOperator().equals(WITH_AGGREGATES)) {
      return bb.convertExpression(call.operand(0));
    } else if (call.getOperator() instanceof OuterValue outer) {
      return outerValue(outer, bb);
    } else if (call.getKind() == SqlKind.OVER && converting.add(call)) {
      RexNode value = bb.convertExpression(call);
      converting.remove(call);
      return WindowTypes.converted(call, value, bb.scope, rexBuilder);
    } else if (call.getKind() == SqlKind.SAFE_CAST) {
      return SafeCasts.mend(rexBuilder, node.accept(bb), bb.root);
    } else if (FalseTests.isFalseTest(node.getKind())) {
      return new FalseTests(rexBuilder, bb.root).respell(node.accept(bb));
    } else if (node.isA(SqlKind.BINARY_COMPARISON) || node.getKind() == SqlKind.BETWEEN) {
      return FloatOrder.hide(rexBuilder, comparison(call, bb));
    }
    SqlNode query = queryOf(call);
    return references == null || query == null || converting.contains(node)
        ? null
        : subQuery(call, query, bb, references);
  }

  private RexNode comparison(SqlCall call, Blackboard bb) {
    RelDataType type = bb.getValidator().getValidatedNodeTypeIfKnown(call.operand(0));
    if (type == null || !type.isStruct()) {
      return call.accept(bb);
    }
    RowComparisons rows = new RowComparisons(rexBuilder);
    return call.getKind() == SqlKind.IS_DISTINCT_FROM
            || call.getKind() == SqlKind.IS_NOT_DISTINCT_FROM
        ? rows.compare(
            call.getOperator(),
            bb.convertExpression(call.operand(0)),
            bb.convertExpression(call.operand(1)))
        : call.accept(bb).accept(rows);
  }

  private RexNode outerValue(OuterValue outer, Blackboard bb) {
    SqlSelect owner = outer.aggregatedBy();
    if (owner == null) {
      return bb.convertExpression(outer.expression());
    } else if (references == null) {
      throw new UnsupportedOperationException(
          "The aggregate "
              + outer.expression()
              + " of an outer query needs a converter that does not expand sub-queries");
    }
    return references.aggregate(outer.expression(), requireNonNull(validator).getWhereScope(owner));
  }

  /** Calcite converts an operand of COALESCE or BETWEEN several times. A sub-query stays one. */
  @SuppressWarnings("ReferenceEquality")
  private RexNode subQuery(SqlCall call, SqlNode query, Blackboard bb, OuterReferences outer) {
    Converted earlier = converted.get(query);
    if (earlier != null
        && earlier.rows == bb
        && earlier.root == bb.root
        && earlier.node.equalsDeep(call, Litmus.IGNORE)) {
      return earlier.value;
    }
    // The call comes back to this class, finds the node in the set, and goes on to Calcite's code.
    converting.add(call);
    RexNode value =
        outer.subQuery(
            query,
            bb.scope,
            bb,
            () ->
                call.getKind() == SqlKind.ALL
                    ? UnorderedAll.mend(rexBuilder, bb.convertExpression(call), outer::operand)
                    : bb.convertExpression(call));
    converting.remove(call);
    converted.put(query, new Converted(call, bb, bb.root, value));
    return value;
  }

  @Override
  public RelNode decorrelate(SqlNode query, RelNode rootRel) {
    return SubQueryRules.takesOver(rootRel, sieve) ? rootRel : super.decorrelate(query, rootRel);
  }

  /** Calcite's trimmer would simplify expressions before they are mended. */
  @Override
  public RelNode trimUnusedFields(boolean ordered, RelNode rootRel) {
    return bindsOuterColumns() ? rootRel : super.trimUnusedFields(ordered, rootRel);
  }

  /** The validator coerces the operands of IN as for {@code =}, but not those of its synonyms. */
  static void spellAsIn(SqlNode node) {
    if (node instanceof SqlBasicCall call
        && (call.getOperator().equals(SqlStdOperatorTable.SOME_EQ)
            || call.getOperator().equals(SqlStdOperatorTable.ALL_NE))
        && call.operand(1).isA(SqlKind.QUERY)) {
      call.setOperator(
          call.getKind() == SqlKind.SOME ? SqlStdOperatorTable.IN : SqlStdOperatorTable.NOT_IN);
    }
  }

  /** Returns the query of a sub-query expression, or null for any other call. */
  private static @Nullable SqlNode queryOf(SqlCall call) {
    return switch (call.getKind()) {
      case IN, NOT_IN, SOME, ALL -> call.operand(1) instanceof SqlNodeList ? null : call.operand(1);
      case EXISTS,
          UNIQUE,
          SCALAR_QUERY,
          ARRAY_QUERY_CONSTRUCTOR,
          MAP_QUERY_CONSTRUCTOR,
          MULTISET_QUERY_CONSTRUCTOR ->
          call.operand(0);
      default -> null;
    };
  }
}
