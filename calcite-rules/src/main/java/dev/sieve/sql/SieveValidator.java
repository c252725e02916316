package dev.sieve.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.sieve.SieveConfig;
import dev.sieve.optimizer.finetime.FineTimeSyntax;
import dev.sieve.physical.recursion.Recursions;
import dev.sieve.remote.catalog.RemoteCatalog;
import dev.sieve.sql.aggregates.AggregateOperatorTable;
import dev.sieve.sql.aggregates.OrderedAggregates;
import dev.sieve.sql.converter.WindowTypes;
import dev.sieve.sql.converter.ZippedUnnest;
import dev.sieve.sql.validator.AggregateOwners;
import dev.sieve.sql.validator.BareQueries;
import dev.sieve.sql.validator.ClonedQueries;
import dev.sieve.sql.validator.CommaPrecedence;
import dev.sieve.sql.validator.CountOperands;
import dev.sieve.sql.validator.LocalTimes;
import dev.sieve.sql.validator.MergedColumns;
import dev.sieve.sql.validator.NestedCoalesce;
import dev.sieve.sql.validator.NullArguments;
import dev.sieve.sql.validator.NullResults;
import dev.sieve.sql.validator.OuterNames;
import dev.sieve.sql.validator.ParameterTypes;
import dev.sieve.sql.validator.RepeatedItems;
import dev.sieve.sql.validator.RespectNulls;
import dev.sieve.sql.validator.RowOperands;
import dev.sieve.sql.validator.StatementSize;
import dev.sieve.sql.validator.UnicodeLiterals;
import dev.sieve.sql.windows.DistinctOrder;
import dev.sieve.sql.windows.HavingWindows;
import dev.sieve.sql.windows.NamedWindows;
import dev.sieve.sql.windows.WindowAggregates;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalciteSqlValidator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlInOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.apache.calcite.sql.validate.SqlWithItemTableRef;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's validator, as the driver uses it. It steps in where Calcite would change an answer, or
 * take more than linear time, before any rule can run.
 */
public final class SieveValidator extends CalciteSqlValidator {
  private final boolean lists;
  private final MergedColumns mergedColumns;
  private final OuterNames outerNames;
  private final AggregateOwners aggregateOwners;
  private final Set<String> notFunctions = new HashSet<>();
  private final ClonedQueries clonedQueries = new ClonedQueries();
  private final Set<SqlJoin> validatedJoins = Sets.newIdentityHashSet();
  private final NamedWindows namedWindows = new NamedWindows(this);
  private final UnicodeLiterals unicodeLiterals = new UnicodeLiterals();
  private final Set<SqlParserPos> writtenNullTests = new HashSet<>();

  /** Calcite takes such a namespace for valid, and recurses without end when asked for its type. */
  private final IdentityHashMap<SqlValidatorNamespace, CalciteException> failures =
      new IdentityHashMap<>();

  private StatementSize size;
  private Runnable checkStop = () -> {};
  private boolean rewriting;

  /** Creates a validator with the operators, the catalog and the configuration of a stock one. */
  public SieveValidator(SqlValidator stock, SieveConfig sieve) {
    super(
        new AggregateOperatorTable(stock.getOperatorTable()),
        (CalciteCatalogReader) RemoteCatalog.of((CalciteCatalogReader) stock.getCatalogReader()),
        (JavaTypeFactory) stock.getTypeFactory(),
        stock.config().withTypeCoercionFactory(ExactCoercion::new));
    this.lists = sieve.lists();
    this.mergedColumns = new MergedColumns(this);
    this.outerNames = new OuterNames(this);
    this.size = new StatementSize(getCatalogReader().nameMatcher());
    this.aggregateOwners =
        new AggregateOwners(
            () -> {
              SieveValidator fresh = new SieveValidator(stock, sieve);
              fresh.stopOn(checkStop);
              return fresh;
            });
  }

  /** Has validation call a check, which throws if the statement has been stopped. */
  void stopOn(Runnable check) {
    checkStop = check;
  }

  /** Whether the statement names a WITH table more than once. */
  boolean isReused(SqlNode table) {
    return size.isReused(table);
  }

  /** Whether a call is an IS NULL or IS NOT NULL of the text, and not part of a COALESCE. */
  boolean isWrittenNullTest(SqlCall call) {
    return writtenNullTests.contains(call.getParserPosition());
  }

  @Override
  protected void validateOrderList(SqlSelect select) {
    DistinctOrder.validate(this, select, () -> super.validateOrderList(select));
  }

  /** The aggregates that a query must compute because its sub-queries use them. */
  List<SqlNode> aggregatesForSubQueries(SqlSelect select) {
    return outerNames.aggregatesOf(select);
  }

  /** Calcite's method validates the inputs once more, which then has nothing left to do. */
  @Override
  protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
    if (!validatedJoins.add(join)) {
      return;
    }
    validateFrom(join.getLeft(), unknownType, getJoinScope(join));
    validateFrom(join.getRight(), unknownType, getJoinScope(join));
    mergedColumns.rewrite(join);
    outerNames.rewrite(join);
    super.validateJoin(join, scope);
  }

  /** This is the first step after FROM, and so the first at which names can be resolved. */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    mergedColumns.rewrite(select);
    outerNames.rewrite(select);
    super.validateWhereClause(select);
  }

  @Override
  public boolean isAggregate(SqlSelect select) {
    return !aggregateOwners.hasNoneOfItsOwn(select) && super.isAggregate(select);
  }

  @Override
  protected @Nullable SqlNode performUnconditionalRewrites(
      @Nullable SqlNode node, boolean underFrom) {
    if (aggregateOwners.adopt(node)) {
      return node;
    } else if (rewriting) {
      return rewrite(node, underFrom);
    }
    rewriting = true;
    try {
      size = new StatementSize(getCatalogReader().nameMatcher());
      size.check(node);
      SqlNode statement = rewrite(node, underFrom);
      if (statement != null) {
        aggregateOwners.assign(statement);
      }
      return statement;
    } finally {
      rewriting = false;
    }
  }

  private @Nullable SqlNode rewrite(@Nullable SqlNode parsed, boolean underFrom) {
    SqlNode node = parsed instanceof SqlCall call ? respell(call) : parsed;
    if (node instanceof SqlCall query
        && query.isA(SqlKind.QUERY)
        && query.getKind() != SqlKind.VALUES) {
      return clonedQueries.once(
          query, () -> requireNonNull(super.performUnconditionalRewrites(query, underFrom)));
    }
    SqlNode rewritten =
        OrderedAggregates.respell(
            rewriteExpression(node, underFrom), config().defaultNullCollation());
    NullArguments.giveTypes(rewritten);
    LocalTimes.mendCast(rewritten);
    NullResults.allowNull(rewritten);
    WindowAggregates.respell(rewritten);
    if (rewritten instanceof SqlCase expanded && !(node instanceof SqlCase)) {
      clonedQueries.unify(expanded);
    }
    return rewritten instanceof SqlJoin join
        ? CommaPrecedence.restore(join, getCatalogReader().nameMatcher())
        : rewritten;
  }

  /** The rewrites that must come before those of the call's operands. */
  private SqlNode respell(SqlCall call) {
    checkStop.run();
    if (call.getKind() == SqlKind.IS_NULL || call.getKind() == SqlKind.IS_NOT_NULL) {
      writtenNullTests.add(call.getParserPosition());
    }
    SqlNode node = LongChains.flatten(NestedCoalesce.flatten(call));
    node = BareQueries.enclose(RepeatedItems.expand(RespectNulls.keepInArrays(node)));
    namedWindows.inline(node);
    return node;
  }

  private @Nullable SqlNode rewriteExpression(@Nullable SqlNode written, boolean underFrom) {
    SqlNode node = written == null ? null : RowOperands.testFields(written);
    if (node instanceof SqlNumericLiteral number) {
      return WideLiteral.of(number, typeFactory);
    } else if (node instanceof SqlCharStringLiteral text) {
      return unicodeLiterals.plain(text);
    } else if (node != null) {
      FineTimeSyntax.protectValues(node);
      ZippedUnnest.mark(node);
      ListSyntax.spellAsIn(node);
    }
    if (!lists || node == null) {
      return super.performUnconditionalRewrites(node, underFrom);
    }
    if (node.getKind() == SqlKind.OR || node.getKind() == SqlKind.AND) {
      List<SqlNode> terms = new SqlChain((SqlCall) node).mergedTerms();
      if (terms != null) {
        terms.replaceAll(term -> requireNonNull(performUnconditionalRewrites(term, false)));
        return SqlChain.balance(((SqlCall) node).getOperator(), terms);
      }
    }
    SqlNode rewritten = super.performUnconditionalRewrites(node, underFrom);
    return rewritten instanceof SqlCall call ? ListSyntax.rewrite(call) : rewritten;
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    if (node instanceof SqlCall call
        && call.getOperator() instanceof SqlInOperator
        && getValidatedNodeTypeIfKnown(node) == null) {
      RowOperands.fitToQuery(call, scope);
    }
    if (node instanceof SqlCall call) {
      checkStop.run();
      unicodeLiterals.restoreIn(call, scope);
      ParameterTypes.inferIn(call, scope);
      CountOperands.fitIn(call, scope);
    }
    RelDataType type = super.deriveType(scope, node);
    return node.getKind() == SqlKind.OVER
        ? WindowTypes.validated((SqlCall) node, type, scope)
        : type;
  }

  /** A list works out the types of its operands together with its own. */
  @Override
  protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
    if (node instanceof SqlCall call && call.getOperator() instanceof SqlListOperator) {
      deriveType(scope, call);
    } else if (node instanceof SqlWindow window && !ParameterTypes.offsetsOf(window).isEmpty()) {
      inferUnknownTypes(unknownType, scope, window.getPartitionList());
      inferUnknownTypes(unknownType, scope, window.getOrderList());
      ParameterTypes.inferOffsets(window, scope);
    } else if (node instanceof SqlDynamicParam && inferred.equals(unknownType)) {
      super.inferUnknownTypes(deriveType(scope, node), scope, node);
    } else if (node instanceof SqlCall call
        && call.getOperator() instanceof SqlInOperator
        && call.operand(0) instanceof SqlDynamicParam parameter
        && call.operand(1).isA(SqlKind.QUERY)) {
      // Calcite would give the parameter the type of the sub-query's row, not that of its column.
      RelDataType row = deriveType(scope, call.operand(1));
      super.inferUnknownTypes(
          row.getFieldCount() == 1 ? row.getFieldList().get(0).getType() : row, scope, parameter);
    } else {
      if (node instanceof SqlCall call
          && call.getOperandList().stream().anyMatch(SqlDynamicParam.class::isInstance)) {
        CountOperands.fitIn(call, scope);
        ParameterTypes.inferIn(call, scope);
      }
      super.inferUnknownTypes(inferred, scope, node);
    }
  }

  @Override
  protected void validateHavingClause(SqlSelect select) {
    if (HavingWindows.areAllInSubQueries(select)) {
      inferUnknownTypes(
          getTypeFactory().createSqlType(SqlTypeName.BOOLEAN),
          getSelectScope(select),
          requireNonNull(select.getHaving()));
      HavingWindows.validate(this, select);
    } else {
      super.validateHavingClause(select);
    }
  }

  /** Calcite takes parameters in the order of the tree, which merging a chain can change. */
  @Override
  public RelDataType getParameterRowType(SqlNode query) {
    Map<Integer, SqlNode> byIndex = new TreeMap<>();
    query.accept(
        new SqlBasicVisitor<@Nullable Void>() {
          @Override
          public @Nullable Void visit(SqlDynamicParam parameter) {
            byIndex.putIfAbsent(parameter.getIndex(), parameter);
            return null;
          }
        });
    return super.getParameterRowType(new SqlNodeList(byIndex.values(), SqlParserPos.ZERO));
  }

  /**
   * Calcite needs these for the stars that it still expands. A conformance that refuses qualified
   * names for merged columns would refuse those that spell them out.
   */
  @Override
  public @Nullable List<String> usingNames(SqlJoin join) {
    List<String> names = mergedColumns.usingNames(join);
    return names != null && config().conformance().allowQualifyingCommonColumn()
        ? names
        : super.usingNames(join);
  }

  @Override
  protected RelDataType createTargetRowType(
      SqlValidatorTable table,
      @Nullable SqlNodeList columns,
      boolean append,
      @Nullable SqlIdentifier alias) {
    return RemoteCatalog.forStoring(
        super.createTargetRowType(table, columns, append, alias), table, typeFactory);
  }

  @Override
  protected void validateNamespace(SqlValidatorNamespace namespace, RelDataType target) {
    CalciteException earlier = failures.get(namespace);
    if (earlier != null) {
      throw earlier;
    }
    try {
      super.validateNamespace(namespace, target);
    } catch (CalciteException e) {
      failures.put(namespace, e);
      throw e;
    }
    RemoteCatalog.correct(namespace, this);
    if (namespace.getNode() instanceof SqlWithItemTableRef) {
      namespace.setType(Recursions.typeOfLaterRounds(namespace.getRowType(), getTypeFactory()));
    }
  }

  /** Calcite looks each simple name up among the functions, and does so many times over. */
  @Override
  public @Nullable SqlCall makeNullaryCall(SqlIdentifier name) {
    if (!name.isSimple() || name.isComponentQuoted(0) || notFunctions.contains(name.getSimple())) {
      return null;
    }
    SqlCall call = super.makeNullaryCall(name);
    if (call == null) {
      notFunctions.add(name.getSimple());
    }
    return call;
  }
}
