package dev.sieve.profile;

import org.apiguardian.api.API;

/** Is told what each execution of a query did. */
@FunctionalInterface
@API(status = API.Status.STABLE)
public interface QueryListener {
  /**
   * Called once for each execution, when it has made its last row, failed or been closed, on the
   * thread that ended it, and for each statement that fails to plan. An exception from here is
   * logged, and does not affect the query.
   */
  void queryEnded(QueryProfile profile);
}
