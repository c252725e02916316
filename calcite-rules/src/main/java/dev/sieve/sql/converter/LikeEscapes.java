package dev.sieve.sql.converter;

import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.NlsString;
import org.jspecify.annotations.Nullable;

/**
 * Spells a literal LIKE pattern whose escape character is a wildcard with a backslash instead.
 *
 * <p>The fault: Calcite's simplifier merges and reorders such escapes as if they were wildcards.
 */
public final class LikeEscapes {
  private LikeEscapes() {}

  /** Mends a converted LIKE or NOT LIKE. */
  public static RexNode mend(RexBuilder rex, RexNode node) {
    if (node instanceof RexCall not && not.isA(SqlKind.NOT)) {
      return not.clone(not.getType(), List.of(mend(rex, not.operands.get(0))));
    }
    if (!(node instanceof RexCall like) || like.operandCount() != 3) {
      return node;
    }
    String pattern = text(like.operands.get(1));
    String escape = text(like.operands.get(2));
    if (pattern == null || escape == null || !(escape.equals("%") || escape.equals("_"))) {
      return node;
    }
    StringBuilder spelled = new StringBuilder();
    for (int i = 0; i < pattern.length(); i++) {
      char c = pattern.charAt(i);
      if (c == escape.charAt(0)) {
        spelled.append('\\');
        // What follows stays as it is, and so is refused unless it is a wildcard.
        if (++i < pattern.length()) {
          spelled.append(pattern.charAt(i));
        }
      } else {
        spelled.append(c == '\\' ? "\\\\" : c);
      }
    }
    return like.clone(
        like.getType(),
        List.of(like.operands.get(0), rex.makeLiteral(spelled.toString()), rex.makeLiteral("\\")));
  }

  private static @Nullable String text(RexNode node) {
    return node instanceof RexLiteral literal && literal.getValue() instanceof NlsString text
        ? text.getValue()
        : null;
  }
}
