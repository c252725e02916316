package dev.sieve.remote.text;

/** A part of a statement whose text is written anew for each execution. */
public interface Placeholder {
  void write(SqlText out, Arguments arguments);

  /** Writes what a plan shows in its place. */
  default void outline(SqlText out) {
    out.append("?");
  }
}
