package dev.sieve.physical.rule;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.Spool;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import dev.sieve.physical.SieveCalc;
import dev.sieve.physical.SieveSpool;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rex.RexProgram;

/**
 * Gives a finished plan what its kept rows need. A statement that changes a table sees it as it
 * was, because the rows to write are all read first:
 *
 * <pre>
 * TableModify(t)              TableModify(t)
 *   Join(Scan(t), s)    =&gt;      SieveSpool
 *                                 Join(Scan(t), s)
 * </pre>
 *
 * <p>A plan that a host may bind itself gets one of Sieve's nodes as its root, whose execution the
 * spools beneath share.
 */
public final class Spooling {
  public static final Phase PHASE = new Phase("keep rows", Spooling::rewrite);

  private Spooling() {}

  private static RelNode rewrite(RelNode rel, SieveConfig config) {
    RelNode plan = readBeforeWriting(rel, config);
    boolean hostBinds =
        requireNonNull(PlanningContext.of(rel.getCluster()).goal()).callerSeesPlan();
    return hostBinds
            && plan instanceof EnumerableRel
            && !(plan instanceof SieveRel)
            && Plans.anyNode(rel, SieveSpool.class::isInstance)
        ? new SieveCalc(
            plan.getTraitSet(),
            plan,
            RexProgram.createIdentity(plan.getRowType()),
            config.settings())
        : plan;
  }

  private static RelNode readBeforeWriting(RelNode rel, SieveConfig config) {
    if (!(rel instanceof TableModify modify && rel instanceof EnumerableRel)
        || !Plans.anyNode(modify.getInput(), Spooling::readsTable)) {
      return rel;
    }
    RelNode rows = modify.getInput();
    RelNode spool =
        new SieveSpool(
            rows.getTraitSet(), rows, Spool.Name.next(rel.getCluster()), config.settings());
    return modify.copy(modify.getTraitSet(), List.of(spool));
  }

  /** Any table of a host may be another name for the rows that are changed. */
  private static boolean readsTable(RelNode node) {
    return node instanceof TableFunctionScan || node.getTable() != null;
  }
}
