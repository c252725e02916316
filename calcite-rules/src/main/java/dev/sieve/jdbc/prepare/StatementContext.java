package dev.sieve.jdbc.prepare;

import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.tools.RelRunner;
import org.jspecify.annotations.Nullable;

/** A connection's context, with another type factory and root schema for one statement. */
record StatementContext(CalcitePrepare.Context context, JavaTypeFactory types, CalciteSchema root)
    implements CalcitePrepare.Context {
  @Override
  public JavaTypeFactory getTypeFactory() {
    return types;
  }

  @Override
  public CalciteSchema getRootSchema() {
    return root;
  }

  @Override
  public CalciteSchema getMutableRootSchema() {
    return context.getMutableRootSchema();
  }

  @Override
  public List<String> getDefaultSchemaPath() {
    return context.getDefaultSchemaPath();
  }

  @Override
  public CalciteConnectionConfig config() {
    return context.config();
  }

  @Override
  public CalcitePrepare.SparkHandler spark() {
    return context.spark();
  }

  @Override
  public DataContext getDataContext() {
    return context.getDataContext();
  }

  @Override
  public @Nullable List<String> getObjectPath() {
    return context.getObjectPath();
  }

  @Override
  public RelRunner getRelRunner() {
    return context.getRelRunner();
  }
}
