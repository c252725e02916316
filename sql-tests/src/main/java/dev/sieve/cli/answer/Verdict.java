package dev.sieve.cli.answer;

/** Whether Sieve's answer is the reference's. {@code detail} may be empty. */
public record Verdict(Kind kind, String detail) {
  /** From best to worst. */
  public enum Kind {
    AGREE,
    UNCHECKED,
    DIFFER,
    FAILED
  }

  static Verdict agree(String detail) {
    return new Verdict(Kind.AGREE, detail);
  }

  public static Verdict unchecked(String detail) {
    return new Verdict(Kind.UNCHECKED, detail);
  }

  static Verdict differ(String detail) {
    return new Verdict(Kind.DIFFER, detail);
  }
}
