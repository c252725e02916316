package dev.sieve.codegen.expr;

import static dev.sieve.runtime.vector.Truth.FALSE;
import static dev.sieve.runtime.vector.Truth.TRUE;

import com.google.common.base.CharMatcher;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Constant;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.Junction;
import dev.sieve.runtime.expr.KeyedCondition;
import dev.sieve.runtime.expr.TruthMapping;
import dev.sieve.runtime.expr.branch.Conjunction;
import dev.sieve.runtime.expr.compare.LikeCondition;
import dev.sieve.runtime.expr.compare.NullCondition;
import dev.sieve.runtime.expr.function.Call;
import dev.sieve.runtime.expr.function.TextKernels;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.scalar.Fallibility;
import dev.sieve.scalar.RuntimeCall;
import dev.sieve.scalar.corrected.Wildcards;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Turns the operators of logic, LIKE and lists into conditions. */
final class Predicates {
  private static final CharMatcher NO_LETTER =
      CharMatcher.inRange('!', '@').or(CharMatcher.anyOf("\\^|~"));
  private static final Set<SqlOperator> REGEX_SEARCHES =
      Set.of(
          SqlLibraryOperators.RLIKE,
          SqlLibraryOperators.REGEXP_LIKE,
          SqlLibraryOperators.REGEXP_CONTAINS);
  private static final Pattern PLAIN_REGEX = Pattern.compile("\\^?[A-Za-z0-9 /:=@,;-]+");

  private final Translator translator;
  private final Comparisons comparisons;

  Predicates(Translator translator) {
    this.translator = translator;
    this.comparisons = new Comparisons(translator);
  }

  /** Returns null if the call's own operator has no kernel. */
  @Nullable Condition of(RexCall call) {
    if (call.getOperator() instanceof RuntimeCall runtime) {
      return runtimeCall(runtime, call);
    }
    return switch (call.getKind()) {
      case AND, OR -> junction(call);
      case NOT -> TruthMapping.not(operand(call));
      case IS_TRUE -> new TruthMapping(operand(call), FALSE, TRUE, FALSE);
      case IS_NOT_TRUE -> new TruthMapping(operand(call), TRUE, FALSE, TRUE);
      case IS_FALSE -> new TruthMapping(operand(call), TRUE, FALSE, FALSE);
      case IS_NOT_FALSE -> new TruthMapping(operand(call), FALSE, TRUE, TRUE);
      case IS_NULL -> isNull(call.getOperands().get(0));
      case IS_NOT_NULL -> not(isNull(call.getOperands().get(0)));
      case NOT_EQUALS -> not(comparisons.of(call, SqlKind.EQUALS));
      case EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          comparisons.of(call, call.getKind());
      case LIKE -> call.getOperator().equals(SqlLibraryOperators.ILIKE) ? ilike(call) : like(call);
      case RLIKE, OTHER_FUNCTION -> plainRegex(call);
      default -> null;
    };
  }

  private Condition operand(RexCall call) {
    return translator.condition(call.getOperands().get(0));
  }

  private static @Nullable Condition not(@Nullable Condition condition) {
    return condition == null ? null : TruthMapping.not(condition);
  }

  /** Calcite's IS NULL of a row looks at its fields. */
  private @Nullable Condition isNull(RexNode operand) {
    return operand.getType().isStruct() ? null : new NullCondition(translator.value(operand));
  }

  private Condition junction(RexCall call) {
    Condition range = comparisons.ranges(call);
    if (range != null) {
      return range;
    }
    List<RexNode> operands = comparisons.groupRanges(call);
    if (call.isA(SqlKind.OR)) {
      return new Junction(operands.stream().map(translator::condition).toList(), TRUE);
    }
    List<Conjunction.Conjunct> conjuncts = new ArrayList<>();
    List<RexNode> movable = new ArrayList<>();
    for (RexNode operand : operands) {
      if (Fallibility.isHarmless(operand)) {
        movable.add(operand);
      } else {
        addCheapestFirst(movable, conjuncts);
        conjuncts.add(new Conjunction.Conjunct(translator.condition(operand), false));
      }
    }
    addCheapestFirst(movable, conjuncts);
    return new Conjunction(List.copyOf(conjuncts));
  }

  /** This is the order until a stream has measured them. */
  private void addCheapestFirst(List<RexNode> movable, List<Conjunction.Conjunct> conjuncts) {
    movable.sort(Comparator.comparingInt(Predicates::cost));
    movable.forEach(
        node -> conjuncts.add(new Conjunction.Conjunct(translator.condition(node), true)));
    movable.clear();
  }

  /** The number of functions, and of the strings that are read. */
  private static int cost(RexNode node) {
    if (node instanceof RexCall call) {
      boolean test =
          call.isA(SqlKind.BINARY_COMPARISON) || call.isA(SqlKind.AND) || call.isA(SqlKind.OR);
      return (test ? 0 : 1) + call.getOperands().stream().mapToInt(Predicates::cost).sum();
    }
    return node instanceof RexInputRef && SqlTypeUtil.isString(node.getType()) ? 1 : 0;
  }

  private @Nullable Condition like(RexCall call) {
    List<RexNode> pattern = Util.skip(call.getOperands());
    if (!call.getOperator().equals(SqlStdOperatorTable.LIKE)
        || ((SqlLikeOperator) call.getOperator()).isNegated()
        || !pattern.stream().allMatch(translator.dependencies()::isConstant)
        || !call.getOperands().stream().allMatch(o -> translator.typeOf(o) == ValueType.TEXT)) {
      return null;
    }

    return like(
        translator.value(call.getOperands().get(0)),
        pattern.stream().map(translator::constant).toList());
  }

  private static Condition like(Expression operand, List<Constant> pattern) {
    return new LikeCondition(
        operand,
        pattern,
        (text, given) ->
            given.size() == 1
                ? Wildcards.like(text, given.get(0))
                : Wildcards.like(text, given.get(0), given.get(1)));
  }

  /** ILIKE is LIKE of folded strings, unless its escape character is a letter. */
  private @Nullable Condition ilike(RexCall call) {
    List<RexNode> operands = call.getOperands();
    String escape = operands.size() > 2 ? Functions.text(operands.get(2)) : "";
    if (escape == null
        || !NO_LETTER.matchesAllOf(escape)
        || !translator.dependencies().isConstant(operands.get(1))
        || !operands.stream().allMatch(o -> translator.typeOf(o) == ValueType.TEXT)) {
      return null;
    }
    List<Constant> pattern = new ArrayList<>(List.of(Constant.computed(folded(operands.get(1)))));
    Util.skip(operands, 2).forEach(operand -> pattern.add(translator.constant(operand)));
    return like(folded(operands.get(0)), List.copyOf(pattern));
  }

  private Expression folded(RexNode text) {
    return new Call(
        ValueType.TEXT, List.of(translator.value(text)), TextKernels.lower(Wildcards::foldCase));
  }

  /** A regular expression that is plain text, maybe at the start, is a LIKE. */
  private @Nullable Condition plainRegex(RexCall call) {
    List<RexNode> operands = call.getOperands();
    String regex = operands.size() == 2 ? Functions.text(operands.get(1)) : null;
    if (!REGEX_SEARCHES.contains(call.getOperator())
        || regex == null
        || !PLAIN_REGEX.matcher(regex).matches()
        || translator.typeOf(operands.get(0)) != ValueType.TEXT) {
      return null;
    }
    String pattern = (regex.startsWith("^") ? regex.substring(1) : "%" + regex) + "%";
    return like(translator.value(operands.get(0)), List.of(Constant.of(ValueType.TEXT, pattern)));
  }

  private @Nullable Condition runtimeCall(RuntimeCall runtime, RexCall call) {
    List<RexNode> keys = call.getOperands();
    boolean plain = keys.stream().allMatch(RexInputRef.class::isInstance);
    List<Integer> columns =
        IntStream.range(0, keys.size())
            .mapToObj(i -> plain ? ((RexInputRef) keys.get(i)).getIndex() : i)
            .toList();
    Condition condition = runtime.condition(call, columns, translator.codegen().current());
    return plain || condition == null
        ? condition
        : new KeyedCondition(translator.values(keys), condition);
  }
}
