package dev.sieve.remote.text;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.sieve.remote.product.Capability;
import dev.sieve.remote.product.StatementLimits;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/** A statement as it is sent: its text, and the values that are bound to it. */
public final class SqlText {
  /** Enough of a statement to tell what it does, and few enough lines for a plan or an error. */
  private static final int SHOWN_CHARACTERS = 600;

  /** Ten items of a list show what it holds. */
  private static final int SHOWN_ITEMS = 10;

  /** A string that is to take the type of what it is compared with, as a quoted one does. */
  private record UntypedText(String text) {}

  /** A run of items that {@link #shortened} leaves out, by its place in the text. */
  private record Elision(int start, int end, int items) {}

  private final RemoteDialect dialect;
  private final StringBuilder sql = new StringBuilder();
  private final List<@Nullable Object> parameters = new ArrayList<>();

  private final List<Elision> elisions = new ArrayList<>();

  SqlText(RemoteDialect dialect) {
    this.dialect = dialect;
  }

  RemoteDialect dialect() {
    return dialect;
  }

  public SqlText append(String text) {
    sql.append(text);
    return this;
  }

  /** Writes a parameter. */
  void bind(@Nullable Object value) {
    sql.append('?');
    parameters.add(value);
  }

  /** Writes a parameter for a string that would otherwise be quoted. */
  void bindUntyped(String text) {
    bind(dialect.has(Capability.TYPES_BOUND_TEXT) ? new UntypedText(text) : text);
  }

  /** Writes items with a separator between them. */
  <T> void join(List<T> items, String separator, java.util.function.Consumer<T> write) {
    int firstHidden = -1;
    int nested = 0;
    for (int i = 0; i < items.size(); i++) {
      sql.append(i == 0 ? "" : separator);
      if (i == SHOWN_ITEMS) {
        firstHidden = sql.length();
        nested = elisions.size();
      }
      write.accept(items.get(i));
    }
    if (firstHidden >= 0) {
      elisions.subList(nested, elisions.size()).clear();
      elisions.add(new Elision(firstHidden, sql.length(), items.size() - SHOWN_ITEMS));
    }
  }

  public String sql() {
    return sql.toString();
  }

  public boolean hasParameters() {
    return !parameters.isEmpty();
  }

  /** Whether the database takes a statement of this size. */
  public boolean fits() {
    return sql.length() <= dialect.limits().characters()
        && parameters.size() <= dialect.limits().parameters();
  }

  /** Says which limit a statement that does not {@link #fits fit} is past, and what raises it. */
  public String excess() {
    StatementLimits limits = dialect.limits();
    return sql.length() > limits.characters()
        ? String.format(
            Locale.ROOT,
            "it has %,d characters, and sieve.remoteSqlLimit allows %,d",
            sql.length(),
            limits.characters())
        : String.format(
            Locale.ROOT,
            "it has %,d parameters, and sieve.remoteParameterLimit allows %,d",
            parameters.size(),
            limits.parameters());
  }

  public void bindTo(PreparedStatement statement) throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      Object value = parameters.get(i);
      if (value == null) {
        statement.setNull(i + 1, Types.NULL);
      } else if (value instanceof UntypedText untyped) {
        statement.setObject(i + 1, untyped.text(), Types.OTHER);
      } else if (value instanceof String text) {
        statement.setString(i + 1, text);
      } else if (value instanceof ByteString bytes) {
        statement.setBytes(i + 1, bytes.getBytes());
      } else {
        statement.setObject(i + 1, value);
      }
    }
  }

  /** The text on one line, without most items of its lists, and cut if it is still long. */
  public String shortened() {
    StringBuilder shown = new StringBuilder();
    int start = 0;
    for (Elision elision : elisions) {
      shown
          .append(sql, start, elision.start())
          .append("... ")
          .append(elision.items())
          .append(" more");
      start = elision.end();
    }
    shown.append(sql, start, sql.length());
    return Ascii.truncate(
        CharMatcher.whitespace().collapseFrom(shown, ' '), SHOWN_CHARACTERS, "...");
  }
}
