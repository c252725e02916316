package dev.sieve.codegen;

import dev.sieve.codegen.link.BlockInterpreter;
import dev.sieve.codegen.link.GeneratedClasses;
import dev.sieve.codegen.mend.UnsharedState;
import dev.sieve.logical.Nodes;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.linq4j.tree.ClassDeclaration;
import org.apache.calcite.linq4j.tree.ConstantExpression;
import org.apache.calcite.linq4j.tree.MethodDeclaration;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.runtime.Typed;
import org.apache.calcite.sql.validate.SqlConformance;
import org.jspecify.annotations.Nullable;

/**
 * A physical plan that is ready to run. It is immutable, and finds its tables by name in the data
 * context of each execution. Only a plan that has code to run for each row gets a class.
 *
 * @param elementType the class of its rows
 * @param shareable false if it has nodes for Calcite's interpreter, which goes on planning them on
 *     one thread
 */
public record CompiledPlan(
    Function<DataContext, Enumerable<?>> rows, Type elementType, boolean shareable)
    implements Bindable<Object> {
  public static CompiledPlan of(
      EnumerableRel plan, EnumerableRel.Prefer prefer, SqlConformance conformance) {
    return of(plan, prefer, implementor(Nodes.rex(plan), conformance));
  }

  static CompiledPlan of(
      EnumerableRel plan, EnumerableRel.Prefer prefer, EnumerableRelImplementor implementor) {
    Consumers.of(implementor, plan);
    ClassDeclaration code = implementor.implementRoot(plan, prefer);
    Map<String, Object> stash = implementor.map;
    CompiledPlan interpreted = interpret(code, stash);
    if (interpreted != null) {
      return interpreted;
    }
    Bindable<?> compiled = GeneratedClasses.instance(code.accept(new UnsharedState()));
    Map<String, Object> variables = Map.copyOf(stash);
    return new CompiledPlan(
        root -> compiled.bind(new ExtendedContext(root, variables)),
        ((Typed) compiled).getElementType(),
        variables.values().stream().noneMatch(RelNode.class::isInstance));
  }

  /** The plan with arrays for rows, or null if it needs a class. */
  public static @Nullable CompiledPlan withoutClass(
      EnumerableRel plan, SqlConformance conformance) {
    EnumerableRelImplementor implementor = implementor(Nodes.rex(plan), conformance);
    return interpret(implementor.implementRoot(plan, EnumerableRel.Prefer.ARRAY), implementor.map);
  }

  static EnumerableRelImplementor implementor(RexBuilder rex, SqlConformance conformance) {
    return new EnumerableRelImplementor(
        rex, new LinkedHashMap<>(Map.of("_conformance", conformance)));
  }

  /** Calcite declares the record types first, and then these two methods. */
  private static @Nullable CompiledPlan interpret(
      ClassDeclaration code, Map<String, Object> stash) {
    if (code.memberDeclarations.get(0) instanceof MethodDeclaration bind
        && code.memberDeclarations.get(1) instanceof MethodDeclaration getElementType
        && Blocks.simple(getElementType.body) instanceof ConstantExpression constant
        && constant.value instanceof Class<?> elementType) {
      Function<DataContext, Enumerable<?>> rows = BlockInterpreter.of(bind.body, stash);
      boolean shareable = stash.values().stream().noneMatch(RelNode.class::isInstance);
      return rows == null ? null : new CompiledPlan(rows, elementType, shareable);
    }
    return null;
  }

  @Override
  @SuppressWarnings("unchecked") // Nothing is written to it.
  public Enumerable<Object> bind(DataContext root) {
    return (Enumerable<Object>) rows.apply(root);
  }
}
