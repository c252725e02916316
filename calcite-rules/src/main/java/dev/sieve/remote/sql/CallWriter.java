package dev.sieve.remote.sql;

import static java.util.Objects.requireNonNull;

import dev.sieve.remote.product.Capability;
import dev.sieve.remote.product.Entry;
import dev.sieve.remote.product.Product;
import dev.sieve.remote.text.RemoteDialect;
import dev.sieve.scalar.Volatility;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.rel.rel2sql.SqlImplementor;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;
import org.jspecify.annotations.Nullable;

/** Writes the functions, operators and casts over one row as the product's list spells them. */
final class CallWriter {
  private static final String CAST = "CAST(_ AS _)";

  /** An operand that a spelling repeats may be this large, so that nesting stays within bounds. */
  private static final int MAX_REPEATED_SIZE = 200;

  private final StatementScope scope;
  private final ExpressionWriter expressions;
  private final RexBuilder rex;

  CallWriter(StatementScope scope, ExpressionWriter expressions) {
    this.scope = scope;
    this.expressions = expressions;
    this.rex = expressions.rex();
  }

  /** Returns null if the list does not have the call. */
  @Nullable SqlNode listed(RexCall call) {
    List<RexNode> operands = call.operands;
    if (operands.stream().anyMatch(operand -> expressions.times().isExact(operand))) {
      return null;
    } else if (call.isA(SqlKind.CAST)) {
      return operands.size() == 1 ? cast(operands.get(0), call.getType()) : null;
    }
    String shape = CallShapes.of(call);
    if (shape == null) {
      return null;
    } else if (SqlTypeUtil.isDatetime(call.getType())
        && (shape.equals("_ + _") || shape.equals("_ - _"))) {
      return shift(call, shape.equals("_ - _"));
    }
    // To MySQL the standard spelling means OR, so operands without a type are taken for text.
    boolean joinsText = shape.equals("_ || _") && CallShapes.onlyDatabaseRuns(call);
    Entry entry =
        scope.find(
            shape,
            operands.stream()
                .map(operand -> joinsText ? Set.of("text") : OperandKinds.of(operand))
                .toList());
    if (entry == null) {
      List<RexNode> texts = operands.stream().map(this::charAsText).toList();
      return texts.equals(operands) ? null : listed(call.clone(call.getType(), texts));
    }
    List<Supplier<SqlNode>> written = new ArrayList<>();
    for (RexNode operand : operands) {
      String place = "$" + (written.size() + 1);
      boolean repeated = entry.spelling().indexOf(place) != entry.spelling().lastIndexOf(place);
      if (repeated
          && (!Volatility.isDeterministic(operand) || repeatedSize(operand) > MAX_REPEATED_SIZE)) {
        return null;
      }
      boolean coarse =
          SqlTypeUtil.isDatetime(operand.getType())
              && (call.isA(SqlKind.EXTRACT) || call.isA(SqlKind.FLOOR));
      written.add(
          () ->
              coarse
                  ? expressions.times().withAnyDigits(operand)
                  : operand(operand, call.isA(SqlKind.LIKE)));
    }
    return spell(entry, call.getType(), written);
  }

  /**
   * Whether a call that is not listed goes as Calcite's dialect writes it. That is so if nothing
   * else can run it.
   */
  boolean goesAsWritten(RexCall call) {
    if (call.operands.stream().anyMatch(operand -> expressions.times().isExact(operand))) {
      return false;
    }
    String shape = call.isA(SqlKind.CAST) ? CAST : CallShapes.of(call);
    Product product = scope.dialect().product();
    boolean knownToDiffer =
        shape != null && product.has(Capability.CHECKED_LIST) && product.lists(shape);
    return CallShapes.onlyDatabaseRuns(call)
        || (scope.mustRunThere() && !knownToDiffer && CallShapes.isSql(call));
  }

  SqlNode asWritten(RexCall call) {
    if (call.isA(SqlKind.CAST) && call.operandCount() == 1) {
      return Syntax.format(
          "CAST(%s AS %s)", expressions.write(call.operands.get(0)), typeName(call.getType()));
    }
    List<SqlNode> operands = new ArrayList<>();
    for (RexNode operand : call.operands) {
      // A dialect looks into these.
      boolean keyword =
          operand instanceof RexLiteral literal
              && (literal.getValue() instanceof Enum
                  || SqlTypeUtil.isInterval(literal.getType())
                  || SqlTypeUtil.isIntType(literal.getType())
                  || OperandKinds.of(literal).contains("blank"));
      operands.add(
          keyword ? literal((RexLiteral) operand) : Syntax.operand(expressions.compared(operand)));
    }
    return Syntax.operand(call.getOperator().createCall(Syntax.POS, operands));
  }

  private static SqlNode literal(RexLiteral literal) {
    return literal.getValue() instanceof NlsString text
        ? SqlLiteral.createCharString(text.getValue(), Syntax.POS)
        : SqlImplementor.toSql(literal);
  }

  /** A cast of SQL that has these kinds, or null if it is not listed. */
  @Nullable SqlNode cast(
      Supplier<SqlNode> value, Set<String> from, RelDataType type, Set<String> to) {
    Entry entry = scope.find(CAST, List.of(from, to));
    return entry == null ? null : spell(entry, type, List.of(value, () -> typeName(type)));
  }

  private @Nullable SqlNode cast(RexNode operand, RelDataType type) {
    Set<String> from = OperandKinds.of(operand);
    Set<String> to = OperandKinds.ofTarget(type);
    RelDataType source = operand.getType();
    Supplier<SqlNode> value =
        () ->
            SqlTypeUtil.isDate(type)
                ? expressions.times().withAnyDigits(operand)
                : Syntax.operand(expressions.write(operand));
    RelDataTypeSystem typeSystem = rex.getTypeFactory().getTypeSystem();
    boolean widens = Casts.widens(source, type);
    if (!Volatility.isDeterministic(operand) && !SqlTypeUtil.isNumeric(type)) {
      return null;
    } else if (SqlTypeUtil.isExactNumeric(type)
        && !widens
        && typeSystem.roundingMode() != RoundingMode.DOWN) {
      return null;
    } else if (SqlTypeUtil.isDecimal(type)
        && widens
        && (Casts.hasAnyScale(type)
            || type.getPrecision() > typeSystem.getMaxPrecision(SqlTypeName.DECIMAL))) {
      // It was added to find a common type, which the database may not have.
      return value.get();
    } else if (operand instanceof RexDynamicParam
        && source.getSqlTypeName() == type.getSqlTypeName()
        && SqlTypeUtil.comparePrecision(type.getPrecision(), source.getPrecision()) >= 0) {
      return value.get();
    } else if ((to.contains("varchar") && (widens || !from.contains("text")))
        || (to.contains("char") && !SqlTypeUtil.isCharacter(source))) {
      RelDataType text = rex.getTypeFactory().createSqlType(SqlTypeName.VARCHAR);
      SqlNode whole = from.contains("text") ? value.get() : cast(value, from, text, Set.of("text"));
      return whole == null || widens ? whole : cast(() -> whole, Set.of("text"), type, to);
    }
    SqlNode direct = cast(value, from, type, to);
    return direct != null || !from.contains("char") || to.contains("text")
        ? direct
        : cast(charAsText(operand), type);
  }

  /** A date or a timestamp, plus or minus an interval. */
  private @Nullable SqlNode shift(RexCall call, boolean minus) {
    int side = SqlTypeUtil.isInterval(call.operands.get(0).getType()) ? 0 : 1;
    RexNode time = call.operands.get(1 - side);
    RexNode interval = call.operands.get(side);
    Entry entry = scope.find("_ + _", List.of(OperandKinds.of(time), OperandKinds.of(interval)));
    List<RexNode> factors =
        interval.isA(SqlKind.TIMES) || interval.isA(SqlKind.CHECKED_TIMES)
            ? ((RexCall) interval).operands
            : List.of(interval);
    RexNode unit =
        factors.stream()
            .filter(f -> SqlTypeUtil.isInterval(f.getType()))
            .findAny()
            .orElse(interval);
    RexNode count = factors.stream().filter(f -> !f.equals(unit)).findAny().orElse(null);
    if (entry == null
        || time.getType().getSqlTypeName() != call.getType().getSqlTypeName()
        || !(unit instanceof RexLiteral literal && !literal.isNull())
        || (count != null && !SqlTypeUtil.isIntType(count.getType()))) {
      return null;
    }
    long length = requireNonNull(literal.getValueAs(Long.class));
    long amount =
        (minus ? -length : length)
            / (entry.operands().get(1).contains("days") ? DateTimeUtils.MILLIS_PER_DAY : 1);
    Supplier<SqlNode> written =
        () ->
            count == null
                ? Syntax.format("(" + amount + ")")
                : Syntax.format(
                    "(%s * %s)",
                    expressions.write(rex.makeBigintLiteral(BigDecimal.valueOf(amount))),
                    operand(count, false));
    return spell(entry, call.getType(), List.of(() -> operand(time, false), written));
  }

  private RexNode charAsText(RexNode operand) {
    RelDataTypeFactory types = rex.getTypeFactory();
    return OperandKinds.of(operand).contains("char")
        ? rex.makeAbstractCast(
            types.createTypeWithNullability(
                types.createSqlType(SqlTypeName.VARCHAR), operand.getType().isNullable()),
            operand,
            false)
        : operand;
  }

  private SqlNode operand(RexNode operand, boolean compared) {
    return operand instanceof RexLiteral literal && literal.getValue() instanceof Enum<?> keyword
        ? Syntax.format(keyword.name())
        : Syntax.operand(
            compared && !operand.isA(SqlKind.CAST)
                ? expressions.compared(operand)
                : expressions.write(operand));
  }

  /** Roughly the nodes that an expression is written as, if each division repeats its operands. */
  private int repeatedSize(RexNode node) {
    if (!(node instanceof RexCall call) || node instanceof RexSubQuery) {
      return expressions.size(node);
    }
    int size = 1 + call.operands.stream().mapToInt(this::repeatedSize).sum();
    return Math.min(
        MAX_REPEATED_SIZE + 1, call.isA(SqlKind.DIVIDE) || call.isA(SqlKind.MOD) ? 3 * size : size);
  }

  private SqlNode typeName(RelDataType type) {
    String name = scope.dialect().typeName(type);
    if (name == null) {
      throw new Unwritable("a cast to " + type);
    }
    return Syntax.format(name);
  }

  private static SqlNode spell(Entry entry, RelDataType type, List<Supplier<SqlNode>> operands) {
    return Syntax.spell(RemoteDialect.withDigits(entry.spelling(), type), operands, null);
  }
}
