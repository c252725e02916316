package dev.sieve.files;

import dev.sieve.codegen.Codegen;
import dev.sieve.physical.scans.ColumnarScan;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.scan.Scan;
import java.util.List;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of a {@link DatasetTable} as batches. Its row type has only those columns, and
 * of them it reads only the ones that the nodes above it need.
 */
final class SieveDatasetScan extends TableScan implements ColumnarScan {
  private final List<Integer> columns;
  private final Settings settings;

  private SieveDatasetScan(
      TableScan like, RelTraitSet traits, List<Integer> columns, Settings settings) {
    super(like.getCluster(), traits, like.getHints(), like.getTable());
    this.columns = columns;
    this.settings = settings;
  }

  /** The scan of all columns that stands for one of Calcite's Enumerable scans. */
  static SieveDatasetScan replacing(TableScan scan, Settings settings) {
    return new SieveDatasetScan(scan, scan.getTraitSet(), scan.identity(), settings);
  }

  @Override
  public SieveDatasetScan keeping(ImmutableBitSet fields) {
    List<Integer> kept = fields.asList().stream().map(columns::get).toList();
    return new SieveDatasetScan(this, traitSet, kept, settings);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SieveDatasetScan(this, traits, columns, settings);
  }

  @Override
  public RelDataType deriveRowType() {
    List<RelDataTypeField> fields = table.getRowType().getFieldList();
    RelDataTypeFactory.Builder row = getCluster().getTypeFactory().builder();
    columns.forEach(column -> row.add(fields.get(column)));
    return row.build();
  }

  /** {@code SieveArrowScan} or {@code SieveParquetScan}. */
  @Override
  public String getRelTypeName() {
    return "Sieve" + source().formatName() + "Scan";
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("columns", getRowType().getFieldNames());
  }

  /** Half of what Calcite's scan costs, and less for each column that is left out. */
  @Override
  public @Nullable RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    RelOptCost stock = super.computeSelfCost(planner, mq);
    double share = (columns.size() + 1.0) / (table.getRowType().getFieldCount() + 1);
    return stock == null ? null : stock.multiplyBy(share / 2);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public boolean isColumnar() {
    return true;
  }

  @Override
  public boolean skipsFilteredRows() {
    return source().skipsRows();
  }

  @Override
  public Scan implementBatches(Codegen codegen, ImmutableBitSet needed) {
    return source().columns().scan(columns, needed).operator(getId());
  }

  private DatasetTable source() {
    return table.unwrapOrThrow(DatasetTable.class);
  }
}
