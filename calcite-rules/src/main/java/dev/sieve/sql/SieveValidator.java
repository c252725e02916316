package dev.sieve.sql;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalciteSqlValidator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's validator, as the driver uses it. It steps in where Calcite would change an answer, or
 * take more than linear time, before any rule can run.
 */
public final class SieveValidator extends CalciteSqlValidator {
  private final boolean lists;
  private final boolean joins;

  /** Creates a validator with the operators, the catalog and the configuration of a stock one. */
  public SieveValidator(SqlValidator stock, SieveConfig sieve) {
    super(
        stock.getOperatorTable(),
        (CalciteCatalogReader) stock.getCatalogReader(),
        (JavaTypeFactory) stock.getTypeFactory(),
        sieve.joins()
            ? stock.config().withTypeCoercionFactory(ExactCoercion::new)
            : stock.config());
    this.lists = sieve.lists();
    this.joins = sieve.joins();
  }

  @Override
  protected @Nullable SqlNode performUnconditionalRewrites(
      @Nullable SqlNode node, boolean underFrom) {
    if (joins && node != null) {
      SieveConverter.spellAsIn(node);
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

  /** A list works out the types of its operands together with its own. */
  @Override
  protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
    if (node instanceof SqlCall call && call.getOperator() instanceof SqlListOperator) {
      deriveType(scope, call);
    } else {
      super.inferUnknownTypes(inferred, scope, node);
    }
  }

  @Override
  protected void validateHavingClause(SqlSelect select) {
    if (joins && HavingWindows.areAllInSubQueries(select)) {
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
}
