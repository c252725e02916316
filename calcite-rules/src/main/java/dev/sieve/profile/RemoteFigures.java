package dev.sieve.profile;

import com.google.common.base.CharMatcher;
import org.apiguardian.api.API;

/**
 * What a node asked of a remote database.
 *
 * @param sql the latest statement that it sent, shortened
 * @param rowsPulled the rows that the database sent back
 */
@API(status = API.Status.STABLE)
public record RemoteFigures(String sql, long rowsPulled) {
  @Override
  public String toString() {
    return "rows pulled = "
        + rowsPulled
        + ", remote SQL = "
        + CharMatcher.whitespace().collapseFrom(sql, ' ');
  }
}
