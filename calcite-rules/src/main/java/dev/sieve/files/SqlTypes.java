package dev.sieve.files;

import dev.sieve.logical.list.WideDecimals;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.DataType;
import java.util.List;
import java.util.UUID;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;

/** The SQL type of each stored type. */
final class SqlTypes {
  private static final int MILLISECOND_DIGITS = 3;

  private final RelDataTypeFactory types;

  SqlTypes(RelDataTypeFactory types) {
    this.types = types;
  }

  /** A column that cannot be read is ANY. */
  RelDataType row(List<DataField> fields) {
    RelDataTypeFactory.Builder row = types.builder();
    fields.forEach(field -> row.add(field.name(), of(field.type(), field.nullable())));
    return row.build();
  }

  private RelDataType of(DataType type, boolean nullable) {
    return types.enforceTypeWithNullability(of(type), nullable);
  }

  private RelDataType of(DataType type) {
    int digits = Math.min(type.scale(), MILLISECOND_DIGITS);
    return switch (type.kind()) {
      case NULL -> types.createSqlType(SqlTypeName.NULL);
      case BOOLEAN -> types.createSqlType(SqlTypeName.BOOLEAN);
      case SIGNED ->
          bySize(
              type,
              SqlTypeName.TINYINT,
              SqlTypeName.SMALLINT,
              SqlTypeName.INTEGER,
              SqlTypeName.BIGINT);
      case UNSIGNED ->
          bySize(
              type,
              SqlTypeName.UTINYINT,
              SqlTypeName.USMALLINT,
              SqlTypeName.UINTEGER,
              SqlTypeName.UBIGINT);
      case FLOAT ->
          types.createSqlType(type.size() == Double.BYTES ? SqlTypeName.DOUBLE : SqlTypeName.REAL);
      case DECIMAL ->
          decimal(
              Math.max(type.size() - Math.min(type.scale(), 0), type.scale()),
              Math.max(type.scale(), 0));
      case TEXT -> types.createSqlType(SqlTypeName.VARCHAR);
      case BINARY ->
          type.size() < 0
              ? types.createSqlType(SqlTypeName.VARBINARY)
              : types.createSqlType(SqlTypeName.BINARY, type.size());
      case UUID -> types.createSqlType(SqlTypeName.UUID);
      case DATE -> types.createSqlType(SqlTypeName.DATE);
      case TIME -> types.createSqlType(SqlTypeName.TIME, digits);
      case TIMESTAMP -> types.createSqlType(SqlTypeName.TIMESTAMP, digits);
      case INSTANT -> types.createSqlType(SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE, digits);
      case DURATION -> interval(TimeUnitRange.DAY_TO_SECOND);
      case MONTHS -> interval(TimeUnitRange.YEAR_TO_MONTH);
      case LIST -> types.createArrayType(of(type.child(0), true), -1);
      case MAP -> types.createMapType(of(type.child(0), true), of(type.child(1), true));
      case STRUCT ->
          // So s.a names a field, without the table's name before it.
          types.createStructType(
              StructKind.PEEK_FIELDS_NO_EXPAND,
              type.children().stream().map(field -> of(field.type(), true)).toList(),
              type.children().stream().map(DataField::name).toList());
      case UNKNOWN -> types.createSqlType(SqlTypeName.ANY);
    };
  }

  private RelDataType bySize(DataType type, SqlTypeName... names) {
    return types.createSqlType(names[Integer.numberOfTrailingZeros(type.size())]);
  }

  /**
   * The type with all its digits, even past the type system's limit, if the factory keeps them
   * where two such values meet. Calcite's own factory would then drop the fraction, and gets its
   * own limit.
   */
  private RelDataType decimal(int precision, int scale) {
    RelDataType whole = WideDecimals.type(types, precision, scale);
    RelDataType common =
        types.leastRestrictive(List.of(whole, types.createSqlType(SqlTypeName.DECIMAL, 1, 0)));
    return common != null && common.getPrecision() >= precision && common.getScale() == scale
        ? whole
        : types.createSqlType(SqlTypeName.DECIMAL, precision, scale);
  }

  private RelDataType interval(TimeUnitRange units) {
    return types.createSqlIntervalType(
        new SqlIntervalQualifier(units.startUnit, units.endUnit, SqlParserPos.ZERO));
  }
}
