package dev.sieve.sql.validator;

import static java.util.Objects.requireNonNull;

import java.nio.charset.Charset;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.NlsString;

/**
 * Lets a literal in Unicode, such as {@code U&'\65E5'}, meet any text, and counts its characters.
 *
 * <p>The fault: Calcite gives it a character set of its own, and then refuses it beside a column.
 * And it takes a character beyond U+FFFF for two, to which it pads other literals.
 */
public final class UnicodeLiterals {
  /** The literals that have lost their character set, each with the one that was written. */
  private final IdentityHashMap<SqlNode, SqlCharStringLiteral> written = new IdentityHashMap<>();

  /** Returns the literal in the default character set. */
  public SqlNode plain(SqlCharStringLiteral literal) {
    NlsString text = literal.getValueAs(NlsString.class);
    Charset charset = text.getCharset();
    boolean unicode = charset != null && charset.name().startsWith("UTF-");
    if (!unicode && (charset != null || characters(text) == text.getValue().length())) {
      return literal;
    }
    SqlNode plain =
        new Counted(
            new NlsString(text.getValue(), null, text.getCollation()), literal.getParserPosition());
    if (unicode) {
      written.put(plain, literal);
    }
    return plain;
  }

  /** Gives a literal its character set back, beside an operand that is declared with that. */
  public void restoreIn(SqlNode node, SqlValidatorScope scope) {
    if (written.isEmpty()
        || !(node instanceof SqlBasicCall call)
        || !(call.getOperator() instanceof SqlBinaryOperator || call.getKind() == SqlKind.LIKE)) {
      return;
    }
    for (int i = 0; i < 2; i++) {
      SqlCharStringLiteral literal = written.get(call.operand(i));
      if (literal != null
          && !(call.operand(1 - i) instanceof SqlNodeList)
          && Objects.equals(
              literal.getValueAs(NlsString.class).getCharset(),
              scope.getValidator().deriveType(scope, call.operand(1 - i)).getCharset())) {
        call.setOperand(i, literal);
      }
    }
  }

  private static int characters(NlsString text) {
    return text.getValue().codePointCount(0, text.getValue().length());
  }

  private static final class Counted extends SqlCharStringLiteral {
    Counted(NlsString text, SqlParserPos pos) {
      super(text, pos);
    }

    @Override
    public SqlCharStringLiteral clone(SqlParserPos pos) {
      return new Counted(getValueAs(NlsString.class), pos);
    }

    @Override
    public RelDataType createSqlType(RelDataTypeFactory types) {
      RelDataType stock = super.createSqlType(types);
      return types.createTypeWithCharsetAndCollation(
          types.createSqlType(SqlTypeName.CHAR, characters(getValueAs(NlsString.class))),
          requireNonNull(stock.getCharset()),
          requireNonNull(stock.getCollation()));
    }
  }
}
