package dev.sieve.remote.sql;

import com.google.common.base.Splitter;
import dev.sieve.remote.product.Capability;
import dev.sieve.remote.text.RemoteDialect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelFieldCollation;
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

  private static final java.util.regex.Pattern PLACE =
      java.util.regex.Pattern.compile("\\$([1-9w])");

  private Syntax() {}

  static SqlNode number(long value) {
    return SqlLiteral.createExactNumeric(Long.toString(value), POS);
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
        condition instanceof SqlCall call
                && call.getOperator() instanceof Pattern pattern
                && pattern.getName().startsWith("EXISTS")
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
            || (call.getOperator() instanceof Pattern pattern && isEnclosed(pattern.getName()));
    return atomic ? node : format("(%s)", node);
  }

  /** Whether a text is one pair of parentheses, or a name and such a pair. */
  private static boolean isEnclosed(String text) {
    int open = text.indexOf('(');
    if (open < 0 || text.lastIndexOf(' ', open) >= 0) {
      return false;
    }
    int depth = 0;
    for (int i = open; i < text.length() - 1; i++) {
      depth += text.charAt(i) == '(' ? 1 : text.charAt(i) == ')' ? -1 : 0;
      if (depth == 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * The spelling of an {@link Entry}, as an operand.
   *
   * @param over the clause for an aggregate's window, or null if it has none
   */
  static SqlNode spell(String spelling, List<Supplier<SqlNode>> operands, @Nullable SqlNode over) {
    List<SqlNode> parts = new ArrayList<>();
    String text =
        PLACE
            .matcher(spelling)
            .replaceAll(
                place -> {
                  String name = place.group(1);
                  SqlNode part =
                      name.equals("w") ? over : operands.get(Integer.parseInt(name) - 1).get();
                  return part != null && parts.add(part) ? "%s" : "";
                });
    return operand(format(text, parts.toArray(SqlNode[]::new)));
  }

  /** A key of an ORDER BY clause, after another that places its NULLs if the database needs one. */
  static List<SqlNode> sortKeys(
      SqlNode key, RelFieldCollation order, boolean nullable, RemoteDialect dialect) {
    boolean descending = order.direction.isDescending();
    SqlNode sorted = descending ? SqlStdOperatorTable.DESC.createCall(POS, key) : key;
    if (!nullable || order.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED) {
      return List.of(sorted);
    }
    boolean first = order.nullDirection == RelFieldCollation.NullDirection.FIRST;
    if (!dialect.has(Capability.NULL_ORDER)) {
      SqlNode emulated = dialect.syntax().emulateNullDirection(key, first, descending);
      if (emulated != null) {
        return List.of(emulated, sorted);
      } else if (order.nullDirection == dialect.syntax().defaultNullDirection(order.direction)) {
        return List.of(sorted);
      }
    }
    return List.of(
        (first ? SqlStdOperatorTable.NULLS_FIRST : SqlStdOperatorTable.NULLS_LAST)
            .createCall(POS, sorted));
  }

  /**
   * Fixed text, with an operand for each {@code %s}. It must bind at least as tightly as a
   * comparison, or be given to {@link #operand}.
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
