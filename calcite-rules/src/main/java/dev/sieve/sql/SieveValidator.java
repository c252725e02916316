package dev.sieve.sql;

import dev.sieve.SieveConfig;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalciteSqlValidator;
import org.apache.calcite.sql.validate.SqlValidator;

/** Calcite's validator, as the driver uses it. */
public final class SieveValidator extends CalciteSqlValidator {
  /** Creates a validator with the operators, the catalog and the configuration of a stock one. */
  public SieveValidator(SqlValidator stock, SieveConfig sieve) {
    super(
        stock.getOperatorTable(),
        (CalciteCatalogReader) stock.getCatalogReader(),
        (JavaTypeFactory) stock.getTypeFactory(),
        stock.config());
  }
}
