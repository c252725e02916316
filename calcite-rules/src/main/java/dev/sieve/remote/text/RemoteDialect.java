package dev.sieve.remote.text;

import dev.sieve.remote.product.Capability;
import dev.sieve.remote.product.Product;
import dev.sieve.remote.product.Products;
import dev.sieve.remote.product.StatementLimits;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * How to talk to one database.
 *
 * @param syntax writes names and limits
 * @param calendar how Calcite's JDBC adapter reads the database's dates and times
 */
public record RemoteDialect(
    Product product,
    SqlDialect syntax,
    SqlDialect.CalendarPolicy calendar,
    StatementLimits limits) {

  /**
   * The dialect of a schema's database.
   *
   * @param settings limits to use in place of the product's own, where they are not 0
   */
  public static RemoteDialect of(JdbcSchema schema, StatementLimits settings) {
    Product product = Products.of(schema);
    return new RemoteDialect(
        product,
        Products.syntaxOf(schema),
        product.has(Capability.JAVA_TIME)
            ? SqlDialect.CalendarPolicy.NULL
            : schema.dialect.getCalendarPolicy(),
        settings.orElse(product.limits()));
  }

  public boolean has(Capability capability) {
    return product.has(capability);
  }

  /** A type as a cast names it, or null if it has no name there. */
  public @Nullable String typeName(RelDataType type) {
    SqlTypeName name =
        switch (type.getSqlTypeName()) {
          case FLOAT -> SqlTypeName.DOUBLE;
          case CHAR -> SqlTypeName.VARCHAR;
          case BINARY -> SqlTypeName.VARBINARY;
          case TIMESTAMP_TZ -> SqlTypeName.TIMESTAMP;
          default -> type.getSqlTypeName();
        };
    String own = product.typeName(name);
    boolean anyScale = name == SqlTypeName.DECIMAL && RelDataTypeFactoryImpl.isJavaType(type);
    if (anyScale || name == SqlTypeName.NULL || name == SqlTypeName.ANY) {
      return anyScale ? "DECIMAL" : null;
    } else if (own != null) {
      return withDigits(own, type);
    }
    SqlNode spec = SqlTypeUtil.isAtomic(type) ? syntax.getCastSpec(type) : null;
    return spec == null ? null : spec.toSqlString(syntax).getSql();
  }

  /** A spelling with a type's precision and scale in it. */
  public static String withDigits(String spelling, RelDataType type) {
    return spelling.replace("$p", "" + type.getPrecision()).replace("$s", "" + type.getScale());
  }
}
