package dev.sieve.remote.sql;

import com.google.common.base.Splitter;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Makes small pieces of SQL. */
final class Syntax {
  static final SqlParserPos POS = SqlParserPos.QUOTED_ZERO;

  private Syntax() {}

  static SqlNode number(int value) {
    return SqlLiteral.createExactNumeric(Integer.toString(value), POS);
  }

  static SqlNode name(String... parts) {
    return new SqlIdentifier(List.of(parts), POS);
  }

  static SqlNodeList names(List<String> names) {
    return new SqlNodeList(names.stream().map(Syntax::name).toList(), POS);
  }

  /** The text for a list of so many operands of {@link #format}. */
  static String places(int count) {
    return String.join(", ", Collections.nCopies(count, "%s"));
  }

  static SqlNode as(SqlNode node, String alias) {
    return SqlStdOperatorTable.AS.createCall(POS, node, name(alias));
  }

  /** Returns null if there is no condition. */
  static @Nullable SqlNode and(List<SqlNode> conditions) {
    return conditions.isEmpty()
        ? null
        : SqlUtil.createCall(SqlStdOperatorTable.AND, POS, conditions);
  }

  static SqlNode not(SqlNode condition) {
    return SqlStdOperatorTable.NOT.createCall(
        POS,
        condition instanceof SqlCall call && call.getOperator() instanceof Pattern
            ? condition
            : operand(condition));
  }

  /** A predicate that is never UNKNOWN, as a value. */
  static SqlNode truthOf(SqlNode predicate) {
    return format("CASE WHEN %s THEN TRUE ELSE FALSE END", predicate);
  }

  /** A node in parentheses unless it needs none anywhere. Databases differ in precedence. */
  static SqlNode operand(SqlNode node) {
    boolean atomic =
        !(node instanceof SqlCall call)
            || call.getOperator() instanceof SqlFunction
            || (call.getOperator() instanceof Pattern pattern && pattern.getName().startsWith("("));
    return atomic ? node : format("(%s)", node);
  }

  /**
   * Fixed text, with an operand for each {@code %s}. It must bind at least as tightly as a
   * comparison, and if it starts with a parenthesis, end with its partner.
   */
  static SqlNode format(String text, SqlNode... operands) {
    return new Pattern(text).createCall(POS, operands);
  }

  private static final class Pattern extends SqlSpecialOperator {
    Pattern(String text) {
      super(text, SqlKind.OTHER, MDX_PRECEDENCE);
    }

    @Override
    public void unparse(SqlWriter writer, SqlCall call, int leftPrec, int rightPrec) {
      List<String> texts = Splitter.on("%s").splitToList(getName());
      // A query in a frame of this type writes no parentheses of its own.
      SqlWriter.Frame frame = writer.startList(SqlWriter.FrameTypeEnum.SETOP, "", "");
      for (int i = 0; i < texts.size(); i++) {
        if (!texts.get(i).isEmpty()) {
          writer.print(texts.get(i));
          writer.setNeedWhitespace(false);
        }
        if (i < call.operandCount()) {
          call.operand(i).unparse(writer, 0, 0);
          writer.setNeedWhitespace(false);
        }
      }
      writer.endList(frame);
      writer.setNeedWhitespace(true);
    }
  }
}
