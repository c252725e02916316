package dev.sieve.codegen;

import dev.sieve.runtime.pipeline.Execution;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;

/** A statement's data context, with the variable in which Sieve's operators find the execution. */
record ExecutionContext(DataContext root, Execution execution) implements DataContext {
  @Override
  public @Nullable Object get(String name) {
    return name.equals(Executions.VARIABLE) ? execution : root.get(name);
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
