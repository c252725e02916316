package dev.sieve.remote.run;

import static java.util.Objects.requireNonNull;

import dev.sieve.remote.text.Arguments;
import dev.sieve.remote.text.SqlTemplate;
import dev.sieve.remote.text.SqlText;
import dev.sieve.runtime.join.TrialRead;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.scan.ScanFilter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Reads a remote query. It holds a connection from its first row until its last. */
final class RemoteCursor implements Enumerator<@Nullable Object[]> {
  private final RemoteQuery query;
  private final Context context;
  private final List<ScanFilter> filters;
  private final NodeStats stats;

  /** The keys that earlier statements of a split list have matched, and those that this one has. */
  private final Set<List<@Nullable String>> earlierKeys = new HashSet<>();

  private final Set<List<@Nullable String>> newKeys = new HashSet<>();
  private final List<ColumnReader> readers = new ArrayList<>();
  private @Nullable Deque<SqlText> unsent;
  private @Nullable SqlText text;
  private @Nullable RemoteSession session;
  private @Nullable TrialRead trial;
  private @Nullable ResultSet rows;
  private int keyColumns;
  private long pulled;
  private @Nullable Object @Nullable [] current;

  RemoteCursor(RemoteQuery query, Context context, List<ScanFilter> filters) {
    this.query = query;
    this.context = context;
    this.filters = filters;
    this.stats = context.execution().stats(query.nodeId());
  }

  @Override
  public boolean moveNext() {
    try {
      Deque<SqlText> statements = unsent == null ? start() : unsent;
      unsent = statements;
      while (rows == null || !nextRow(rows)) {
        closeStatement();
        if (statements.isEmpty()) {
          return false;
        }
        send(statements.remove());
      }
      return true;
    } catch (SQLException e) {
      close();
      throw new RemoteFailure(requireNonNull(text), e);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public @Nullable Object[] current() {
    return requireNonNull(current);
  }

  @Override
  public void reset() {
    throw new UnsupportedOperationException("A remote result is read once");
  }

  @Override
  public void close() {
    unsent = new ArrayDeque<>();
    closeStatement();
  }

  /** Sends the query if there are keys for it, and returns the statements that are yet to go. */
  private Deque<SqlText> start() throws SQLException {
    List<@Nullable DynamicFilter> published = new ArrayList<>();
    filters.forEach(filter -> published.add(filter.current(context.execution())));
    if (published.stream().anyMatch(filter -> filter != null && filter.rejectsAll())) {
      return new ArrayDeque<>();
    }
    Arguments arguments = new Arguments(context);
    SqlTemplate limited = query.trial();
    trial = limited == null ? null : TrialRead.of(context);
    SqlText keyed = query.withKeys(trial == null ? query.keyed() : limited, arguments, published);
    if (keyed == null && trial != null && limited != null) {
      keyed = limited.fill(query.database().dialect(), arguments);
    }
    if (keyed != null && keyed.fits() && trySend(keyed)) {
      return new ArrayDeque<>();
    }
    trial = null;
    List<SqlText> statements = query.withoutKeys(arguments);
    RemoteQuery.Split split = query.split();
    keyColumns = split != null && statements.size() > 1 ? split.keyColumns() : 0;
    return new ArrayDeque<>(statements);
  }

  /**
   * Keys only save work, so a query whose keys are refused goes again without them. An enumerated
   * type, or the database's character set, may have no such value.
   */
  private boolean trySend(SqlText keyed) throws SQLException {
    try {
      send(keyed);
      return true;
    } catch (SQLException refused) {
      String state = String.valueOf(refused.getSQLState());
      if (refused instanceof java.sql.SQLTimeoutException
          || state.startsWith("08")
          || state.startsWith("57")) {
        throw refused;
      }
      closeStatement();
      return false;
    }
  }

  private void send(SqlText next) throws SQLException {
    text = next;
    earlierKeys.addAll(newKeys);
    newKeys.clear();
    session = RemoteSession.open(query.database(), context.execution(), stats);
    ResultSet result = session.query(next, !query.small() && trial == null);
    TimeZone zone =
        context.variables().apply(DataContext.Variable.TIME_ZONE.camelName)
                instanceof TimeZone given
            ? given
            : TimeZone.getDefault();
    readers.clear();
    for (int field : query.columns()) {
      RelDataType type = query.rowType().getFieldList().get(field).getType();
      readers.add(
          ColumnReader.of(result, readers.size() + 1, type, query.database().dialect(), zone));
    }
    rows = result;
  }

  private boolean nextRow(ResultSet result) throws SQLException {
    while (requireNonNull(session).next()) {
      pulled++;
      if (trial != null && pulled == TrialRead.LIMIT) {
        trial.noteCut();
      }
      @Nullable Object[] row = new Object[query.rowType().getFieldCount()];
      for (int i = 0; i < readers.size(); i++) {
        row[query.columns().get(i)] = readers.get(i).read();
      }
      if (keyColumns == 0 || isFirstMatch(result)) {
        current = row;
        return true;
      }
    }
    return false;
  }

  /** A statement that matches one row of a key matches them all, so later ones only repeat them. */
  private boolean isFirstMatch(ResultSet result) throws SQLException {
    List<@Nullable String> key = new ArrayList<>(keyColumns);
    for (int i = 1; i <= keyColumns; i++) {
      key.add(result.getString(readers.size() + i));
    }
    newKeys.add(key);
    return !earlierKeys.contains(key);
  }

  private void closeStatement() {
    stats.add(NodeStats.Counter.ROWS_PULLED, pulled);
    pulled = 0;
    rows = null;
    if (session != null) {
      session.close();
      session = null;
    }
  }
}
