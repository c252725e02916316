package dev.sieve.remote.product;

/**
 * How large a statement a database takes.
 *
 * @param listItems the most items in one {@code IN (...)}; a longer list is written as several
 * @param parameters the most bound values
 * @param characters the greatest length
 */
public record StatementLimits(int listItems, int parameters, int characters) {
  static final int NONE = Integer.MAX_VALUE;

  /** These limits, with each that is 0 taken from the defaults. */
  public StatementLimits orElse(StatementLimits defaults) {
    return new StatementLimits(
        listItems > 0 ? listItems : defaults.listItems,
        parameters > 0 ? parameters : defaults.parameters,
        characters > 0 ? characters : defaults.characters);
  }
}
