package dev.sieve.remote;

import dev.sieve.data.HeapTable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.SqlDialect;
import org.h2.jdbcx.JdbcDataSource;
import org.jspecify.annotations.Nullable;

/**
 * A connection to Sieve with databases behind it. It records what they are sent, the rows that they
 * return and the connections that they have open.
 */
final class Federation implements AutoCloseable {
  /** 5,000 sales of 500 customers, and 20 of those customers. Every 100th sale has none. */
  static final String SALES =
      """
      create table fact(id bigint primary key, cust int, amount decimal(12, 2), code varchar(20));
      insert into fact select x, case when mod(x, 100) <> 99 then mod(x, 500) end, mod(x, 97), 'c' || x
        from system_range(0, 4999);
      create index on fact(cust);
      create table dim(cust int primary key, region int);
      insert into dim select x, mod(x, 10) from system_range(0, 499);
      create table tiny(k int primary key);
      insert into tiny select x * 7 from system_range(0, 19)""";

  /** Values that a database compares otherwise than Java does. */
  static final String TYPES =
      """
      create table ty(id int, c char(5), v varchar(20), ci varchar_ignorecase(20), ts timestamp(6),
        d date, w decimal(30, 10), fl real, u uuid);
      insert into ty values
        (1, 'ab', 'ab', 'ABC', '2024-03-10 02:30:00.123456', '2024-03-10', 1.5, 0.1,
          '00000000-0000-0000-0000-000000000001'),
        (2, 'cd', 'cd', 'abc', '2024-03-10 02:30:00.123', '2024-03-11', 12345678901234567890.5, 0.5,
          '00000000-0000-0000-0000-000000000002'),
        (4, 'efghi', 'efghi', 'x', '2024-03-10 02:30:00', null, 4, null, null)""";

  private final Connection sieve;
  private final List<Connection> direct = new ArrayList<>();
  private final List<String> sent = new ArrayList<>();
  private @Nullable String refused;
  private long pulled;
  private int open;
  private int mostOpen;

  /** Opens Sieve with the database R, which a script fills. */
  Federation(String properties, String script) throws SQLException {
    sieve = DriverManager.getConnection("jdbc:sieve:" + properties);
    addDatabase("R", script, null);
  }

  /** Adds a schema. Its dialect is the one given, or else the one that Calcite detects. */
  void addDatabase(String name, String script, @Nullable SqlDialect dialect) throws SQLException {
    String url = "jdbc:h2:mem:" + UUID.randomUUID();
    Connection connection = DriverManager.getConnection(url);
    direct.add(connection);
    try (Statement statement = connection.createStatement()) {
      statement.execute(script);
    }
    JdbcDataSource unpooled = new JdbcDataSource();
    unpooled.setURL(url);
    DataSource source = recording(DataSource.class, unpooled);
    SchemaPlus root = sieve.unwrap(CalciteConnection.class).getRootSchema();
    root.add(
        name,
        dialect == null
            ? JdbcSchema.create(root, name, source, null, "PUBLIC")
            : JdbcSchema.create(root, name, source, metadata -> dialect, null, "PUBLIC"));
  }

  void add(String name, Table table) throws SQLException {
    sieve.unwrap(CalciteConnection.class).getRootSchema().add(name, table);
  }

  /**
   * Adds a table on the heap with the one column K, whose type is given as {@link HeapTable} takes
   * it.
   */
  void addKeys(String name, String type, List<? extends @Nullable Object> keys)
      throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    keys.forEach(key -> rows.add(new @Nullable Object[] {key}));
    add(name, HeapTable.of("K " + type + " NULL", rows));
  }

  /** Sieve's rows in their order, with blanks between them and {@code |} between columns. */
  String rows(String sql, @Nullable Object... parameters) throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      return read(statement.executeQuery());
    }
  }

  int update(String sql, @Nullable Object... parameters) throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      return statement.executeUpdate();
    }
  }

  /** The rows that R itself gives. The schema's name is taken out of the statement. */
  String rowsInDatabase(String sql) throws SQLException {
    try (Statement statement = direct.get(0).createStatement()) {
      return read(statement.executeQuery(sql.replaceAll("\\br\\.", "")));
    }
  }

  void runInDatabase(String sql) throws SQLException {
    try (Statement statement = direct.get(0).createStatement()) {
      statement.execute(sql.replaceAll("\\br\\.", ""));
    }
  }

  String plan(String sql) throws SQLException {
    try (Statement statement = sieve.createStatement()) {
      return read(statement.executeQuery("explain plan for " + sql));
    }
  }

  /** Has the databases refuse each statement that holds this text, or none if it is null. */
  void refuse(@Nullable String text) {
    refused = text;
  }

  Connection connection() {
    return sieve;
  }

  /** What the last statement sent, without the quotes around names. */
  List<String> sent() {
    return sent.stream().map(sql -> sql.replace("\"PUBLIC\".", "").replace("\"", "")).toList();
  }

  /** The rows that the last statement pulled. */
  long pulled() {
    return pulled;
  }

  int openConnections() {
    return open;
  }

  /** The most connections that the last statement had open at once. */
  int mostOpenConnections() {
    return mostOpen;
  }

  static String list(int count, java.util.function.IntFunction<Object> item) {
    return IntStream.range(0, count)
        .mapToObj(item)
        .map(String::valueOf)
        .collect(Collectors.joining(", ", "(", ")"));
  }

  @Override
  public void close() throws SQLException {
    sieve.close();
    for (Connection connection : direct) {
      connection.close();
    }
  }

  private PreparedStatement prepare(String sql, @Nullable Object[] parameters) throws SQLException {
    PreparedStatement statement = sieve.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    sent.clear();
    pulled = 0;
    mostOpen = 0;
    return statement;
  }

  private static String read(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      List<String> values = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        Object value = result.getObject(i);
        values.add(
            value instanceof Number
                ? new BigDecimal(value.toString()).stripTrailingZeros().toPlainString()
                : String.valueOf(value));
      }
      rows.add(String.join("|", values));
    }
    return String.join(" ", rows);
  }

  private <T> T recording(Class<T> type, Object target) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              String name = method.getName();
              if (arguments != null
                  && arguments[0] instanceof String sql
                  && name.matches("execute.*|prepare.*")) {
                sent.add(sql);
                if (refused != null && sql.contains(refused)) {
                  throw new SQLException("no such value", "22P02");
                }
              }
              Object result;
              try {
                result = method.invoke(target, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
              count(type, name, result);
              Class<?> returned = method.getReturnType();
              boolean recorded =
                  returned == Connection.class
                      || returned == ResultSet.class
                      || Statement.class.isAssignableFrom(returned);
              return recorded && result != null ? recording(returned, result) : result;
            }));
  }

  private void count(Class<?> type, String method, @Nullable Object result) {
    if (type == ResultSet.class && method.equals("next") && Boolean.TRUE.equals(result)) {
      pulled++;
    } else if (type == DataSource.class && method.equals("getConnection")) {
      open++;
      mostOpen = Math.max(mostOpen, open);
    } else if (type == Connection.class && method.equals("close")) {
      open--;
    }
  }
}
