package dev.sieve.scalar.corrected;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;
import org.jspecify.annotations.Nullable;

/**
 * The functions of text that Calcite gets wrong. They count an emoji as two characters, {@code _}
 * misses a line break, and OVERLAY fails past the end.
 */
record TextCorrections(RexBuilder rex) {
  /** For each operator, the method of {@link TextFunctions} that takes the same operands. */
  private static final ImmutableMap<SqlOperator, String> COUNTING =
      ImmutableMap.<SqlOperator, String>builder()
          .put(SqlStdOperatorTable.CHAR_LENGTH, "length")
          .put(SqlStdOperatorTable.CHARACTER_LENGTH, "length")
          .put(SqlStdOperatorTable.SUBSTRING, "substring")
          .put(SqlStdOperatorTable.POSITION, "position")
          .put(SqlStdOperatorTable.OVERLAY, "overlay")
          .put(SqlLibraryOperators.LEFT, "left")
          .put(SqlLibraryOperators.RIGHT, "right")
          .put(SqlLibraryOperators.LPAD, "lpad")
          .put(SqlLibraryOperators.RPAD, "rpad")
          .put(SqlLibraryOperators.TRANSLATE3, "translate")
          .buildOrThrow();

  /** Returns null if the call is right as it is. */
  @Nullable RexNode of(RexCall call) {
    List<RexNode> operands = call.operands;
    if (call.isA(SqlKind.TRIM)) {
      return trim(call);
    } else if (!SqlTypeUtil.isCharacter(operands.get(0).getType())
        || !RexUtil.types(operands).stream()
            .allMatch(type -> SqlTypeUtil.isCharacter(type) || SqlTypeUtil.isIntType(type))) {
      return null;
    } else if (call.getOperator() instanceof SqlLikeOperator like && !like.isNegated()) {
      return match(call, like);
    }
    String method = COUNTING.get(call.getOperator());
    // Some dialects have a SUBSTRING of a pattern.
    boolean counts =
        method != null
            && !(method.equals("substring") && SqlTypeUtil.isCharacter(operands.get(1).getType()));
    return counts
        ? StandIn.replace(rex, call, TextFunctions.class, requireNonNull(method), operands)
        : null;
  }

  private @Nullable RexNode match(RexCall call, SqlLikeOperator like) {
    if (like.kind == SqlKind.LIKE) {
      return StandIn.replace(
          rex, call, Wildcards.class, like.isCaseSensitive() ? "like" : "ilike", call.operands);
    }
    // A class of characters must still see the line breaks.
    String pattern = text(call.operands.get(1));
    if (like.kind != SqlKind.SIMILAR
        || pattern == null
        || !pattern.contains("_")
        || pattern.contains("[")) {
      return null;
    }
    List<RexNode> operands = new ArrayList<>(call.operands);
    for (int i = 0; i < 2; i++) {
      RexNode text = operands.get(i);
      operands.set(
          i, StandIn.call(rex, text.getType(), TextFunctions.class, "hideLineBreaks", text));
    }
    return call.clone(call.getType(), operands);
  }

  private @Nullable RexNode trim(RexCall call) {
    String sought = text(call.operands.get(1));
    if (sought == null
        || sought.length() != 2
        || TextFunctions.length(sought) != 1
        || !(call.operands.get(0) instanceof RexLiteral flag)) {
      return null;
    }
    return StandIn.replace(
        rex,
        call,
        TextFunctions.class,
        "trim",
        List.of(
            rex.makeLiteral(flag.getValue() != SqlTrimFunction.Flag.TRAILING),
            rex.makeLiteral(flag.getValue() != SqlTrimFunction.Flag.LEADING),
            call.operands.get(1),
            call.operands.get(2)));
  }

  private static @Nullable String text(RexNode node) {
    return node instanceof RexLiteral literal && literal.getValue() instanceof NlsString text
        ? text.getValue()
        : null;
  }
}
