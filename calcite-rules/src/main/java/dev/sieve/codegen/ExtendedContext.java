package dev.sieve.codegen;

import java.util.Map;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;

/** A statement's data context, with more variables. */
record ExtendedContext(DataContext root, Map<String, Object> variables) implements DataContext {
  @Override
  public @Nullable Object get(String name) {
    Object own = variables.get(name);
    return own != null ? own : root.get(name);
  }

  @Override
  public @Nullable SchemaPlus getRootSchema() {
    return root.getRootSchema();
  }

  @Override
  public JavaTypeFactory getTypeFactory() {
    return root.getTypeFactory();
  }

  @Override
  public QueryProvider getQueryProvider() {
    return root.getQueryProvider();
  }
}
