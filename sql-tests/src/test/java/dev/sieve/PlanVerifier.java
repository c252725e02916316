package dev.sieve;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import dev.sieve.optimizer.finetime.FineTimePlanning;
import dev.sieve.prepare.PlanCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.TryThreadLocal;
import org.jspecify.annotations.Nullable;

/**
 * Verifies the plan of every statement of every test after each phase, and fails a test whose
 * statement runs only because Sieve recovers from a failure of Calcite's planner.
 */
public final class PlanVerifier implements PlanCheck {
  /** These put DECIMAL milliseconds in the place of times, and take them out again. */
  private static final Set<String> RETYPING =
      Set.of(FineTimePlanning.CARRY.name(), FineTimePlanning.RETURN.name());

  private static final TryThreadLocal<Boolean> MAY_FALL_BACK = TryThreadLocal.of(false);

  /** For a test of the fall-back itself. */
  public static TryThreadLocal.Memo allowFallBack() {
    return MAY_FALL_BACK.push(true);
  }

  @Override
  public void afterPhase(String phase, RelNode before, RelNode after) {
    String fault = after == before ? null : fault(phase, before, after);
    if (fault != null) {
      throw new AssertionError(
          "After the phase '%s', %s\nBefore:\n%sAfter:\n%s"
              .formatted(phase, fault, before.explain(), after.explain()));
    }
  }

  @Override
  public void beforeFallBack(Throwable failure) {
    if (!MAY_FALL_BACK.get()) {
      throw new AssertionError("Calcite's planner failed", failure);
    }
  }

  private static @Nullable String fault(String phase, RelNode before, RelNode after) {
    if (!RETYPING.contains(phase) && !hasSameTypes(before, after)) {
      return "the row type is " + after.getRowType().getFullTypeString();
    } else if (!Variables.freeIn(after).isEmpty() && Variables.freeIn(before).isEmpty()) {
      return "no node sets " + Variables.freeIn(after);
    } else if (isPhysical(after) && Plans.anyNode(after, PlanVerifier::isLogical)) {
      return "a physical plan has a logical node";
    } else if (Nodes.any(after, PlanVerifier::misreads)
        && !Nodes.any(before, PlanVerifier::misreads)) {
      return "a node reads a column that its input lacks, or has with another type";
    }
    return null;
  }

  /** Calcite's planner may find that a column is never NULL. */
  private static boolean hasSameTypes(RelNode before, RelNode after) {
    return Nodes.width(before) == Nodes.width(after)
        && Nodes.fields(before).stream()
            .allMatch(field -> reads((RexInputRef) field, Nodes.fields(after)));
  }

  private static boolean isPhysical(RelNode rel) {
    return rel.getConvention() == EnumerableConvention.INSTANCE;
  }

  private static boolean isLogical(RelNode rel) {
    return rel.getConvention() == Convention.NONE;
  }

  private static boolean misreads(RelNode rel) {
    if (rel instanceof TableFunctionScan) {
      return false;
    }
    List<RexNode> columns =
        rel.getInputs().stream().flatMap(input -> Nodes.fields(input).stream()).toList();
    if (rel instanceof Aggregate aggregate) {
      return RelOptUtil.getAllFields(aggregate).stream().anyMatch(i -> i >= columns.size());
    } else if (rel instanceof Sort sort) {
      return sort.collation.getKeys().stream().anyMatch(i -> i >= columns.size());
    }
    List<RexInputRef> references = new ArrayList<>();
    new RexVisitorImpl<Boolean>(true) {
      @Override
      public Boolean visitInputRef(RexInputRef ref) {
        return references.add(ref);
      }
    }.visitEach(Nodes.expressions(rel));
    return !references.stream().allMatch(ref -> reads(ref, columns));
  }

  /** Whether the column is there, has the reference's type, and is NULL only if that may be. */
  private static boolean reads(RexInputRef ref, List<RexNode> columns) {
    if (ref.getIndex() >= columns.size()) {
      return false;
    }
    RelDataType type = columns.get(ref.getIndex()).getType();
    return ref.getType().getSqlTypeName() == SqlTypeName.ANY
        || (SqlTypeUtil.equalSansNullability(type, ref.getType())
            && (ref.getType().isNullable() || !type.isNullable()));
  }
}
