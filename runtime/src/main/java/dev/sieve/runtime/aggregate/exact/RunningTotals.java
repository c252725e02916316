package dev.sieve.runtime.aggregate.exact;

import java.math.BigDecimal;

/**
 * The state of one group or frame where Calcite's own operator runs the aggregate. Generated code
 * calls it a row at a time, with values that are not NULL.
 */
public final class RunningTotals {
  private final Formula formula;
  private final Total x = new Total();
  private final Total y;
  private final Total products;

  private long count;

  public RunningTotals(Formula formula) {
    this.formula = formula;
    this.y = formula == Formula.COVAR_POP || formula == Formula.COVAR_SAMP ? new Total() : x;
    this.products = formula.isQuadratic() ? new Total() : x;
  }

  public void add(Object value) {
    Number number = (Number) value;

    count++;
    add(x, number);
    if (formula.isQuadratic()) {
      addProduct(number, number);
    }
  }

  /** Adds the arguments of a function of two, in their order in SQL. */
  public void add(Object first, Object second) {
    switch (formula) {
      case REGR_SXX -> add(second);
      case REGR_SYY -> add(first);
      default -> {
        count++;
        add(x, (Number) first);
        add(y, (Number) second);
        addProduct((Number) first, (Number) second);
      }
    }
  }

  private static void add(Total total, Number value) {
    if (isLong(value)) {
      total.add(value.longValue());
    } else if (isFloat(value)) {
      total.add(value.doubleValue());
    } else {
      total.add(decimal(value));
    }
  }

  public boolean hasResult() {
    return formula.isDefinedFor(count);
  }

  /** The result, if there {@linkplain #hasResult is one}. */
  public Number result(NumberType type) {
    return formula.isQuadratic()
        ? Moments.quadratic(formula, type, count, x, y, products)
        : Moments.linear(formula, type, count, x);
  }

  private void addProduct(Number a, Number b) {
    if (isLong(a) && isLong(b)) {
      products.addProduct(a.longValue(), b.longValue());
    } else if ((isFloat(a) && isFloat(b)) || !Double.isFinite(a.doubleValue() + b.doubleValue())) {
      products.addProduct(a.doubleValue(), b.doubleValue());
    } else {
      products.add(decimal(a).multiply(decimal(b)));
    }
  }

  private static boolean isLong(Number value) {
    return value instanceof Integer
        || value instanceof Long
        || value instanceof Short
        || value instanceof Byte;
  }

  private static boolean isFloat(Number value) {
    return value instanceof Double || value instanceof Float;
  }

  private static BigDecimal decimal(Number value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    return isFloat(value) ? new BigDecimal(value.doubleValue()) : new BigDecimal(value.toString());
  }
}
