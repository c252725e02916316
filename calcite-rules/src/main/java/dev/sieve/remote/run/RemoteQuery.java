package dev.sieve.remote.run;

import dev.sieve.remote.text.Arguments;
import dev.sieve.remote.text.ItemSource;
import dev.sieve.remote.text.SqlTemplate;
import dev.sieve.remote.text.SqlText;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.scan.ScanFilter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * A prepared query of a remote database.
 *
 * @param plain the query without join keys
 * @param keyed the same with a slot for each of the scan's join filters, or null if it has none
 * @param trial the same with the limit of a {@link TrialRead}, or null if no join may make one
 * @param small whether the result is sure to fit in one fetch
 * @param rowType that of the scan
 * @param columns the fields of the row that the query selects
 * @param split the list by which it may go in several statements, or null if there is none
 * @param maxKeys the most keys to send as a set
 */
public record RemoteQuery(
    RemoteDatabase database,
    SqlTemplate plain,
    @Nullable SqlTemplate keyed,
    @Nullable SqlTemplate trial,
    boolean small,
    RelDataType rowType,
    List<Integer> columns,
    @Nullable Split split,
    int maxKeys,
    int nodeId) {

  /**
   * A list that every row of the result is in.
   *
   * @param keyColumns how many columns of the list's key the query selects after the others. It
   *     does so if the database may find one key equal to two items
   */
  public record Split(ItemSource items, int keyColumns) {}

  /** The rows. Nothing is sent before the first is asked for, so late join keys still travel. */
  public Enumerable<@Nullable Object[]> rows(Context context, List<ScanFilter> filters) {
    return new AbstractEnumerable<>() {
      @Override
      public Enumerator<@Nullable Object[]> enumerator() {
        return new RemoteCursor(RemoteQuery.this, context, filters);
      }
    };
  }

  /** Whether one statement can hold the query with the parameters of an execution. */
  public boolean fits(Context context) {
    return plain.fill(database.dialect(), new Arguments(context)).fits();
  }

  /** Whether so many rows are few enough to fetch at once. */
  public static boolean isSmall(long rows) {
    return rows <= JdbcDriver.FETCH_SIZE;
  }

  /** A template with as much of the keys as fits, or null if there are none or none fit. */
  @Nullable SqlText withKeys(
      @Nullable SqlTemplate template, Arguments arguments, List<@Nullable DynamicFilter> filters) {
    for (int maxValues :
        template == null || maxKeys == 0 ? List.<Integer>of() : List.of(maxKeys, 0)) {
      Map<Integer, DynamicFilter.Summary> keys = new HashMap<>();
      for (int slot = 0; slot < filters.size(); slot++) {
        DynamicFilter filter = filters.get(slot);
        DynamicFilter.Summary summary = filter == null ? null : filter.summary(maxValues);
        if (summary != null) {
          keys.put(slot, summary);
        }
      }
      SqlText text =
          keys.isEmpty() || template == null
              ? null
              : template.fill(database.dialect(), arguments.withKeys(keys));
      if (text == null || text.fits()) {
        return text;
      }
    }
    return null;
  }

  /** The statements without keys. Their results, one after another, are the query's. */
  List<SqlText> withoutKeys(Arguments arguments) {
    List<SqlText> texts =
        plain.fill(database.dialect(), arguments, split == null ? null : split.items());
    if (!texts.get(0).fits()) {
      throw tooLarge(texts.get(0));
    }
    return texts;
  }

  private SieveException tooLarge(SqlText text) {
    return new SieveException(
        SieveException.Reason.BAD_INPUT,
        "A query is too large for the database of "
            + database.name()
            + ": "
            + text.excess()
            + ". Neither several statements nor Sieve's own comparisons would be sure to give the"
            + " database's answer. Shorten its lists, or load them into a table there");
  }
}
