package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.LongVector;
import java.math.BigDecimal;
import java.util.function.Predicate;
import org.apache.calcite.avatica.util.ByteString;

/** How the values of a type compare. */
public enum Order {
  /** Signed integers, booleans, dates, times and intervals. */
  INTEGER,
  /** Unsigned integers, of up to 64 bits. */
  UNSIGNED,
  /** REAL and DOUBLE. The two zeros are equal, and no comparison with NaN is TRUE. */
  FLOAT,
  /** Exact numbers of any class and scale. */
  DECIMAL,
  /** Strings, in the order of {@link String#compareTo}. */
  TEXT,
  BINARY;

  /** The comparer for values that are Java objects already, or for those that are not. */
  Comparer comparer(boolean boxed) {
    return switch (this) {
      case INTEGER -> LongComparer.signed();
      case UNSIGNED -> LongComparer.unsigned();
      case FLOAT -> LongComparer.floats();
      case DECIMAL -> boxed ? ObjectComparer.decimals() : new DecimalComparer();
      case TEXT, BINARY -> boxed ? ObjectComparer.natural() : new ByteComparer(this == TEXT);
    };
  }

  /** A test of one boxed value for {@code value <comparison> constant}. */
  Predicate<Object> test(ComparisonOperator comparison, Object constant) {
    return switch (this) {
      case INTEGER, UNSIGNED -> {
        long flip = this == UNSIGNED ? Long.MIN_VALUE : 0;
        long limit = LongVector.toLong(constant) ^ flip;
        yield value -> comparison.holds(Long.compare(LongVector.toLong(value) ^ flip, limit));
      }
      case FLOAT -> {
        double limit = ((Number) constant).doubleValue() + 0.0;
        yield value -> {
          double number =
              value instanceof Number boxed
                  ? boxed.doubleValue()
                  : Double.parseDouble(value.toString());
          return !Double.isNaN(number)
              && !Double.isNaN(limit)
              && comparison.holds(Double.compare(number + 0.0, limit));
        };
      }
      case DECIMAL -> {
        BigDecimal limit = DecimalVector.toDecimal(constant);
        yield value -> comparison.holds(DecimalVector.toDecimal(value).compareTo(limit));
      }
      case TEXT -> {
        String limit = constant.toString();
        yield comparison == ComparisonOperator.EQUAL
            ? value -> limit.equals(value.toString())
            : value -> comparison.holds(value.toString().compareTo(limit));
      }
      case BINARY ->
          value ->
              comparison.holds(
                  ((ByteString) KeyType.Basic.OBJECT.key(value)).compareTo((ByteString) constant));
    };
  }
}
