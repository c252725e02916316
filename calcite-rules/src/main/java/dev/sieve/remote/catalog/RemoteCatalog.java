package dev.sieve.remote.catalog;

import dev.sieve.remote.product.Product;
import dev.sieve.remote.product.Products;
import java.util.List;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's catalog, with the types of {@link RemoteColumn} for JDBC tables. The validator casts
 * values to their columns' types, so a type that is too narrow damages them before any rule runs.
 */
public final class RemoteCatalog extends CalciteCatalogReader {
  private RemoteCatalog(CalciteCatalogReader stock) {
    super(
        stock.getRootSchema(),
        stock.nameMatcher(),
        stock.getSchemaPaths(),
        stock.getTypeFactory(),
        stock.getConfig());
  }

  /** The catalog to use in place of one. A host's own class stays. */
  public static Prepare.CatalogReader of(Prepare.CatalogReader catalog) {
    return catalog.getClass() == CalciteCatalogReader.class
        ? new RemoteCatalog((CalciteCatalogReader) catalog)
        : catalog;
  }

  /**
   * The validator finds tables without asking its catalog, so it corrects their types with this.
   */
  public static void correct(SqlValidatorNamespace namespace, SqlValidator validator) {
    SqlValidatorTable table = namespace.getNode() == null ? namespace.getTable() : null;
    JdbcTable remote = table == null ? null : table.unwrap(JdbcTable.class);
    if (remote != null && validator.getCatalogReader() instanceof RemoteCatalog catalog) {
      namespace.setType(catalog.rowType(remote, namespace.getRowType()));
    }
  }

  /**
   * The types to which the values for some columns of a table are converted. Calcite would cut a
   * string that is too long, which the database is to refuse, and the fraction of a number that may
   * have any.
   */
  public static RelDataType forStoring(
      RelDataType columns, SqlValidatorTable table, RelDataTypeFactory types) {
    if (table.unwrap(JdbcTable.class) == null) {
      return columns;
    }
    RelDataTypeFactory.Builder row = types.builder();
    for (RelDataTypeField column : columns.getFieldList()) {
      RelDataType type = column.getType();
      RelDataType wider = type;
      if (SqlTypeUtil.isString(type)) {
        wider =
            types.createSqlType(
                SqlTypeUtil.isCharacter(type) ? SqlTypeName.VARCHAR : SqlTypeName.VARBINARY);
      } else if (SqlTypeUtil.isDecimal(type) && RelDataTypeFactoryImpl.isJavaType(type)) {
        wider = types.createSqlType(SqlTypeName.ANY);
      }
      row.add(column.getName(), wider).nullable(type.isNullable());
    }
    return row.build();
  }

  @Override
  public Prepare.@Nullable PreparingTable getTable(List<String> names) {
    Prepare.PreparingTable table = super.getTable(names);
    JdbcTable remote = table == null ? null : table.unwrap(JdbcTable.class);
    return remote != null && table instanceof RelOptTableImpl stock
        ? stock.copy(rowType(remote, stock.getRowType()))
        : table;
  }

  private RelDataType rowType(JdbcTable table, RelDataType declared) {
    Product product = Products.of(table.jdbcSchema);
    RelDataTypeFactory.Builder row = typeFactory.builder();
    for (RelDataTypeField field : declared.getFieldList()) {
      RemoteColumn column = RemoteColumn.of(table).get(field.getName());
      RelDataType type = field.getType();
      row.add(field.getName(), column == null ? type : column.type(type, product, typeFactory))
          .nullable(type.isNullable());
    }
    return row.build();
  }
}
