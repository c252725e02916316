package dev.sieve.sql;

import com.google.common.io.CharStreams;
import dev.sieve.SieveConfig;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.tools.FrameworkConfig;
import org.apache.calcite.tools.Planner;
import org.apache.calcite.tools.ValidationException;
import org.apache.calcite.util.Pair;
import org.jspecify.annotations.Nullable;

/**
 * A {@code Frameworks} planner with Sieve's validator and converter. Calcite's own has no way to
 * replace either. Each {@code parse} begins a new statement.
 */
public final class SievePlanner implements Planner {
  private record Validated(SqlValidator validator, SqlNode query) {}

  private final FrameworkConfig config;
  private final SieveConfig sieve;
  private @Nullable FrontEnd frontEnd;
  private @Nullable Validated validated;

  public SievePlanner(FrameworkConfig config, SieveConfig sieve) {
    this.config = config;
    this.sieve = sieve;
  }

  @Override
  public SqlNode parse(String sql) throws SqlParseException {
    reset();
    return frontEnd().parser(sql).parseStmt();
  }

  @Override
  public SqlNode parse(Reader source) throws SqlParseException {
    try {
      return parse(CharStreams.toString(source));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public SqlNode validate(SqlNode query) throws ValidationException {
    SqlValidator validator = frontEnd().validator();
    try {
      validated = new Validated(validator, validator.validate(query));
    } catch (RuntimeException e) {
      throw new ValidationException(e);
    }
    return validated.query;
  }

  @Override
  public Pair<SqlNode, RelDataType> validateAndGetType(SqlNode query) throws ValidationException {
    SqlNode node = validate(query);
    return Pair.of(node, validated().validator.getValidatedNodeType(node));
  }

  @Override
  public RelDataType getParameterRowType() {
    return validated().validator.getParameterRowType(validated().query);
  }

  /** Like Calcite's, it converts the statement that was validated, whatever it is passed. */
  @Override
  public RelRoot rel(SqlNode query) {
    return frontEnd().convert(validated().validator, validated().query);
  }

  @Deprecated
  @Override
  @SuppressWarnings("InlineMeSuggester") // Callers see only the interface's method.
  public RelNode convert(SqlNode query) {
    return rel(query).rel;
  }

  @Override
  public RelNode transform(int program, RelTraitSet required, RelNode rel) {
    return config
        .getPrograms()
        .get(program)
        .run(rel.getCluster().getPlanner(), rel, required, List.of(), List.of());
  }

  @Override
  public RelDataTypeFactory getTypeFactory() {
    return frontEnd().cluster().getTypeFactory();
  }

  @Override
  public RelTraitSet getEmptyTraitSet() {
    return frontEnd().cluster().getPlanner().emptyTraitSet();
  }

  @Override
  public void reset() {
    frontEnd = null;
    validated = null;
  }

  @Override
  public void close() {
    reset();
  }

  private FrontEnd frontEnd() {
    if (frontEnd == null) {
      frontEnd = new FrontEnd(config, sieve);
    }
    return frontEnd;
  }

  private Validated validated() {
    if (validated == null) {
      throw new IllegalStateException("No statement has been validated: call validate() first");
    }
    return validated;
  }
}
