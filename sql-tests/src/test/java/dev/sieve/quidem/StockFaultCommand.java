package dev.sieve.quidem;

import com.google.common.base.Throwables;
import dev.sieve.runtime.pipeline.Context;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.hydromatic.quidem.AbstractCommand;

/**
 * Takes the place of {@code !ok} where stock Calcite does not give SQL's answer. The rows above it
 * are SQL's answer, and stock must still have the fault that the command names. It is {@code !right
 * (stock is wrong)} or {@code !right (stock fails)}.
 */
final class StockFaultCommand extends AbstractCommand {
  private final List<String> lines;
  private final List<String> content;
  private final Target target;

  private final boolean stockFails;

  StockFaultCommand(List<String> lines, List<String> content, Target target, boolean stockFails) {

    this.lines = List.copyOf(lines);
    this.content = content;
    this.target = target;

    this.stockFails = stockFails;
  }

  /** An answer as sorted lines, or the error in its place. */
  private record Reply(List<String> rows, Optional<String> error) {}

  @Override
  public void execute(Context x, boolean execute) {
    x.echo(content);
    if (execute) {
      String sql = x.previousSqlCommand().sql;
      Reply right = new Reply(content.stream().skip(1).sorted().toList(), Optional.empty());
      Reply actual = run(x.connection(), sql);
      // With assertions on, stock may trip one on its way to a wrong answer.
      boolean passes =
          target == Target.STOCK
              ? !actual.equals(right) && (actual.error().isPresent() || !stockFails)
              : actual.equals(right);
      if (!passes) {
        x.writer().println("Got " + actual);
      }
    }
    x.echo(lines);
  }

  private static Reply run(Connection connection, String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (results.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          values.add(results.getString(i));
        }
        rows.add(String.join(", ", values));
      }
      return new Reply(rows.stream().sorted().toList(), Optional.empty());
    } catch (SQLException | RuntimeException | AssertionError | ExceptionInInitializerError e) {
      return new Reply(List.of(), Optional.of(Throwables.getRootCause(e).toString()));
    }
  }
}
