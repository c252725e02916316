package dev.sieve.runtime.scan.skip;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.UnsignedLong;
import dev.sieve.runtime.expr.CompiledCondition;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.InputColumn;
import dev.sieve.runtime.expr.Junction;
import dev.sieve.runtime.expr.TruthMapping;
import dev.sieve.runtime.expr.TruthValue;
import dev.sieve.runtime.expr.branch.Conjunction;
import dev.sieve.runtime.expr.branch.RowOrBatchCondition;
import dev.sieve.runtime.expr.compare.ComparisonOperator;
import dev.sieve.runtime.expr.compare.NullCondition;
import dev.sieve.runtime.expr.compare.Order;
import dev.sieve.runtime.expr.compare.RangeCondition;
import dev.sieve.runtime.expr.dictionary.EntryCondition;
import dev.sieve.runtime.expr.list.AnyDomain;
import dev.sieve.runtime.expr.list.Deferred;
import dev.sieve.runtime.expr.list.Domain;
import dev.sieve.runtime.expr.list.IntegerDomain;
import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.expr.list.Parameter;
import dev.sieve.runtime.expr.list.TextDomain;
import dev.sieve.runtime.expr.list.membership.InList;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.scan.ScanCondition;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Truth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.util.ByteString;

/**
 * Finds the values that columns must have for a condition to be TRUE, or FALSE. It reads the
 * compiled condition, and so compares as the filter does. Of any kind of condition that it does not
 * know, it says nothing.
 */
final class ImpliedValues {
  /** Sorting this many takes a few milliseconds. A longer list becomes one range. */
  private static final int MAX_LIST_VALUES = 1 << 14;

  private static final ScanCondition NOTHING = context -> Map.of();

  private ImpliedValues() {}

  static ScanCondition whereTrue(Condition condition) {
    return where(condition, true);
  }

  private static ScanCondition where(Condition condition, boolean holds) {
    if (condition instanceof CompiledCondition compiled) {
      return where(compiled.condition(), holds);
    } else if (condition instanceof RowOrBatchCondition both) {
      return where(both.kernels(), holds);
    } else if (condition instanceof EntryCondition entries) {
      return where(entries.condition(), holds);
    } else if (condition instanceof Conjunction and) {
      return junction(
          and.conjuncts().stream().map(Conjunction.Conjunct::condition).toList(), holds, holds);
    } else if (condition instanceof Junction junction) {
      return junction(junction.operands(), holds, holds == (junction.decisive() == Truth.FALSE));
    } else if (condition instanceof TruthMapping mapping) {
      byte wanted = holds ? Truth.TRUE : Truth.FALSE;
      return mapping.ifUnknown() == wanted || mapping.ifTrue() == mapping.ifFalse()
          ? NOTHING
          : where(mapping.operand(), mapping.ifTrue() == wanted);
    } else if (condition instanceof NullCondition test
        && test.operand() instanceof InputColumn column) {
      return context -> Map.of(column.index(), holds ? ValueSet.NULL : ValueSet.NOT_NULL);
    } else if (condition instanceof TruthValue.IsTrue test
        && test.value() instanceof InputColumn column) {
      return context -> Map.of(column.index(), ValueSet.of(List.of(holds)));
    } else if (condition instanceof RangeCondition range
        && range.operand() instanceof InputColumn column) {
      return ifItFailsNothing(context -> Map.of(column.index(), ranges(range, holds, context)));
    } else if (condition instanceof InList.OnColumns list) {
      return list(list.list().items(), list.columns(), holds != list.list().negated());
    }
    return NOTHING;
  }

  /** {@code all} says whether all operands must have the truth value, or one. */
  private static ScanCondition junction(List<Condition> operands, boolean holds, boolean all) {
    List<ScanCondition> parts = operands.stream().map(operand -> where(operand, holds)).toList();
    return context -> {
      ListMultimap<Integer, ValueSet> sets = ArrayListMultimap.create();
      parts.forEach(part -> part.wanted(context).forEach(sets::put));
      Map<Integer, ValueSet> wanted = new HashMap<>();
      for (int column : sets.keySet()) {
        List<ValueSet> own = sets.get(column);
        if (all) {
          own.forEach(values -> wanted.merge(column, values, ValueSet::and));
        } else if (own.size() == parts.size()) {
          wanted.put(column, ValueSet.anyOf(own));
        }
      }
      return wanted;
    };
  }

  private static ValueSet ranges(RangeCondition condition, boolean holds, Context context) {
    List<ValueSet> ranges = new ArrayList<>();
    for (List<RangeCondition.Bound> range : condition.ranges()) {
      ValueSet all = ValueSet.NOT_NULL;
      for (RangeCondition.Bound bound : range) {
        Object constant = bound.constant().value(context);
        if (constant == null) {
          return ValueSet.NONE;
        }
        Object value = as(condition.order(), constant);
        if (value instanceof Double number && number.isNaN()) {
          return ValueSet.NOT_NULL;
        }
        all = all.and(compared(bound.comparison(), value));
      }
      ranges.add(all);
    }
    ValueSet any = ValueSet.anyOf(ranges);
    if (condition.order() == Order.FLOAT) {
      any = any.and(ValueSet.lessThan(Double.NaN));
    }
    return holds ? any : any.otherValues();
  }

  private static ValueSet compared(ComparisonOperator comparison, Object value) {
    return switch (comparison) {
      case LESS -> ValueSet.lessThan(value);
      case LESS_OR_EQUAL -> ValueSet.atMost(value);
      case EQUAL -> ValueSet.between(value, value);
      case GREATER_OR_EQUAL -> ValueSet.atLeast(value);
      case GREATER -> ValueSet.greaterThan(value);
    };
  }

  private static Object as(Order order, Object constant) {
    return switch (order) {
      case INTEGER -> LongVector.toLong(constant);
      case UNSIGNED -> UnsignedLong.fromLongBits(LongVector.toLong(constant));
      case FLOAT -> ((Number) constant).doubleValue();
      case DECIMAL -> DecimalVector.toDecimal(constant);
      case TEXT -> constant.toString();
      case BINARY -> (ByteString) constant;
    };
  }

  /** Only a key that is in a list says much. One that is not may have nearly any value. */
  private static ScanCondition list(Items items, List<Integer> columns, boolean member) {
    if (!member) {
      return NOTHING;
    } else if (items.isConstant()) {
      Map<Integer, ValueSet> members = members(items, columns);
      return context -> members;
    }
    return items.values().stream()
            .anyMatch(item -> item instanceof Deferred && !(item instanceof Parameter))
        ? NOTHING
        : ifItFailsNothing(context -> members(items.bind(context.variables()), columns));
  }

  private static Map<Integer, ValueSet> members(Items items, List<Integer> columns) {
    Map<Integer, ValueSet> wanted = new HashMap<>();
    for (int field = 0; field < items.width(); field++) {
      Domain domain = items.domains().get(field);
      if (domain instanceof AnyDomain
          || (domain instanceof TextDomain text && text.collator() != null)) {
        continue;
      }
      List<Object> members = items.members(field);
      if (domain instanceof IntegerDomain integers && !integers.signed()) {
        members.replaceAll(bits -> as(Order.UNSIGNED, bits));
      }
      wanted.merge(
          columns.get(field),
          members.size() > MAX_LIST_VALUES ? ValueSet.around(members) : ValueSet.of(members),
          ValueSet::and);
    }
    return wanted;
  }

  /** The filter raises the error of a constant itself, if a row gets to it. */
  private static ScanCondition ifItFailsNothing(ScanCondition condition) {
    return context -> {
      try {
        return condition.wanted(context);
      } catch (RuntimeException e) {
        return Map.of();
      }
    };
  }
}
