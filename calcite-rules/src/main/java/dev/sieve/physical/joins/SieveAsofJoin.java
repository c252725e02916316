package dev.sieve.physical.joins;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.physical.aggregates.SortKeys;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.range.AsofJoinOperator;
import dev.sieve.runtime.range.Search;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.scalar.KeyTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.convert.ConverterRule;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An ASOF join: a search in the sorted right rows of each key. It is not one of Calcite's joins, so
 * that no rule takes it for one whose right rows may be filtered. It is logical until converted.
 */
public final class SieveAsofJoin extends BiRel implements SieveRel {
  private static final RelOptRule TO_ENUMERABLE =
      ConverterRule.Config.INSTANCE
          .withConversion(
              SieveAsofJoin.class,
              Convention.NONE,
              EnumerableConvention.INSTANCE,
              "SieveAsofJoinRule")
          .withRuleFactory(ToEnumerable::new)
          .toRule();

  private final List<Integer> leftFields;
  private final List<Integer> rightFields;
  private final SqlKind match;
  private final boolean outer;
  private final Settings settings;

  /**
   * Creates a join. The fields of each side are its keys, and last its operand of the match
   * condition. Those at one place have one type.
   *
   * @param match how the left operand must compare with the right
   */
  public SieveAsofJoin(
      RelTraitSet traits,
      RelNode left,
      RelNode right,
      List<Integer> leftFields,
      List<Integer> rightFields,
      SqlKind match,
      boolean outer,
      Settings settings) {
    super(left.getCluster(), traits, left, right);
    this.leftFields = List.copyOf(leftFields);
    this.rightFields = List.copyOf(rightFields);
    this.match = match;
    this.outer = outer;
    this.settings = settings;
  }

  /** The fields that it compares of one input. */
  public List<Integer> fields(int input) {
    return input == 0 ? leftFields : rightFields;
  }

  /** The same join of other inputs, which have the compared fields at these places. */
  public SieveAsofJoin over(
      RelNode newLeft, RelNode newRight, List<Integer> ofLeft, List<Integer> ofRight) {
    return new SieveAsofJoin(traitSet, newLeft, newRight, ofLeft, ofRight, match, outer, settings);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SieveAsofJoin(
        traits, inputs.get(0), inputs.get(1), leftFields, rightFields, match, outer, settings);
  }

  @Override
  public void register(RelOptPlanner planner) {
    planner.addRule(TO_ENUMERABLE);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  protected RelDataType deriveRowType() {
    return SqlValidatorUtil.deriveJoinRowType(
        left.getRowType(),
        right.getRowType(),
        outer ? JoinRelType.LEFT : JoinRelType.INNER,
        getCluster().getTypeFactory(),
        null,
        List.of());
  }

  @Override
  public double estimateRowCount(RelMetadataQuery mq) {
    return mq.getRowCount(left);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    int last = leftFields.size() - 1;
    return super.explainTerms(writer)
        .item(
            "keys",
            IntStream.range(0, last).mapToObj(k -> text(k, "=")).collect(Collectors.joining(", ")))
        .item("match", text(last, match.sql))
        .item("joinType", outer ? "left" : "inner");
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    int leftWidth = left.getRowType().getFieldCount();
    ImmutableBitSet ofLeft = ImmutableBitSet.range(leftWidth);
    AsofJoinOperator.Input leftRows = input(0, needed.intersect(ofLeft), codegen);
    AsofJoinOperator.Input rightRows = input(1, needed.except(ofLeft).shift(-leftWidth), codegen);
    List<Search.Equality> keys = new ArrayList<>();
    for (int k = 0; k < leftFields.size() - 1; k++) {
      RelDataType type = left.getRowType().getFieldList().get(leftFields.get(k)).getType();
      KeyType key = requireNonNullElse(KeyTypes.ofGroup(type, isColumnar()), KeyType.Basic.OBJECT);
      keys.add(
          new Search.Equality(leftFields.get(k), rightFields.get(k), new KeyTable.Key(key, false)));
    }
    SortKey time = Iterables.getLast(leftRows.order());
    return new AsofJoinOperator(
        leftRows,
        rightRows,
        List.copyOf(keys),
        new Search.Inequality(
            new Search.Operand(time.column(), false),
            new Search.Operand(Iterables.getLast(rightFields), false),
            looksAhead(),
            match == SqlKind.LESS_THAN || match == SqlKind.GREATER_THAN,
            time.order(),
            time.scale()),
        outer,
        getId());
  }

  private AsofJoinOperator.Input input(int side, ImmutableBitSet needed, Codegen codegen) {
    RelDataType row = getInput(side).getRowType();
    ImmutableBitSet used = needed.union(ImmutableBitSet.of(fields(side)));
    List<SortKey> order = new ArrayList<>();
    for (int field : fields(side)) {
      boolean descending = order.size() == fields(side).size() - 1 && looksAhead();
      order.add(
          SortKeys.orNatural(
              new RelFieldCollation(
                  field,
                  descending
                      ? RelFieldCollation.Direction.DESCENDING
                      : RelFieldCollation.Direction.ASCENDING,
                  RelFieldCollation.NullDirection.LAST),
              row));
    }
    return new AsofJoinOperator.Input(
        codegen.input(getInput(side), used),
        row.getFieldCount(),
        new SpilledColumns(List.copyOf(used.asList()), List.copyOf(row.getFieldNames())),
        List.copyOf(order));
  }

  private boolean looksAhead() {
    return match == SqlKind.LESS_THAN || match == SqlKind.LESS_THAN_OR_EQUAL;
  }

  private String text(int place, String operator) {
    int right = left.getRowType().getFieldCount() + rightFields.get(place);
    return "$" + leftFields.get(place) + " " + operator + " $" + right;
  }

  private static final class ToEnumerable extends ConverterRule {
    ToEnumerable(Config config) {
      super(config);
    }

    @Override
    public RelNode convert(RelNode rel) {
      RelTraitSet traits = rel.getCluster().traitSetOf(EnumerableConvention.INSTANCE);
      return rel.copy(
          traits, rel.getInputs().stream().map(input -> convert(input, traits)).toList());
    }
  }
}
