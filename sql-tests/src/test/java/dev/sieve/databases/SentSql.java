package dev.sieve.databases;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.runtime.Hook;

/** Records the statements that this thread sends to databases. */
final class SentSql implements AutoCloseable {
  private final List<String> statements = new ArrayList<>();
  private final Hook.Closeable hook =
      Hook.QUERY_PLAN.addThread((Consumer<Object>) sql -> statements.add(sql.toString()));

  /** What has been sent since the last call. */
  List<String> take() {
    List<String> sent = List.copyOf(statements);
    statements.clear();
    return sent;
  }

  @Override
  public void close() {
    hook.close();
  }
}
