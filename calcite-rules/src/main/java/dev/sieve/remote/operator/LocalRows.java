package dev.sieve.remote.operator;

import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** Stands, in a remote change, for rows that Sieve computes first and writes into the statement. */
public final class LocalRows extends AbstractRelNode {
  private final int input;

  /** Stands for {@code rows}, which is the input of the change with this index. */
  public LocalRows(RelNode rows, int input) {
    super(rows.getCluster(), rows.getCluster().traitSetOf(Convention.NONE));
    this.input = input;
    this.rowType = rows.getRowType();
  }

  public int input() {
    return input;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("input", input);
  }
}
