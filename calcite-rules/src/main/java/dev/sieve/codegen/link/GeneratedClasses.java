package dev.sieve.codegen.link;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import org.apache.calcite.adapter.enumerable.EnumerableInterpretable;
import org.apache.calcite.config.CalciteSystemProperty;
import org.apache.calcite.linq4j.tree.ClassDeclaration;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.runtime.Typed;
import org.apache.calcite.util.Util;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/** Compiles the code that Calcite and Sieve generate for a statement, and equal code only once. */
public final class GeneratedClasses {
  /** About a thousand statements' worth of source. */
  private static final int MAX_CHARACTERS = 2_000_000;

  private static final Cache<String, Bindable<?>> COMPILED =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_CHARACTERS)
          .weigher((String source, Bindable<?> compiled) -> source.length())
          .softValues()
          .build();

  private GeneratedClasses() {}

  /** An instance of the class, which has no state. It is also {@link Typed}. */
  public static Bindable<?> instance(ClassDeclaration declaration) {
    String members = Expressions.toString(declaration.memberDeclarations, "\n", false);
    if (CalciteSystemProperty.DEBUG.value()) {
      Util.debugCode(System.out, members);
    }
    Hook.JAVA_PLAN.run(members);
    Bindable<?> instance = COMPILED.getIfPresent(members);
    if (instance == null) {
      instance = compile(declaration.name, members);
      // Calcite keeps the objects of functions in static fields, and statements must not share one.
      if (!members.replace("static class ", "").contains("static ")) {
        COMPILED.put(members, instance);
      }
    }
    return instance;
  }

  private static Bindable<?> compile(String name, String members) {
    SimpleCompiler compiler = new SimpleCompiler();
    compiler.setParentClassLoader(EnumerableInterpretable.class.getClassLoader());
    boolean debug = CalciteSystemProperty.DEBUG.value();
    compiler.setDebuggingInformation(debug, debug, debug);
    try {
      compiler.cook(
          "public final class %s implements %s, %s {\n%s\n}"
              .formatted(name, Bindable.class.getName(), Typed.class.getName(), members));
      return (Bindable<?>) compiler.getClassLoader().loadClass(name).getConstructor().newInstance();
    } catch (CompileException | ReflectiveOperationException | RuntimeException e) {
      throw new IllegalStateException("Error while compiling generated Java code:\n" + members, e);
    }
  }
}
