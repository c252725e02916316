package dev.sieve.remote.product;

/** Lists that several products share. A product's own entries go before them, and so win. */
final class StandardCalls {
  /** What a product is trusted with before its entries are checked one by one. */
  static final String BASICS =
      """
      number + number
      number - number
      number * number
      - number
      ABS(number)
      float / nonzero
      LOWER(text)
      UPPER(text)
      text LIKE word
      CAST(int AS number)
      CAST(decimal|float AS double)
      COUNT() => COUNT(*)$w
      COUNT(value)
      MIN(ordered)
      MAX(ordered)
      SUM(number)
      AVG(float)
      """;

  static final String WINDOWS =
      """
      ROW_NUMBER()
      RANK()
      DENSE_RANK()
      NTILE(positive)
      FIRST_VALUE(value)
      LAST_VALUE(value)
      LAG(value)
      LAG(value, natural)
      LEAD(value)
      LEAD(value, natural)
      LAG(value, natural, value)
      LEAD(value, natural, value)
      """;

  private StandardCalls() {}
}
