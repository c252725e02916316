package dev.sieve.pushdown;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.sieve.SieveConfig;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PlanOwnership;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Spool;
import dev.sieve.physical.SieveSpool;
import dev.sieve.plan.Phase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mappings;

/**
 * Drops the columns that nothing uses, and merges projections. Unlike Calcite's field trimmer it
 * knows Sieve's nodes, and simplifies no expression.
 *
 * <pre>
 * Project(a.x)                     Project(a.x)
 *   Join(a.k = b.k)      becomes     Join(a.k = b.k)
 *     a                                Project(k, x) a
 *     b                                Project(k) b
 * </pre>
 */
public final class UnusedColumns {
  public static final Phase PHASE = new Phase("prune columns", UnusedColumns::rewrite);

  /** Stands for a constant column, in a row of which nothing is used. Calcite has no empty rows. */
  private static final int FILLER = -1;

  private final RexBuilder rex;
  private final SieveConfig config;

  /** What stands for a spool of which some columns are used. */
  private final BiFunction<Spool, ImmutableBitSet, Pruned> spools;

  /** A node, and for each of its fields the field that it was before. */
  private record Pruned(RelNode rel, List<Integer> fields) {
    static Pruned whole(RelNode rel) {
      return new Pruned(rel, ImmutableBitSet.range(Nodes.width(rel)).asList());
    }

    Mappings.TargetMapping mapping(RelNode original) {
      return Mappings.target(
          old -> fields.contains(old) ? Integer.valueOf(fields.indexOf(old)) : null,
          Nodes.width(original),
          fields.size());
    }

    List<RexNode> restate(List<RexNode> expressions) {
      return new RexShuttle() {
        @Override
        public RexNode visitInputRef(RexInputRef ref) {
          int field = fields.indexOf(ref.getIndex());
          return field == ref.getIndex() ? ref : new RexInputRef(field, ref.getType());
        }
      }.apply(expressions);
    }
  }

  private UnusedColumns(
      RexBuilder rex, SieveConfig config, BiFunction<Spool, ImmutableBitSet, Pruned> spools) {
    this.spools = spools;
    this.rex = rex;
    this.config = config;
  }

  private static RelNode rewrite(RelNode plan, SieveConfig config) {
    return PlanOwnership.isSieves(plan, config) ? prune(plan, config) : plan;
  }

  /** A spool keeps the columns that any of its uses needs, which a first pass finds. */
  private static RelNode prune(RelNode plan, SieveConfig config) {
    Map<SieveSpool.Name, Spool> innerFirst = new LinkedHashMap<>();
    findSpools(plan, innerFirst);
    Map<SieveSpool.Name, ImmutableBitSet> used = new HashMap<>();
    Function<Spool, ImmutableBitSet> usedOf =
        spool -> used.getOrDefault(spool.name(), ImmutableBitSet.of());
    if (!innerFirst.isEmpty()) {
      UnusedColumns trial =
          new UnusedColumns(
              Nodes.rex(plan),
              config,
              (spool, columns) -> {
                used.merge(spool.name(), columns, ImmutableBitSet::union);
                return Pruned.whole(spool);
              });
      trial.whole(plan);
      Lists.reverse(List.copyOf(innerFirst.values()))
          .forEach(spool -> trial.exactly(spool.getInput(), usedOf.apply(spool)));
    }
    Map<SieveSpool.Name, Pruned> pruned = new HashMap<>();
    UnusedColumns pruner =
        new UnusedColumns(
            Nodes.rex(plan), config, (spool, columns) -> requireNonNull(pruned.get(spool.name())));
    for (Spool spool : innerFirst.values()) {
      Pruned input = pruner.exactly(spool.getInput(), usedOf.apply(spool));
      pruned.put(
          spool.name(),
          new Pruned(spool.copy(spool.getTraitSet(), List.of(input.rel())), input.fields()));
    }
    return pruner.whole(plan);
  }

  private static void findSpools(RelNode rel, Map<SieveSpool.Name, Spool> found) {
    if (rel instanceof Spool spool && found.containsKey(spool.name())) {
      return;
    }
    rel.getInputs().forEach(input -> findSpools(input, found));
    if (rel instanceof Spool spool) {
      found.put(spool.name(), spool);
    }
  }

  /** Keeps all columns, and their names. */
  private RelNode whole(RelNode rel) {
    RelNode pruned = exactly(rel, ImmutableBitSet.range(Nodes.width(rel))).rel();
    return pruned.getRowType().equals(rel.getRowType())
        ? pruned
        : project(pruned, Nodes.fields(pruned), rel.getRowType(), List.of());
  }

  /** Keeps the used columns and no others. */
  private Pruned exactly(RelNode rel, ImmutableBitSet used) {
    Pruned pruned = atLeast(rel, used);
    List<Integer> fields = used.isEmpty() ? List.of(FILLER) : used.asList();
    if (pruned.fields().equals(fields)) {
      return pruned;
    }
    List<RexNode> columns = used.asList().stream().map(field -> Nodes.field(rel, field)).toList();
    return projectUsed(pruned, columns, rel, used, List.of());
  }

  /** Keeps the used columns, and others if that saves a projection. */
  private Pruned atLeast(RelNode rel, ImmutableBitSet used) {
    JoinParts join = JoinParts.of(rel);
    if (isTiedToItsInput(rel)) {
      return Pruned.whole(Nodes.mapInputs(rel, this::whole));
    } else if (rel instanceof Spool spool) {
      return spools.apply(spool, used);
    } else if (rel instanceof LogicalProject project) {
      List<RexNode> columns = used.asList().stream().map(project.getProjects()::get).toList();
      Pruned input = atLeast(project.getInput(), RelOptUtil.InputFinder.bits(columns, null));
      return projectUsed(input, columns, rel, used, project.getHints());
    } else if (rel instanceof LogicalFilter filter) {
      Pruned input = atLeast(filter.getInput(), used.union(Scalars.inputs(filter.getCondition())));
      return input.rel() == filter.getInput()
          ? Pruned.whole(filter)
          : new Pruned(
              Nodes.filter(input.rel(), input.restate(List.of(filter.getCondition()))),
              input.fields());
    } else if (rel instanceof LogicalSort sort) {
      Pruned input =
          exactly(sort.getInput(), used.union(ImmutableBitSet.of(sort.collation.getKeys())));
      RelCollation order = RexUtil.apply(input.mapping(sort), sort.collation);
      return new Pruned(
          LogicalSort.create(input.rel(), order, sort.offset, sort.fetch)
              .withHints(sort.getHints()),
          input.fields());
    } else if (rel instanceof LogicalAggregate aggregate) {
      return aggregate(aggregate, used);
    } else if (rel instanceof LogicalUnion union && union.all) {
      List<Pruned> inputs = union.getInputs().stream().map(input -> exactly(input, used)).toList();
      return new Pruned(
          LogicalUnion.create(inputs.stream().map(Pruned::rel).toList(), true),
          inputs.get(0).fields());
    }
    return join == null
        ? Pruned.whole(Nodes.mapInputs(rel, this::whole))
        : join(
            Objects.requireNonNullElse(DistinctJoins.asSemiJoin(join, used, config), join), used);
  }

  /** A sub-query or a lambda may refer to the input's fields in ways that are not renumbered. */
  private static boolean isTiedToItsInput(RelNode rel) {
    List<RexNode> expressions = Nodes.expressions(rel);
    return !rel.getVariablesSet().isEmpty()
        || !Scalars.subQueries(expressions).isEmpty()
        || expressions.stream().anyMatch(RexUtil.find(SqlKind.LAMBDA)::contains);
  }

  private Pruned join(JoinParts join, ImmutableBitSet used) {
    int width = Nodes.width(join.left());
    boolean pairs = join.type().projectsRight() && join.type() != JoinRelType.LEFT_MARK;
    ImmutableBitSet read =
        RelOptUtil.InputFinder.bits(join.conditions(), null)
            .union(pairs ? used : used.get(0, width));
    Pruned left = joinInput(join.left(), read.get(0, width));
    Pruned right = joinInput(join.right(), read.except(ImmutableBitSet.range(width)).shift(-width));
    List<Integer> both = new ArrayList<>(left.fields());
    right.fields().forEach(field -> both.add(field == FILLER ? FILLER : width + field));
    RelNode joined =
        join.with(
            left.rel(), right.rel(), new Pruned(join.node(), both).restate(join.conditions()));
    List<Integer> fields = new ArrayList<>(pairs ? both : left.fields());
    if (join.type() == JoinRelType.LEFT_MARK) {
      fields.add(width);
    }
    return new Pruned(joined, fields);
  }

  /** A join reads only the used columns of another join, so no projection goes between them. */
  private Pruned joinInput(RelNode input, ImmutableBitSet used) {
    return JoinParts.of(input) != null ? atLeast(input, used) : exactly(input, used);
  }

  private Pruned aggregate(LogicalAggregate aggregate, ImmutableBitSet used) {
    int keys = aggregate.getGroupCount();
    ImmutableBitSet kept = used.union(ImmutableBitSet.range(keys));
    if (kept.isEmpty() && Nodes.width(aggregate) > 0) {
      kept = ImmutableBitSet.of(0);
    }
    List<AggregateCall> calls =
        kept.asList().stream()
            .skip(keys)
            .map(field -> aggregate.getAggCallList().get(field - keys))
            .toList();
    ImmutableBitSet read =
        ImmutableBitSet.of(RelOptUtil.getAllFields2(aggregate.getGroupSet(), calls));
    Pruned input =
        read.isEmpty() && Nodes.width(aggregate.getInput()) == 1
            ? atLeast(aggregate.getInput(), read)
            : exactly(aggregate.getInput(), read);
    Mappings.TargetMapping mapping = input.mapping(aggregate.getInput());
    return new Pruned(
        LogicalAggregate.create(
            input.rel(),
            aggregate.getHints(),
            aggregate.getGroupSet().permute(mapping),
            aggregate.getGroupSets().stream().map(set -> set.permute(mapping)).toList(),
            calls.stream().map(call -> call.transform(mapping)).toList()),
        kept.asList());
  }

  /** Projects the columns that stand for the used fields of {@code original}. */
  private Pruned projectUsed(
      Pruned input,
      List<RexNode> columns,
      RelNode original,
      ImmutableBitSet used,
      List<RelHint> hints) {
    RelDataTypeFactory.Builder row = rex.getTypeFactory().builder();
    if (used.isEmpty()) {
      RexNode filler = Scalars.integer(rex, 0);
      return new Pruned(
          project(input.rel(), List.of(filler), row.add("DUMMY", filler.getType()).build(), hints),
          List.of(FILLER));
    }
    used.forEachInt(field -> row.add(original.getRowType().getFieldList().get(field)));
    return new Pruned(
        project(input.rel(), input.restate(columns), row.build(), hints), used.asList());
  }

  private RelNode project(
      RelNode input, List<RexNode> columns, RelDataType row, List<RelHint> hints) {
    if (input instanceof LogicalProject below && canMerge(columns, below)) {
      return project(
          below.getInput(), Scalars.substitute(rex, columns, below.getProjects()), row, hints);
    }
    return hints.isEmpty()
            && RexUtil.isIdentity(columns, input.getRowType())
            && row.equals(input.getRowType())
        ? input
        : LogicalProject.create(input, hints, columns, row, Set.of());
  }

  /** Merging must compute nothing twice, and must not nest one window in another. */
  private static boolean canMerge(List<RexNode> columns, Project below) {
    if (!Nodes.isMovable(below) || !below.getHints().isEmpty()) {
      return false;
    }
    Multiset<Integer> uses = HashMultiset.create();
    new RexVisitorImpl<Boolean>(true) {
      @Override
      public Boolean visitInputRef(RexInputRef ref) {
        return uses.add(ref.getIndex());
      }
    }.visitEach(columns);
    int allowed = RexOver.containsOver(columns, null) ? 0 : 1;
    return uses.entrySet().stream()
        .allMatch(
            use ->
                use.getCount() <= allowed
                    || below.getProjects().get(use.getElement()) instanceof RexInputRef);
  }
}
