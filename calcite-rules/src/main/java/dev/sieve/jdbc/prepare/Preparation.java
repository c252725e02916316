package dev.sieve.jdbc.prepare;

import dev.sieve.SieveConfig;
import dev.sieve.jdbc.run.StoppableScan;
import dev.sieve.prepare.SieveProgram;
import dev.sieve.prepare.direct.StandardPlanning;
import dev.sieve.runtime.pipeline.StopSignal;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.tools.Program;
import org.apache.calcite.util.Holder;
import org.apache.calcite.util.TryThreadLocal;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a Sieve connection, while it is being prepared on this thread.
 *
 * <p>Calcite hands a host's prepare step nothing that names the connection or the statement. So
 * this is found through the thread, for no longer than the one call, and a statement that another
 * connection prepares in the midst of that call does not see it.
 */
public final class Preparation {
  private static final TryThreadLocal<@Nullable Preparation> CURRENT = TryThreadLocal.of(null);

  private final SieveConfig config;
  private final CalcitePrepare.Context context;
  private final StopSignal stop;
  private final Purpose purpose;
  private boolean hasSievesStatement;
  private boolean explaining;
  private @Nullable RelNode plan;
  private @Nullable Bindable<?> code;
  private boolean foldedConstants;

  /** What the statement was given as. */
  enum Purpose {
    SQL,
    EXPLAIN_ANALYZE,
    /** A plan, whose author may rely on any order that it promises. */
    PLAN
  }

  Preparation(
      SieveConfig config, CalcitePrepare.Context context, StopSignal stop, Purpose purpose) {
    this.config = config;
    this.context = context;
    this.stop = stop;
    this.purpose = purpose;
  }

  /** Null unless a Sieve connection is preparing a statement. */
  public static @Nullable Preparation current() {
    Preparation preparation = CURRENT.get();
    return preparation != null && preparation.isInnermost() ? preparation : null;
  }

  public SieveConfig config() {
    return config;
  }

  /** Notes that the statement is Sieve's, and so will call {@link #around} itself. */
  public void plansIn(RelOptCluster cluster) {
    hasSievesStatement = true;
    PlannerStop.watch(cluster, stop);
  }

  /** Puts Sieve's phases around a host's program. */
  public Program around(Program given) {
    // A host that set Sieve.program through a hook before it had a Sieve connection still may.
    Program host =
        config.enabled() && given instanceof SieveProgram sieves ? sieves.planning() : given;
    return (planner, rel, required, views, lattices) -> {
      if (required.getConvention() != EnumerableConvention.INSTANCE) {
        return host.run(planner, rel, required, views, lattices);
      }
      PlannerStop.watch(rel.getCluster(), stop);
      RelNode physical;
      try {
        physical =
            rel instanceof FinishedPlan finished
                ? finished.toCompile()
                : new SieveProgram(config, host, purpose == Purpose.PLAN)
                    .run(planner, rel, required, views, lattices);
      } finally {
        // A host may go on to plan other statements in its cluster.
        PlannerStop.watch(rel.getCluster(), StopSignal.interruptOnly());
      }
      stop.check();
      if (explaining) {
        return physical;
      }
      plan = config.enabled() ? StoppableScan.addTo(physical) : physical;
      return plan;
    };
  }

  /** Notes what Sieve's statement has compiled. */
  public void compiled(Bindable<?> bindable) {
    code = bindable;
  }

  /** The compiled code, unless a host's own statement made it. */
  @Nullable Bindable<?> code() {
    return code;
  }

  /** Whether Calcite's executor has computed an expression of the statement. */
  boolean foldedConstants() {
    return foldedConstants;
  }

  /** The plan that was compiled. DDL and EXPLAIN have none. */
  @Nullable RelNode plan() {
    return plan;
  }

  void cancel() {
    stop.cancelled().set(true);
  }

  /** Runs a prepare step, with this as the current preparation. */
  <T> T during(Supplier<T> step) {
    CalcitePrepare.Dummy.push(context);
    TryThreadLocal.Memo current = CURRENT.push(this);
    Hook.Closeable parsed =
        listen(Hook.PARSE_TREE, (Object[] textAndTree) -> parsed((SqlNode) textAndTree[1]));
    Hook.Closeable program = listen(Hook.PROGRAM, this::wrapForeignProgram);
    Hook.Closeable compiled =
        listen(
            Hook.PLAN_BEFORE_IMPLEMENTATION,
            (RelRoot root) -> plan = root.rel instanceof EnumerableRel ? root.rel : plan);
    Hook.Closeable folded = listen(Hook.EXPRESSION_REDUCER, values -> foldedConstants = true);
    try (current;
        folded;
        parsed;
        program;
        compiled) {
      return step.get();
    } finally {
      CalcitePrepare.Dummy.pop(context);
    }
  }

  private <T> Hook.Closeable listen(Hook hook, Consumer<T> handler) {
    Consumer<T> own =
        value -> {
          if (current() == this) {
            handler.accept(value);
          }
        };
    return hook.addThread(own);
  }

  private boolean isInnermost() {
    return CalcitePrepare.Dummy.peek() == context;
  }

  /** Calcite runs DDL as it prepares it, so this is the last moment to refuse. */
  private void parsed(SqlNode statement) {
    if (purpose == Purpose.EXPLAIN_ANALYZE && !statement.isA(SqlKind.QUERY)) {
      throw ExplainAnalyze.notAQuery();
    }
    explaining = statement.getKind() == SqlKind.EXPLAIN;
    stop.check();
  }

  /**
   * A host's own statement class gets Sieve's phases here, though not its validator or converter.
   */
  private void wrapForeignProgram(Holder<@Nullable Program> program) {
    if (!hasSievesStatement) {
      Program given = program.get();
      program.set(around(given == null ? StandardPlanning.INSTANCE : given));
    }
  }
}
