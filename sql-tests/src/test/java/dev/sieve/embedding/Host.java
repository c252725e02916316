package dev.sieve.embedding;

import com.google.common.base.Joiner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableInterpretable;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.tools.FrameworkConfig;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.RelConversionException;
import org.apache.calcite.tools.ValidationException;
import org.jspecify.annotations.Nullable;

/** A database that parses, plans, compiles and runs its queries itself, without JDBC. */
public final class Host {
  private final SchemaPlus schema = Frameworks.createRootSchema(false);

  private final Function<FrameworkConfig, Planner> planners;

  /** A host with Calcite's own validator and converter. */
  Host(Map<String, ? extends Table> tables) {
    this(tables, Frameworks::getPlanner);
  }

  public Host(Map<String, ? extends Table> tables, Function<FrameworkConfig, Planner> planners) {
    this.planners = planners;
    tables.forEach(schema::add);
  }

  public SchemaPlus schema() {
    return schema;
  }

  /** A plan's code, and the variables that it needs. */
  record Compiled(Bindable<Object> bindable, DataContext context) {}

  public RelNode plan(String sql, Program program)
      throws SqlParseException, ValidationException, RelConversionException {
    Planner planner =
        planners.apply(
            Frameworks.newConfigBuilder().defaultSchema(schema).programs(program).build());
    RelNode logical = planner.rel(planner.validate(planner.parse(sql))).project();
    return planner.transform(
        0, logical.getTraitSet().replace(EnumerableConvention.INSTANCE).simplify(), logical);
  }

  @SuppressWarnings("unchecked") // Calcite returns the raw type.
  Compiled compile(RelNode plan) {
    Map<String, Object> variables = new HashMap<>();
    Bindable<Object> bindable =
        EnumerableInterpretable.toBindable(
            variables, null, (EnumerableRel) plan, EnumerableRel.Prefer.ARRAY);
    return new Compiled(
        bindable,
        new Variables(schema, (JavaTypeFactory) plan.getCluster().getTypeFactory(), variables));
  }

  public List<String> run(RelNode plan) {
    return runInOrder(plan).stream().sorted().toList();
  }

  /** The same, in the order in which the rows come. */
  public List<String> runInOrder(RelNode plan) {
    Compiled compiled = compile(plan);
    return rowsInOrder(compiled.bindable().bind(compiled.context()));
  }

  /** The rows in the form of {@link Jdbc#rows}. */
  static List<String> rows(Enumerable<Object> rows) {
    return rowsInOrder(rows).stream().sorted().toList();
  }

  private static List<String> rowsInOrder(Enumerable<Object> rows) {
    return rows.toList().stream()
        .map(
            row ->
                row instanceof Object[] values
                    ? Joiner.on('|').useForNull("null").join(values)
                    : String.valueOf(row))
        .toList();
  }

  private record Variables(SchemaPlus root, JavaTypeFactory types, Map<String, Object> values)
      implements DataContext {
    @Override
    public SchemaPlus getRootSchema() {
      return root;
    }

    @Override
    public JavaTypeFactory getTypeFactory() {
      return types;
    }

    @Override
    public QueryProvider getQueryProvider() {
      return Linq4j.DEFAULT_PROVIDER;
    }

    @Override
    public @Nullable Object get(String name) {
      return values.get(name);
    }
  }
}
