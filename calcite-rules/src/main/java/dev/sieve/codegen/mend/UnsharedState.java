package dev.sieve.codegen.mend;

import com.google.common.collect.Sets;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.FieldDeclaration;
import org.apache.calcite.linq4j.tree.MemberDeclaration;
import org.apache.calcite.linq4j.tree.NewExpression;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.linq4j.tree.Shuttle;
import org.jspecify.annotations.Nullable;

/**
 * Moves the objects of functions out of the static fields of Calcite's generated code, into the
 * enumerator or the lambda that uses them. A formatter has a buffer, and a cached plan runs on many
 * threads. See {@link KeptObjects} for the code that Sieve's nodes generate.
 */
public final class UnsharedState extends Shuttle {
  /** The fields that hold such an object, or a value that is computed with one. */
  private final Set<ParameterExpression> moved = Sets.newIdentityHashSet();

  /** A field that reads one of these variables is moved too. */
  public UnsharedState(ParameterExpression... variables) {
    Collections.addAll(moved, variables);
  }

  @Override
  public Shuttle preVisit(NewExpression made) {
    for (MemberDeclaration member :
        Objects.requireNonNullElse(made.memberDeclarations, List.<MemberDeclaration>of())) {
      if (member instanceof FieldDeclaration field
          && Modifier.isStatic(field.modifier)
          && field.initializer != null
          && hasState(field.initializer)) {
        moved.add(field.parameter);
      }
    }
    return this;
  }

  @Override
  public Expression visit(
      NewExpression made, List<Expression> arguments, @Nullable List<MemberDeclaration> members) {
    if (members == null || moved.isEmpty()) {
      return super.visit(made, arguments, members);
    }
    // They come first, since the other fields may use them.
    List<MemberDeclaration> first = new ArrayList<>();
    List<MemberDeclaration> rest = new ArrayList<>();
    for (MemberDeclaration member : members) {
      if (member instanceof FieldDeclaration field && moved.contains(field.parameter)) {
        first.add(Expressions.fieldDecl(Modifier.FINAL, field.parameter, field.initializer));
      } else {
        rest.add(member);
      }
    }
    first.addAll(rest);
    return super.visit(made, arguments, first);
  }

  private boolean hasState(Expression value) {
    boolean[] found = {false};
    value.accept(
        new Shuttle() {
          @Override
          public Shuttle preVisit(NewExpression made) {
            found[0] |=
                made.type instanceof Class<?> type && KeptObjects.constructorOfState(type) != null;
            return this;
          }

          @Override
          public Expression visit(ParameterExpression field) {
            found[0] |= moved.contains(field);
            return field;
          }
        });
    return found[0];
  }
}
