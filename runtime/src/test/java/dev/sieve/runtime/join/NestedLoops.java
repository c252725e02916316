package dev.sieve.runtime.join;

import com.google.common.collect.ObjectArrays;
import dev.sieve.runtime.join.probe.JoinType;
import dev.sieve.runtime.join.probe.NullMode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The plain definition of each join. A row is its keys, then a nullable value, then an id. */
record NestedLoops(JoinType type, List<NullMode> modes, boolean residual) {
  int width() {
    return modes.size() + 2;
  }

  int outputWidth() {
    return type.makesPairs() ? 2 * width() : type == JoinType.MARK ? width() + 1 : width();
  }

  /** The residual: the left value is less than the right. */
  static Boolean less(Object left, Object right) {
    return (left == null || right == null) ? null : (Boolean) ((Integer) left < (Integer) right);
  }

  /** The result, in the order of the left rows, and then the unmatched right rows. */
  List<List<Object>> join(List<Object[]> left, List<Object[]> right) {
    List<List<Object>> result = new ArrayList<>();
    boolean[] rightMatched = new boolean[right.size()];
    Object[] nulls = new Object[width()];
    for (Object[] l : left) {
      boolean matched = false;
      boolean unknown = false;
      for (int r = 0; r < right.size(); r++) {
        Boolean truth = condition(l, right.get(r));
        unknown |= truth == null;
        if (Boolean.TRUE.equals(truth)) {
          matched = true;
          rightMatched[r] = true;
          if (type.makesPairs()) {
            result.add(concat(l, right.get(r)));
          }
        }
      }
      if (type == JoinType.MARK) {
        result.add(concat(l, new Object[] {(matched || !unknown) ? matched : null}));
      } else if (type == (matched ? JoinType.SEMI : JoinType.ANTI)) {
        result.add(Arrays.asList(l));
      } else if (!matched && (type == JoinType.LEFT || type == JoinType.FULL)) {
        result.add(concat(l, nulls));
      }
    }
    for (int r = 0; r < right.size(); r++) {
      if (!rightMatched[r] && (type == JoinType.RIGHT || type == JoinType.FULL)) {
        result.add(concat(nulls, right.get(r)));
      }
    }
    return result;
  }

  private Boolean condition(Object[] left, Object[] right) {
    boolean unknown = false;
    for (int k = 0; k < modes.size(); k++) {
      if (left[k] != null && right[k] != null) {
        if (!equal(left[k], right[k])) {
          return false;
        }
      } else if (modes.get(k) == NullMode.NULL_AWARE) {
        unknown |= type == JoinType.MARK;
      } else if (modes.get(k) == NullMode.STRICT || left[k] != null || right[k] != null) {
        return false;
      }
    }
    Boolean rest = residual ? less(left[modes.size()], right[modes.size()]) : Boolean.TRUE;
    return (unknown && !Boolean.FALSE.equals(rest)) ? null : rest;
  }

  private static boolean equal(Object a, Object b) {
    if (a instanceof Double x) {
      return x.doubleValue() == ((Double) b).doubleValue();
    }
    return a instanceof BigDecimal x ? x.compareTo((BigDecimal) b) == 0 : a.equals(b);
  }

  private static List<Object> concat(Object[] a, Object[] b) {
    return Arrays.asList(ObjectArrays.concat(a, b, Object.class));
  }
}
