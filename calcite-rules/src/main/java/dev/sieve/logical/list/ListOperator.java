package dev.sieve.logical.list;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.ScalarFunction;
import dev.sieve.runtime.expr.list.Domain;
import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.expr.list.membership.InList;
import dev.sieve.scalar.RuntimeCall;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.adapter.enumerable.CallImplementor;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.FunctionParameter;
import org.apache.calcite.schema.ImplementableFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.InferTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.jspecify.annotations.Nullable;

/**
 * {@code key [NOT] IN (items)} as an operator on the fields of the key. The items are part of the
 * operator, so that no step of planning has to walk or print them.
 *
 * <p>It is a user-defined function because adapters do not take those. Outside Sieve's nodes it
 * compiles to plain comparisons.
 */
public final class ListOperator extends SqlUserDefinedFunction implements RuntimeCall {
  private final InList list;
  private final boolean nullable;
  private final boolean hasArray;

  ListOperator(InList list, boolean nullable, boolean hasArray) {
    super(
        new SqlIdentifier(name(list), SqlParserPos.ZERO),
        SqlKind.OTHER_FUNCTION,
        nullable ? ReturnTypes.BOOLEAN_FORCE_NULLABLE : ReturnTypes.BOOLEAN_NULLABLE,
        InferTypes.FIRST_KNOWN,
        null,
        new AsComparisons());
    this.list = list;
    this.nullable = nullable;
    this.hasArray = hasArray;
  }

  private static String name(InList list) {
    ListText items = ListText.of(list.items());
    return (list.negated() ? "NOT IN" : "IN")
        + "{list=["
        + items.text()
        + "], strategy=["
        + list.strategy()
        + (items.complete() ? "]}" : "], id=[" + ListText.fingerprint(list.items()) + "]}");
  }

  /** The operator of an expression, or null if it is not a list. */
  public static @Nullable ListOperator of(RexNode node) {
    return node instanceof RexCall call && call.getOperator() instanceof ListOperator list
        ? list
        : null;
  }

  /** Whether an expression has a list anywhere in it. */
  public static boolean isIn(RexNode node) {
    return of(node) != null
        || (node instanceof RexCall call
            && call.getOperands().stream().anyMatch(ListOperator::isIn));
  }

  /** NOT of an expression, which for a list is again a list. */
  public static RexNode not(RexBuilder rex, RexNode node) {
    ListOperator in = of(node);
    return in == null
        ? rex.makeCall(SqlStdOperatorTable.NOT, node)
        : rex.makeCall(
            node.getType(),
            new ListOperator(in.list.negate(), in.nullable, in.hasArray),
            ((RexCall) node).getOperands());
  }

  public InList list() {
    return list;
  }

  /**
   * This list for a key whose fields have other types.
   *
   * @param convert rewrites an item that is an expression, for a field whose domain has changed
   */
  public ListOperator withDomains(List<Domain> domains, UnaryOperator<RexNode> convert) {
    Items items = list.items();
    Items.Builder converted = new Items.Builder(domains);
    for (int i = 0; i < items.values().size(); i++) {
      boolean changed =
          !domains.get(i % items.width()).equals(items.domains().get(i % items.width()));
      Object given = items.given(i);
      converted.add(
          changed && given instanceof ComputedItem item
              ? item.compiler().compile(convert.apply(item.expression()))
              : given);
    }
    return new ListOperator(list.withItems(converted.build()), nullable, hasArray);
  }

  /** The items, with the key that a call of this operator has. */
  public KeyedItems keyedBy(RexCall call) {
    return new KeyedItems(call.getOperands(), list.items(), nullable, hasArray);
  }

  /** A call of this operator as Calcite's own operators. */
  public RexNode toComparisons(RexBuilder rex, RexCall call) {
    return rex.ensureType(call.getType(), keyedBy(call).toComparisons(rex, list.negated()), false);
  }

  /** The items, shortened. */
  public String describeItems() {
    return ListText.of(list.items()).text();
  }

  @Override
  public ScalarFunction.Factory implement(RexCall call, RelNode owner) {
    return list.function(owner.getId());
  }

  @Override
  public Condition condition(RexCall call, List<Integer> columns, RelNode owner) {
    return list.condition(columns, owner.getId());
  }

  /** Keeps the planner from compiling a call whose key is constant, in order to reduce it. */
  @Override
  public boolean isDynamicFunction() {
    return true;
  }

  /**
   * A list of values without NULLs is NULL just when its key is, which can simplify outer joins.
   */
  @Override
  public Supplier<Strong.Policy> getStrongPolicyInference() {
    boolean strict = !nullable && list.items().width() == 1;
    return () -> strict ? Strong.Policy.ANY : Strong.Policy.AS_IS;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ListOperator that
        && list.negated() == that.list.negated()
        && nullable == that.nullable
        && list.items().equals(that.list.items());
  }

  @Override
  public int hashCode() {
    return list.items().hashCode();
  }

  private record AsComparisons() implements ImplementableFunction {
    @Override
    public List<FunctionParameter> getParameters() {
      return List.of();
    }

    @Override
    public CallImplementor getImplementor() {
      return (translator, call, nullAs) -> {
        RelDataTypeSystem system = RelDataTypeSystem.DEFAULT;
        RexBuilder rex = new RexBuilder(new JavaTypeFactoryImpl(system));
        RexNode comparisons = ((ListOperator) call.getOperator()).toComparisons(rex, call);
        return translator.translateList(List.of(comparisons)).get(0);
      };
    }
  }
}
