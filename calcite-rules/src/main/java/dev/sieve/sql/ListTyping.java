package dev.sieve.sql;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.list.KeyedItems;
import dev.sieve.scalar.Comparison;
import dev.sieve.scalar.KeyTypes;
import dev.sieve.sql.validator.LocalTimes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Static;

/**
 * Derives the type of one list, and those of its parameters. Where no set can take the list, or
 * where Calcite's own comparisons are exact and few, it hands the list back to Calcite.
 */
final class ListTyping {
  private final SieveValidator validator;
  private final RelDataTypeFactory types;
  private final SqlValidatorScope scope;
  private final SqlBasicCall call;
  private final SqlListOperator operator;
  private final List<SqlNode> key;
  private final SqlNodeList items;

  ListTyping(
      SieveValidator validator,
      SqlValidatorScope scope,
      SqlBasicCall call,
      SqlListOperator operator) {
    this.validator = validator;
    this.types = validator.getTypeFactory();
    this.scope = scope;
    this.call = call;
    this.operator = operator;
    this.key = SqlListOperator.fields(call.operand(0));
    this.items = call.operand(1);
  }

  RelDataType derive() {
    if (!items.stream().allMatch(item -> SqlListOperator.fields(item).size() == key.size())) {
      return handBack();
    }
    boolean nullable = false;
    boolean plain = items.size() < KeyedItems.SHORT;
    for (int field = 0; field < key.size(); field++) {
      RelDataType keyType = validator.deriveType(scope, key.get(field));
      if (!hasSet(keyType, keyType)
          || (keyType.getSqlTypeName() == SqlTypeName.ANY && !operator.hasArray())) {
        // Calcite cannot plan the sub-query that it would make of a long list for such a key.
        boolean longForAny =
            keyType.getSqlTypeName() == SqlTypeName.ANY && items.size() >= KeyedItems.SHORT;
        return longForAny ? handBack(SqlListOperator.Form.CHAIN) : handBack();
      }
      validator.inferUnknownTypes(keyType, scope, key.get(field));
      if (key.size() == 1) {
        items.replaceAll(item -> LocalTimes.asLocal(requireNonNull(item), keyType));
      }
      nullable |= keyType.isNullable();
      plain &= key.get(field) instanceof SqlIdentifier;
      for (RelDataType itemType : itemTypes(field, keyType)) {
        if (!hasSet(keyType, operator.hasArray() ? elementType(itemType) : itemType)) {
          return handBack();
        }
        nullable |= itemType.isNullable();
        plain &= isExactInCalcite(keyType, itemType);
      }
    }
    if (plain && allLiterals()) {
      return handBack();
    }
    return types.createTypeWithNullability(types.createSqlType(SqlTypeName.BOOLEAN), nullable);
  }

  /** The distinct types that the items have in a field. */
  private Set<RelDataType> itemTypes(int field, RelDataType keyType) {
    RelDataType expected =
        operator.hasArray()
            ? types.createArrayType(types.createTypeWithNullability(keyType, true), -1)
            : keyType;
    Set<RelDataType> found = new HashSet<>();
    for (SqlNode item : items) {
      SqlNode value = SqlListOperator.fields(item).get(field);
      validator.inferUnknownTypes(expected, scope, value);
      found.add(validator.deriveType(scope, value));
    }
    return found;
  }

  /** The type of the elements of an array parameter. */
  static RelDataType elementType(RelDataType array) {
    return requireNonNull(array.getComponentType());
  }

  private boolean hasSet(RelDataType keyType, RelDataType itemType) {
    return Comparison.of(types, keyType, itemType, Comparison.Origin.SQL) != null;
  }

  private boolean allLiterals() {
    return items.stream()
        .flatMap(item -> SqlListOperator.fields(item).stream())
        .allMatch(SqlLiteral.class::isInstance);
  }

  /**
   * Whether the common type that Calcite picks keeps every value. The list is then planned just as
   * it is without Sieve, and matches the same materialised views.
   */
  private static boolean isExactInCalcite(RelDataType keyType, RelDataType itemType) {
    if (SqlTypeName.INT_TYPES.contains(keyType.getSqlTypeName())) {
      return SqlTypeName.INT_TYPES.contains(itemType.getSqlTypeName());
    }
    return SqlTypeUtil.isDate(keyType)
        ? SqlTypeUtil.isDate(itemType)
        : keyType.getSqlTypeName() == SqlTypeName.VARCHAR && KeyTypes.collator(keyType) == null;
  }

  private RelDataType handBack() {
    return handBack(operator.form());
  }

  private RelDataType handBack(SqlListOperator.Form form) {
    if (form == SqlListOperator.Form.UNNEST) {
      handBackUnnest();
    } else if (form == SqlListOperator.Form.CHAIN) {
      SqlCall chain = SqlChain.of(call.operand(0), items, operator.negated());
      call.setOperator(chain.getOperator());
      call.setOperand(0, chain.operand(0));
      call.setOperand(1, chain.operand(1));
    } else {
      call.setOperator(operator.stock());
    }
    validator.inferUnknownTypes(types.createSqlType(SqlTypeName.BOOLEAN), scope, call);
    return call.getOperator().deriveType(validator, scope, call);
  }

  /** The sub-query is gone, so this writes {@code = ANY}, and takes a NULL array as empty. */
  private void handBackUnnest() {
    SqlNode array = items.get(0);
    if (array instanceof SqlDynamicParam) {
      throw validator.newValidationError(call, Static.RESOURCE.incompatibleValueType("IN"));
    }
    SqlParserPos pos = call.getParserPosition();
    boolean negated = operator.negated();
    SqlOperator test = negated ? SqlStdOperatorTable.ALL_NE : SqlStdOperatorTable.SOME_EQ;
    SqlOperator bound = negated ? SqlStdOperatorTable.IS_NULL : SqlStdOperatorTable.IS_NOT_NULL;
    call.setOperator(negated ? SqlStdOperatorTable.OR : SqlStdOperatorTable.AND);
    call.setOperand(0, test.createCall(pos, call.operand(0), items));
    call.setOperand(1, bound.createCall(pos, SqlNode.clone(array)));
  }
}
