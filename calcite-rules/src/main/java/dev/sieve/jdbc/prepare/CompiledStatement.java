package dev.sieve.jdbc.prepare;

import dev.sieve.codegen.CompiledPlan;
import dev.sieve.jdbc.run.PlanOutline;
import java.util.List;
import org.apache.calcite.jdbc.CalcitePrepare.CalciteSignature;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.runtime.Bindable;
import org.jspecify.annotations.Nullable;

/**
 * A compiled plan with the description of its parameters and columns. It holds no connection and no
 * schema.
 */
public final class CompiledStatement {
  private final CalciteSignature<Object> description;
  private final Bindable<?> code;
  private final PlanOutline outline;

  <T> CompiledStatement(CalciteSignature<?> signature, Bindable<T> code, PlanOutline outline) {
    this.description = copy(signature, null, null);
    this.code = code;
    this.outline = outline;
  }

  PlanOutline outline() {
    return outline;
  }

  @SuppressWarnings("unchecked") // The cursor factory, not T, says what a row is.
  <T> Bindable<T> code() {
    return (Bindable<T>) code;
  }

  boolean changesData() {
    return description.statementType.canUpdate();
  }

  boolean isShareable() {
    return code instanceof CompiledPlan plan && plan.shareable();
  }

  /** The statement as one connection runs it. */
  <T> CalciteSignature<T> signature(@Nullable CalciteSchema root, Bindable<T> supervised) {
    return copy(description, root, supervised);
  }

  private static <T> CalciteSignature<T> copy(
      CalciteSignature<?> given, @Nullable CalciteSchema root, @Nullable Bindable<T> bindable) {
    return new CalciteSignature<>(
        given.sql,
        given.parameters,
        given.internalParameters,
        given.rowType,
        List.copyOf(given.columns),
        given.cursorFactory,
        root,
        given.getCollationList(),
        -1,
        bindable,
        given.statementType);
  }
}
