package dev.sieve.runtime;

/** Something to close, without a checked exception. Closing twice does no harm. */
@FunctionalInterface
public interface Resource extends AutoCloseable {
  @Override
  void close();
}
