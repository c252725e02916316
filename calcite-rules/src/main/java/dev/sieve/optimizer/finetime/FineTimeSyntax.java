package dev.sieve.optimizer.finetime;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.context.PlanningContext;
import dev.sieve.runtime.expr.list.FineTimes;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.scalar.TimeFunction;
import java.math.BigDecimal;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two things that a statement's text says and Calcite's plan does not: a literal's digits
 * beyond milliseconds, and that a cast was written and not implied. Each becomes a call that gives
 * what Calcite would have, until {@link FineTimePlanning} takes it out.
 */
public final class FineTimeSyntax {
  private static final int NANOS_PRECISION = 9;
  private static final Pattern FINE = Pattern.compile(":\\d\\d\\.\\d{3}\\d*[1-9]\\d*\\s*$");
  private static final Pattern FINE_INTERVAL = Pattern.compile("\\.\\d{3}(\\d*[1-9]\\d*)$");

  private FineTimeSyntax() {}

  /** What the converter has met in a statement. */
  private static final class Seen {
    boolean fineTable;
    boolean marks;

    static Seen in(RelOptCluster cluster) {
      return PlanningContext.of(cluster).converterState(Seen.class, Seen::new);
    }
  }

  /** Notes that the statement reads a {@link FineTimeTable} that has such columns. */
  public static void noteTable(RelOptCluster cluster) {
    Seen.in(cluster).fineTable = true;
  }

  /** Makes the fine literals of a VALUES expressions, since Calcite converts its literals apart. */
  public static void protectValues(SqlNode node) {
    if (node.getKind() != SqlKind.VALUES) {
      return;
    }
    for (SqlNode row : ((SqlCall) node).getOperandList()) {
      for (int i = 0; row instanceof SqlBasicCall fields && i < fields.operandCount(); i++) {
        if (fields.operand(i) instanceof SqlUnknownLiteral literal
            && Set.of("TIME", "TIMESTAMP").contains(literal.tag)
            && FINE.matcher(literal.getValue()).find()) {
          SqlParserPos pos = literal.getParserPosition();
          SqlTypeNameSpec type =
              new SqlBasicTypeNameSpec(SqlTypeName.valueOf(literal.tag), NANOS_PRECISION, pos);
          fields.setOperand(
              i, SqlStdOperatorTable.CAST.createCall(pos, literal, new SqlDataTypeSpec(type, pos)));
        }
      }
    }
  }

  /**
   * Converts a fine literal, or a cast to a time. Returns null for any other node.
   *
   * @param stock converts the node as Calcite does
   */
  public static @Nullable RexNode convert(
      SqlNode node, SqlRexContext context, RelOptCluster cluster, Supplier<RexNode> stock) {
    if (node instanceof SqlLiteral literal) {
      BigDecimal exact = exactValue(literal, context);
      return exact == null ? null : mark(cluster, TimeFunction.LITERAL, stock.get(), exact);
    }
    if (node.getKind() != SqlKind.CAST
        || !(((SqlCall) node).operand(1) instanceof SqlDataTypeSpec
            || ((SqlCall) node).operand(1) instanceof SqlIntervalQualifier)) {
      return null;
    }
    SqlCall cast = (SqlCall) node;
    String text =
        cast.operand(0) instanceof SqlCharStringLiteral s ? s.getValueAs(String.class) : "";
    boolean fineText = FINE.matcher(text).find();
    Seen seen = Seen.in(cluster);
    if (!fineText
        && !seen.fineTable
        && !seen.marks
        && !(cast.operand(0) instanceof SqlLiteral literal
            && exactValue(literal, context) != null)) {
      return null;
    }
    PlanningContext.of(cluster).markCasts();
    RexNode time = stock.get();
    if (!ExactTimes.isTime(time.getType())) {
      return time;
    }
    BigDecimal exact = fineText && cast.operandCount() == 2 ? parse(text, time.getType()) : null;
    time = exact == null ? time : mark(cluster, TimeFunction.LITERAL, time, exact);
    // The validator gives the types of its own casts no position.
    return cast.operand(1).getParserPosition().equals(SqlParserPos.ZERO)
        ? time
        : mark(
            cluster,
            TimeFunction.EXPLICIT_CAST,
            time,
            BigDecimal.valueOf(precision(cast.operand(1))));
  }

  /** The milliseconds of the text of a TIME or a TIMESTAMP, or null if it is no such text. */
  static @Nullable BigDecimal parse(String text, RelDataType type) {
    SqlTypeName name = type.getSqlTypeName();
    try {
      return name == SqlTypeName.TIME || name == SqlTypeName.TIMESTAMP
          ? DecimalVector.toDecimal(FineTimes.parse(text, name == SqlTypeName.TIME))
          : null;
    } catch (IllegalArgumentException e) {
      // The cast reports that, if a row reaches it.
      return null;
    }
  }

  private static int precision(SqlNode type) {
    if (type instanceof SqlIntervalQualifier interval) {
      return interval.useDefaultFractionalSecondPrecision()
          ? NANOS_PRECISION
          : interval.getFractionalSecondPrecisionPreservingDefault();
    }
    return ((SqlDataTypeSpec) type).getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic
        ? basic.getPrecision()
        : 0;
  }

  /** The milliseconds of a literal that has more digits than those, or else null. */
  private static @Nullable BigDecimal exactValue(SqlLiteral literal, SqlRexContext context) {
    if (literal instanceof SqlIntervalLiteral) {
      SqlIntervalLiteral.IntervalValue value =
          literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
      Matcher finer = FINE_INTERVAL.matcher(value.getIntervalLiteral());
      if (!finer.find() || value.getIntervalQualifier().isYearMonth()) {
        return null;
      }
      BigDecimal whole = BigDecimal.valueOf(literal.getValueAs(Long.class)).abs();
      boolean negative = (value.getSign() < 0) != value.getIntervalLiteral().trim().startsWith("-");
      BigDecimal magnitude = whole.add(new BigDecimal("." + finer.group(1)));
      return negative ? magnitude.negate() : magnitude;
    }
    Object value = context.getValidator().resolveLiteral(literal).getValue();
    return (value instanceof TimestampString || value instanceof TimeString)
            && FINE.matcher(value.toString()).find()
        ? ExactTimes.millis((Comparable<?>) value)
        : null;
  }

  private static RexNode mark(
      RelOptCluster cluster, TimeFunction kind, RexNode time, BigDecimal value) {
    Seen.in(cluster).marks = true;
    RexBuilder rex = cluster.getRexBuilder();
    return kind.call(rex, time.getType(), time, new ExactTimes(rex, 0).literal(value));
  }

  static boolean isMark(RexNode node) {
    return TimeFunction.LITERAL.isCalledBy(node) || TimeFunction.EXPLICIT_CAST.isCalledBy(node);
  }

  /** The exact value of a literal's mark, or the precision of a cast's. */
  static BigDecimal valueOf(RexCall mark) {
    return requireNonNull(((RexLiteral) mark.getOperands().get(1)).getValueAs(BigDecimal.class));
  }
}
