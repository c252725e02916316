package dev.sieve.optimizer.sharing;

import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/** A leaf that stands, in each of its places, for a part of the plan that repeats. */
final class RepeatedTable extends AbstractRelNode {
  private final RelNode body;

  RepeatedTable(RelNode body) {
    super(body.getCluster(), body.getCluster().traitSetOf(Convention.NONE));
    this.body = body;
  }

  /** The part itself, which may have other such leaves. */
  RelNode body() {
    return body;
  }

  @Override
  protected RelDataType deriveRowType() {
    return body.getRowType();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("table", getId());
  }
}
