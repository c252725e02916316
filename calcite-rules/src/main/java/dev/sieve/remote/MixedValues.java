package dev.sieve.remote;

import dev.sieve.logical.Nodes;
import dev.sieve.runtime.SieveException;
import dev.sieve.scalar.InternalFunction;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.jspecify.annotations.Nullable;

/** Compares values of two sources whose types do not say how. Generated code calls it. */
public final class MixedValues {
  /** Text as a UUID, or as one that no generator makes if it is none. */
  static final SqlOperator AS_UUID =
      new InternalFunction(
          "AS_UUID", null, Types.lookupMethod(MixedValues.class, "asUuid", String.class));

  private static final SqlOperator EQUAL =
      new SqlUserDefinedFunction(
          new SqlIdentifier("UNTYPED_EQUAL", SqlParserPos.ZERO),
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.BOOLEAN_NULLABLE,
          null,
          null,
          ScalarFunctionImpl.create(
              Types.lookupMethod(MixedValues.class, "equal", Object.class, Object.class)));

  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** Its version, 0, belongs to no UUID but the one of all zeros. */
  private static final UUID NO_UUID = new UUID(0x7e57_a11d_0ff0_0badL, 0x0bad_7e57_a11d_0ff0L);

  private MixedValues() {}

  /**
   * The node with a check in its equalities of values that have no type. Calcite finds two values
   * of different classes unequal, so the answer would be empty.
   */
  static RelNode checkUntyped(RelNode rel) {
    RexBuilder rex = Nodes.rex(rel);
    return Nodes.accept(
        rel,
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            RexCall visited = (RexCall) super.visitCall(call);
            if (!(call.isA(SqlKind.EQUALS) || call.isA(SqlKind.NOT_EQUALS))
                || call.operands.stream()
                    .noneMatch(o -> o.getType().getSqlTypeName() == SqlTypeName.ANY)) {
              return visited;
            }
            RexNode equal = rex.makeCall(call.getType(), EQUAL, visited.operands);
            return call.isA(SqlKind.EQUALS) ? equal : rex.makeCall(SqlStdOperatorTable.NOT, equal);
          }
        });
  }

  public static @Nullable UUID asUuid(@Nullable String text) {
    return text == null
        ? null
        : UUID_TEXT.matcher(text.trim()).matches() ? UUID.fromString(text.trim()) : NO_UUID;
  }

  public static @Nullable Boolean equal(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return null;
    } else if (a instanceof UUID && b instanceof String text) {
      return a.equals(asUuid(text));
    } else if (a instanceof String && b instanceof UUID) {
      return equal(b, a);
    } else if (a instanceof Number && b instanceof Number) {
      return SqlFunctions.eqAny(a, b);
    } else if (a.getClass().isInstance(b) || b.getClass().isInstance(a)) {
      return Objects.deepEquals(a, b);
    }
    throw new SieveException(
        SieveException.Reason.BAD_INPUT,
        "Cannot compare a "
            + a.getClass().getName()
            + " with a "
            + b.getClass().getName()
            + ": a remote column has no type in Calcite. Cast it to the type of the other side");
  }
}
