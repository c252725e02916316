package dev.sieve.optimizer.finetime;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.RangeSet;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.logical.list.WideDecimals;
import dev.sieve.runtime.expr.list.Domain;
import dev.sieve.runtime.expr.list.FineTimeDomain;
import dev.sieve.runtime.expr.list.FineTimes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Pair;
import org.apache.calcite.util.RangeSets;
import org.apache.calcite.util.Sarg;

/** Rewrites comparisons, lists and sub-queries, so that what meets an exact time is exact too. */
record ExactTimePredicates(ExactTimePlan plan, ExactTimeExpressions expressions) {
  /** The operands of a comparison. Rows are compared field by field. */
  List<RexNode> alike(List<RexNode> operands) {
    if (operands.stream().allMatch(operand -> operand.isA(SqlKind.ROW))) {
      return alikeRows(operands);
    }
    boolean digits =
        operands.stream()
            .anyMatch(o -> ExactTimes.isTime(o.getType()) && expressions.readsExact(o));
    List<RexNode> rewritten =
        operands.stream().map(digits ? expressions::withDigits : expressions::rewrite).toList();
    boolean exact =
        Pair.zip(operands, rewritten).stream()
            .anyMatch(pair -> ExactTimes.isExact(pair.left.getType(), pair.right.getType()));
    return exact ? rewritten.stream().map(plan.times()::of).toList() : rewritten;
  }

  private List<RexNode> alikeRows(List<RexNode> rows) {
    List<List<RexNode>> fields = new ArrayList<>();
    for (int i = 0; i < ((RexCall) rows.get(0)).operandCount(); i++) {
      int field = i;
      fields.add(
          alike(rows.stream().map(row -> ((RexCall) row).getOperands().get(field)).toList()));
    }
    List<RexNode> rewritten = new ArrayList<>();
    while (rewritten.size() < rows.size()) {
      List<RexNode> own = fields.stream().map(field -> field.get(rewritten.size())).toList();
      rewritten.add(plan.times().rex().makeCall(SqlStdOperatorTable.ROW, own));
    }
    return rewritten;
  }

  @SuppressWarnings({
    "rawtypes",
    "unchecked"
  }) // A search argument's literal does not say its class.
  RexNode search(RexCall call) {
    RexNode key = expressions.rewrite(call.getOperands().get(0));
    RexLiteral ranges = (RexLiteral) call.getOperands().get(1);
    if (!ExactTimes.isExact(call.getOperands().get(0).getType(), key.getType())) {
      return call.clone(call.getType(), List.of(key, ranges));
    }
    RexBuilder rex = plan.times().rex();
    Sarg sarg = requireNonNull(ranges.getValueAs(Sarg.class));
    RangeSet<BigDecimal> exact =
        RangeSets.copy(sarg.rangeSet, held -> ExactTimes.millis((Comparable<?>) held));
    RelDataType type =
        WideDecimals.type(
            rex.getTypeFactory(), 2 * key.getType().getPrecision(), FineTimes.NANO_SCALE);
    return call.clone(
        call.getType(),
        List.of(key, rex.makeSearchArgumentLiteral(Sarg.of(sarg.nullAs, exact), type)));
  }

  RexNode list(RexCall call) {
    ListOperator list = requireNonNull(ListOperator.of(call));
    List<RexNode> key = call.getOperands().stream().map(expressions::rewrite).toList();
    List<Domain> domains = new ArrayList<>(list.list().items().domains());
    for (int i = 0; i < key.size(); i++) {
      if (ExactTimes.isExact(call.getOperands().get(i).getType(), key.get(i).getType())) {
        domains.set(i, new FineTimeDomain(domains.get(i), plan.times().scale()));
      }
    }
    if (domains.equals(list.list().items().domains())) {
      return call.clone(call.getType(), key);
    }
    RexBuilder rex = plan.times().rex();
    return rex.makeCall(call.getType(), list.withDomains(domains, expressions::withDigits), key);
  }

  RexNode subQuery(RexSubQuery subQuery) {
    RelNode rel = plan.rewrite(subQuery.rel);
    ImmutableBitSet exact = ExactTimePlan.exactFields(subQuery.rel, rel);
    if (subQuery.isA(SqlKind.SCALAR_QUERY)) {
      return exact.isEmpty() ? subQuery.clone(rel) : RexSubQuery.scalar(rel);
    } else if (!SqlTypeUtil.isBoolean(subQuery.getType())) {
      return subQuery.clone(plan.unrounded(rel, subQuery.rel, subQuery.getOperator().getName()));
    }
    List<RexNode> key = new ArrayList<>();
    for (RexNode field : subQuery.getOperands()) {
      RexNode own =
          exact.get(key.size())
              ? plan.times().of(expressions.withDigits(field))
              : expressions.rewrite(field);
      exact = exact.setIf(key.size(), ExactTimes.isExact(field.getType(), own.getType()));
      key.add(own);
    }
    if (!exact.isEmpty()) {
      plan.noteRead();
    }
    return subQuery.clone(subQuery.getType(), key).clone(plan.makeExact(rel, exact));
  }
}
