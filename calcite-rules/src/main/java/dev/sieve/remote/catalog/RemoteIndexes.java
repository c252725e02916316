package dev.sieve.remote.catalog;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import org.apache.calcite.adapter.jdbc.JdbcTable;

/** The indexes of remote tables. */
public final class RemoteIndexes {
  private static final LoadingCache<JdbcTable, Set<String>> KNOWN =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(RemoteIndexes::read));

  private RemoteIndexes() {}

  /** The columns with which an index of all the table's rows starts. */
  public static Set<String> firstColumns(JdbcTable table) {
    return KNOWN.getUnchecked(table);
  }

  private static Set<String> read(JdbcTable table) {
    Set<String> columns = new HashSet<>();
    try (Connection connection = table.jdbcSchema.getDataSource().getConnection();
        ResultSet rows =
            connection
                .getMetaData()
                .getIndexInfo(
                    table.jdbcCatalogName,
                    table.jdbcSchemaName,
                    table.jdbcTableName,
                    false,
                    true)) {
      while (rows.next()) {
        if (rows.getInt("ORDINAL_POSITION") == 1 && rows.getString("FILTER_CONDITION") == null) {
          columns.add(String.valueOf(rows.getString("COLUMN_NAME")));
        }
      }
    } catch (SQLException e) {
      // An index only decides between two ways to the same answer.
      return Set.of();
    }
    return columns;
  }
}
