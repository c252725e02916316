package dev.sieve.codegen.expr;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sieve.codegen.Codegen;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Constant;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.GeneratedCall;
import dev.sieve.runtime.expr.InputColumn;
import dev.sieve.runtime.expr.Shared;
import dev.sieve.runtime.expr.TruthValue;
import dev.sieve.runtime.expr.dictionary.EntryCondition;
import dev.sieve.runtime.expr.dictionary.EntryExpression;
import dev.sieve.runtime.vector.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Translates the expressions that are evaluated together on a batch. It decides what is computed
 * once: for a run, for a dictionary's entry, or for all of its occurrences.
 */
final class Translator {
  private final Codegen codegen;
  private final RelDataType inputType;
  private final Dependencies dependencies = new Dependencies();
  private final Multiset<RexNode> occurrences = HashMultiset.create();
  private final Map<RexNode, Expression> shared = new HashMap<>();
  private boolean threadSafe = true;

  /** Whether the current part is inside one that is evaluated once for each entry. */
  private boolean perEntry;

  Translator(Codegen codegen, RelDataType inputType, List<RexNode> roots) {
    this.codegen = codegen;
    this.inputType = inputType;
    roots.forEach(this::count);
  }

  Codegen codegen() {
    return codegen;
  }

  RexBuilder rex() {
    return codegen.current().getCluster().getRexBuilder();
  }

  RelDataType inputType() {
    return inputType;
  }

  Dependencies dependencies() {
    return dependencies;
  }

  boolean isSharing() {
    return !shared.isEmpty();
  }

  boolean isThreadSafe() {
    return threadSafe;
  }

  ValueType typeOf(RexNode node) {
    RelDataType type =
        node instanceof RexInputRef column
            ? inputType.getFieldList().get(column.getIndex()).getType()
            : node.getType();
    return ValueTypes.of(type, codegen.typeFactory());
  }

  List<Expression> values(List<RexNode> nodes) {
    List<Expression> values = new ArrayList<>();
    nodes.forEach(node -> values.add(value(node)));
    return List.copyOf(values);
  }

  Expression value(RexNode node) {
    if (node instanceof RexInputRef column) {
      return new InputColumn(typeOf(column), column.getIndex());
    } else if (dependencies.isConstant(node)) {
      return constant(node);
    } else if (!isRepeated(node)) {
      return perEntryValue(node);
    }
    Expression expression = shared.get(node);
    if (expression == null) {
      expression = new Shared(perEntryValue(node));
      shared.put(node, expression);
    }
    return expression;
  }

  /** The value of an expression that {@link Dependencies#isConstant is constant}. */
  Constant constant(RexNode node) {
    Constant given = Constants.of(node, typeOf(node));
    if (given != null) {
      return given;
    }
    // It is computed under a lock.
    boolean before = threadSafe;
    Expression expression = compute(node);
    threadSafe = before;
    return expression instanceof Constant constant ? constant : Constant.computed(expression);
  }

  Condition condition(RexNode node) {
    if (!(node instanceof RexCall call)
        || dependencies.isConstant(node)
        || (isRepeated(node) && !isCheap(call))) {
      return TruthValue.asCondition(value(node));
    }
    int column = dependencies.soleColumn(node);
    if (perEntry || column < 0 || isNullTest(call)) {
      return test(call);
    }
    return new EntryCondition(column, forEachEntry(() -> test(call)));
  }

  private Condition test(RexCall call) {
    Condition condition = new Predicates(this).of(call);
    return condition != null ? condition : TruthValue.asCondition(function(call));
  }

  /** Arithmetic on a row takes less time than looking its entry's result up. */
  private Expression perEntryValue(RexNode node) {
    int column = dependencies.soleColumn(node);
    boolean worthIt =
        column >= 0
            && SqlTypeUtil.isString(inputType.getFieldList().get(column).getType())
            && typeOf(node) != ValueType.OBJECT;
    return worthIt && !perEntry
        ? new EntryExpression(column, forEachEntry(() -> compute(node)))
        : compute(node);
  }

  private <T> T forEachEntry(Supplier<T> translation) {
    perEntry = true;
    T result = translation.get();
    perEntry = false;
    return result;
  }

  private Expression compute(RexNode node) {
    Condition condition =
        node instanceof RexCall call && SqlTypeUtil.isBoolean(node.getType())
            ? new Predicates(this).of(call)
            : null;
    return condition != null ? new TruthValue(condition) : function(node);
  }

  private Expression function(RexNode node) {
    if (node instanceof RexCall call) {
      Expression batched = new Functions(this).of(call);
      batched = batched != null ? batched : new Fallback(this).memoized(call);
      batched = batched != null ? batched : new Fallback(this).onWords(call);
      if (batched != null) {
        return batched;
      }
    }
    GeneratedCall generated = new Fallback(this).of(node);
    threadSafe &= generated.code().threadSafe();
    return generated;
  }

  private void count(RexNode node) {
    if (node instanceof RexCall call && occurrences.add(call, 1) == 0) {
      call.getOperands().forEach(this::count);
    }
  }

  /** Whether it has a part that is shared. A host's function must run once for a row. */
  boolean hasRepeatedPart(RexNode node) {
    return node instanceof RexCall call
        && (isRepeated(call) || call.getOperands().stream().anyMatch(this::hasRepeatedPart));
  }

  private boolean isRepeated(RexNode node) {
    return occurrences.count(node) > 1;
  }

  /** Whether repeating a test takes no longer than keeping its result. */
  private static boolean isCheap(RexCall call) {
    return (call.isA(SqlKind.COMPARISON) || isNullTest(call))
        && call.getOperands().stream().noneMatch(RexCall.class::isInstance);
  }

  private static boolean isNullTest(RexCall call) {
    return (call.isA(SqlKind.IS_NULL) || call.isA(SqlKind.IS_NOT_NULL))
        && call.getOperands().get(0) instanceof RexInputRef;
  }
}
