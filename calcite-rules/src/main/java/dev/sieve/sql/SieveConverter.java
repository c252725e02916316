package dev.sieve.sql;

import dev.sieve.SieveConfig;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;

/** Calcite's converter from SQL to a logical plan, as the driver uses it. */
public final class SieveConverter extends SqlToRelConverter {
  public SieveConverter(
      RelOptTable.ViewExpander views,
      SqlValidator validator,
      Prepare.CatalogReader catalog,
      RelOptCluster cluster,
      SqlRexConvertletTable convertlets,
      Config config,
      SieveConfig sieve) {
    super(views, validator, catalog, cluster, convertlets, config);
  }
}
