package dev.sieve.remote.run;

import dev.sieve.remote.product.Capability;
import dev.sieve.remote.text.Arguments;
import dev.sieve.remote.text.InsertedRows;
import dev.sieve.remote.text.ItemSource;
import dev.sieve.remote.text.SqlTemplate;
import dev.sieve.remote.text.SqlText;
import dev.sieve.remote.text.ValueRow;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.rows.RowInput;
import dev.sieve.runtime.scan.rows.RowLayout;
import dev.sieve.runtime.vector.Batch;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.calcite.linq4j.Linq4j;
import org.jspecify.annotations.Nullable;

/**
 * Sends a change so that it is done whole or not at all, and gives the number of rows that it
 * changed.
 *
 * @param inputs compute the rows that are written into the statement
 * @param widths the number of columns of each input
 */
public record RemoteChange(
    RemoteDatabase database,
    SqlTemplate template,
    List<Operator> inputs,
    List<Integer> widths,
    RowLayout layout,
    int nodeId)
    implements Operator {
  /** About the heap of one value: its object, its place in a row, and its text. */
  private static final int BYTES_PER_VALUE = 96;

  @Override
  public Flow open(Context context) {
    List<@Nullable Object[]> result = Collections.singletonList(new Object[] {execute(context)});
    return new RowInput(unused -> Linq4j.asEnumerable(result), layout, RowInput.Pace.AT_HAND)
        .open(context);
  }

  private long execute(Context context) {
    Execution execution = context.execution();
    try (MemoryBudget.Reservation memory = execution.memory().reserve()) {
      Arguments arguments = new Arguments(context, read(context, memory), Map.of(), Map.of());
      List<SqlText> texts = template.fill(database.dialect(), arguments, divisibleRows());
      SqlText first = texts.get(0);
      if (!first.fits()) {
        throw new SieveException(
            SieveException.Reason.BAD_INPUT,
            "A change is too large for the database of "
                + database.name()
                + ": "
                + first.excess()
                + ". Nothing was changed, since several statements could do something else");
      }
      try (RemoteSession session =
          RemoteSession.open(database, execution, execution.stats(nodeId))) {
        return session.change(texts);
      } catch (SQLException e) {
        throw new RemoteFailure(first, e);
      }
    }
  }

  /** The rows of an INSERT, if they may go in several statements of one transaction. */
  private @Nullable ItemSource divisibleRows() {
    return database.dialect().has(Capability.TRANSACTIONS)
            && template.placeholders().size() == 1
            && template.placeholders().get(0) instanceof InsertedRows rows
        ? rows.source()
        : null;
  }

  private List<List<ValueRow>> read(Context context, MemoryBudget.Reservation memory) {
    List<List<ValueRow>> all = new ArrayList<>();
    long values = 0;
    for (Operator input : inputs) {
      int width = widths.get(all.size());
      List<ValueRow> rows = new ArrayList<>();
      try (Flow flow = input.open(context.unlimited())) {
        for (Batch batch = flow.next(); batch != null; batch = flow.next()) {
          values += (long) batch.size() * width;
          memory.resize(values * BYTES_PER_VALUE);
          for (int i = 0; i < batch.size(); i++) {
            List<@Nullable Object> row = new ArrayList<>(width);
            for (int column = 0; column < width; column++) {
              row.add(batch.column(column).get(batch.rows()[i]));
            }
            rows.add(new ValueRow(row));
          }
        }
      }
      all.add(rows);
    }
    return all;
  }
}
