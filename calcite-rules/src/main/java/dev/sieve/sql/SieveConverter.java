package dev.sieve.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.optimizer.finetime.FineTimeSyntax;
import dev.sieve.optimizer.unnest.SubQueryRules;
import dev.sieve.optimizer.workaround.FloatOrder;
import dev.sieve.optimizer.workaround.LossyCasts;
import dev.sieve.optimizer.workaround.planner.MendedMetadata;
import dev.sieve.remote.RemoteTimes;
import dev.sieve.remote.catalog.OmittedColumn;
import dev.sieve.remote.catalog.RemoteCatalog;
import dev.sieve.scalar.corrected.CorrectedExecutor;
import dev.sieve.sql.converter.FilterGuards;
import dev.sieve.sql.converter.NullUnnest;
import dev.sieve.sql.converter.OuterReferences;
import dev.sieve.sql.converter.RandomCalls;
import dev.sieve.sql.converter.RepeatedSets;
import dev.sieve.sql.converter.ResultNulls;
import dev.sieve.sql.converter.TimeDigits;
import dev.sieve.sql.converter.UsingChains;
import dev.sieve.sql.converter.ValuesLiterals;
import dev.sieve.sql.converter.VolatileTables;
import dev.sieve.sql.converter.ZippedUnnest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.TransientTable;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.util.ImmutableBitSet;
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
  private final ExpressionConverter expressions;
  private final PlanningContext planning;
  private final VolatileTables volatileTables;
  private final UsingChains usingChains = new UsingChains(rexBuilder);
  private @Nullable OuterReferences references;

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
        validator instanceof SieveValidator ? RemoteCatalog.of(catalog) : catalog,
        withCorrectedConstants(cluster),
        WindowConvertlets.wrap(convertlets),
        config);
    this.sieve = sieve;
    this.planning = PlanningContext.of(cluster);
    this.expressions =
        new ExpressionConverter(
            rexBuilder, planning.converterState(RandomCalls.class, RandomCalls::new));
    this.volatileTables = new VolatileTables(sieve);
    if (validator instanceof SieveValidator own) {
      own.stopOn(planning::checkStop);
    }
    if (rexBuilder instanceof SieveRexBuilder own) {
      own.stopOn(planning::checkStop);
    }
    MendedMetadata.useIn(cluster);
  }

  /** Calcite's constructor takes the planner's executor as it finds it. */
  private static RelOptCluster withCorrectedConstants(RelOptCluster cluster) {
    CorrectedExecutor.useIn(cluster);
    return cluster;
  }

  @Override
  public RelRoot convertQuery(SqlNode query, boolean needsValidation, boolean top) {
    if (references != null) {
      return super.convertQuery(query, needsValidation, top);
    } else if (config.isExpand()) {
      RelRoot root = super.convertQuery(query, needsValidation, top);
      return root.withRel(FloatOrder.mend(root.rel));
    }
    planning.markConvertedBySieve();
    OuterReferences outer = new OuterReferences(cluster);
    references = outer;
    try {
      RelRoot root = super.convertQuery(query, needsValidation, top);
      return root.withRel(FloatOrder.mend(outer.bind(root.rel)));
    } finally {
      references = null;
    }
  }

  @Override
  protected RelRoot convertQueryRecursive(
      SqlNode query, boolean top, @Nullable RelDataType target) {
    planning.checkStop();
    ValuesLiterals.fit(query, requireNonNull(validator));
    RelRoot root = super.convertQueryRecursive(query, top, target);
    return top && target == null && query.isA(SqlKind.QUERY)
        ? root.withRel(
            ResultNulls.mend(
                root.rel, requireNonNull(validator).getValidatedNodeTypeIfKnown(query)))
        : root;
  }

  @Override
  public RelNode toRel(RelOptTable table, List<RelHint> hints) {
    RelNode scan = super.toRel(table, hints);
    if (RemoteTimes.finerDigits(scan) > 0) {
      FineTimeSyntax.noteTable(cluster);
    }
    return scan;
  }

  @Override
  protected RelNode convertColumnList(SqlInsert insert, RelNode source) {
    RelNode rows = super.convertColumnList(insert, source);
    return OmittedColumn.mark(rows, insert, getTargetTable(insert), catalogReader.nameMatcher());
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
    if (references != null && from != null) {
      references.enter(from, requireNonNull(validator));
    }
    ValuesLiterals.fit(from, requireNonNull(validator));
    super.convertFrom(bb, from, names);
    if (ZippedUnnest.isMarked(from)) {
      bb.setRoot(ZippedUnnest.mend(bb.root()), true);
    } else if (from != null && from.getKind() == SqlKind.UNNEST) {
      bb.setRoot(NullUnnest.mend(bb.root()), true);
    } else if (from != null && validator instanceof SieveValidator own && own.isReused(from)) {
      bb.setRoot(volatileTables.share(from, bb.root()), true);
    }
    if (references != null && from != null) {
      references.leave(from, bb.root());
    }
  }

  @Override
  protected RelNode createJoin(
      Blackboard bb, RelNode left, RelNode right, RexNode condition, JoinRelType type) {
    RelNode join =
        references != null && references.isInLateralJoin()
            ? references.lateralJoin(
                left,
                right,
                usingChains.inline(condition, left),
                type,
                leaf -> leaves.put(leaf, Nodes.width(leaf)))
            : usingChains.join(left, right, condition, type);
    return join != null ? join : super.createJoin(bb, left, right, condition, type);
  }

  /** Calcite converts a recursive step on wider types than it has validated it on. */
  @Override
  protected RelNode convertSetOp(SqlCall call) {
    RelNode rel = super.convertSetOp(call);
    return rel instanceof RepeatUnion union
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
    bb.root = FilterGuards.guard(bb.root(), keys, calls);
    if (RepeatedSets.areIn(keys, sets)) {
      return RepeatedSets.aggregate(bb.root(), keys, sets, calls);
    }
    // Over unique keys, Calcite's builder would turn GROUPING into a zero of another type.
    return sets.size() == 1
            && calls.stream().anyMatch(call -> call.getAggregation().kind == SqlKind.GROUPING)
        ? LogicalAggregate.create(bb.root(), List.of(), keys, sets, calls)
        : super.createAggregate(bb, keys, sets, calls);
  }

  @Override
  protected @Nullable RexNode convertExtendedExpression(SqlNode node, Blackboard bb) {
    if (node instanceof SqlIdentifier name) {
      return references == null ? null : references.column(name, bb.scope);
    }
    if (!(node instanceof SqlCall call)) {
      return FineTimeSyntax.convert(node, bb, cluster, () -> node.accept(bb));
    }
    planning.checkStop();
    if (call.getKind() == SqlKind.CAST) {
      return convertCast(call, bb);
    } else if (call.getOperator().equals(WITH_AGGREGATES)) {
      return bb.convertExpression(call.operand(0));
    }
    return expressions.convert(
        call, new ExpressionConverter.Site(bb, bb.scope, bb.root, bb), references);
  }

  /** In a statement with times finer than milliseconds, a later phase cuts their digits. */
  private RexNode convertCast(SqlCall cast, Blackboard bb) {
    Supplier<RexNode> stock = () -> LossyCasts.mend(rexBuilder, cast, cast.accept(bb), bb.root);
    RexNode fine = FineTimeSyntax.convert(cast, bb, cluster, stock);
    if (fine != null) {
      return fine;
    }
    return TimeDigits.areCutBy(cast)
        ? TimeDigits.cut(
            rexBuilder, stock.get(), bb.getValidator().deriveType(bb.scope, cast.operand(0)))
        : stock.get();
  }

  @Override
  public RelNode decorrelate(SqlNode query, RelNode rootRel) {
    return SubQueryRules.takesOver(rootRel, sieve) ? rootRel : super.decorrelate(query, rootRel);
  }

  /** Calcite's trimmer would simplify expressions before they are mended. */
  @Override
  public RelNode trimUnusedFields(boolean ordered, RelNode rootRel) {
    return config.isExpand() ? super.trimUnusedFields(ordered, rootRel) : rootRel;
  }
}
