package dev.sieve.arrow;

import dev.sieve.runtime.scan.types.DataType;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apiguardian.api.API;

/**
 * Calcite's type system, with decimals as wide as Arrow's, where Calcite's own end at 19 digits.
 * Choose it with the connection property {@code typeSystem=dev.sieve.arrow.ArrowTypeSystem}.
 */
@API(status = API.Status.STABLE)
public final class ArrowTypeSystem extends RelDataTypeSystemImpl {
  /** Calcite looks for this field before it tries the constructor. */
  public static final ArrowTypeSystem INSTANCE = new ArrowTypeSystem();

  private ArrowTypeSystem() {}

  @Override
  public int getMaxPrecision(SqlTypeName type) {
    return type == SqlTypeName.DECIMAL ? DataType.MAX_DIGITS : super.getMaxPrecision(type);
  }

  @Override
  public int getMaxScale(SqlTypeName type) {
    return type == SqlTypeName.DECIMAL ? DataType.MAX_DIGITS : super.getMaxScale(type);
  }
}
