package dev.sieve.codegen;

import dev.sieve.logical.stats.Estimator;
import dev.sieve.runtime.expr.RowExpression;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.DynamicFilterOperator;
import dev.sieve.runtime.scan.Scan;
import dev.sieve.runtime.scan.ScanFilter;
import dev.sieve.runtime.scan.ScanOperator;
import dev.sieve.runtime.scan.rows.RowFormat;
import dev.sieve.runtime.scan.rows.RowInput;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysType;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Generates the code of one fragment: a connected group of Sieve's nodes, with rows in and rows
 * out.
 */
public final class Codegen {
  private final EnumerableRelImplementor implementor;
  private final SieveRel top;
  private final Consumers consumers;
  private final Estimator estimator = new Estimator();
  private final RowInputs rowInputs = new RowInputs();
  private final List<Expression> generated =
      new ArrayList<>(List.of(DataContext.ROOT, DataContext.ROOT));
  private final IdentityHashMap<Object, Operator> shared = new IdentityHashMap<>();

  /** The join filters on the output of the node that is being implemented. */
  private List<FilterRoute> routes = List.of();

  /** The node that is being implemented. */
  private RelNode current;

  public Codegen(EnumerableRelImplementor implementor, SieveRel top) {
    this.implementor = implementor;
    this.top = top;
    this.current = top;
    this.consumers = Consumers.of(implementor, top);
  }

  public JavaTypeFactory typeFactory() {
    return implementor.getTypeFactory();
  }

  public EnumerableRelImplementor implementor() {
    return implementor;
  }

  /** The node that is being implemented. */
  public RelNode current() {
    return current;
  }

  /** It remembers the nodes that it has estimated for this fragment. */
  public Estimator estimator() {
    return estimator;
  }

  /** Where a run finds the statement's data context. */
  public Context.Slot<DataContext> root() {
    return Fragment.ROOT;
  }

  /** The join filters that the scan which is being implemented will be handed, in their order. */
  public List<ScanFilter> filters() {
    return routes.stream().map(FilterRoute::filter).toList();
  }

  /** The batches of a node, which may be one of Calcite's. */
  public Operator input(RelNode input, ImmutableBitSet needed) {
    return input(input, needed, List.of());
  }

  /**
   * The same, for a node that publishes filters on its input's columns. By the time that this
   * returns, their channels know whether they are routed.
   */
  public Operator input(RelNode input, ImmutableBitSet needed, List<ScanFilter> filters) {
    List<FilterRoute> all = new ArrayList<>();
    filters.forEach(filter -> all.add(new FilterRoute(filter, false)));
    int ordinal = current.getInputs().indexOf(input);
    // A join may have one node as both inputs, and then there is no telling which this is.
    if (ordinal >= 0
        && (ordinal == current.getInputs().lastIndexOf(input) || current instanceof SetOp)) {
      all.addAll(move(routes, current, ordinal));
    }
    return routed(input, needed, all);
  }

  /** The operator for a key, which is made once in a fragment. */
  public Operator once(Object key, Supplier<Operator> maker) {
    Operator operator = shared.get(key);
    if (operator == null) {
      operator = maker.get();
      shared.put(key, operator);
    }
    return operator;
  }

  /** Ends the fragment, whose rows are the first columns of an operator. */
  public EnumerableRel.Result rows(Operator operator, EnumerableRel.Prefer pref) {
    RelDataType rowType = top.getRowType();
    PhysType physType = PhysTypeImpl.of(typeFactory(), rowType, pref.preferArray());
    // Calcite holds JDBC's dates, and the objects of a Java table, in another form than a table
    // does.
    boolean asHeld =
        rowType.getFieldList().stream()
            .allMatch(
                field ->
                    !(typeFactory().getJavaClass(field.getType()) instanceof Class<?> type
                        && java.util.Date.class.isAssignableFrom(type)));
    if (asHeld && physType.getFormat() == JavaRowFormat.SCALAR) {
      return result(operator, RowFormat.SCALAR, physType);
    } else if (asHeld && physType.getFormat() == JavaRowFormat.ARRAY) {
      return result(operator, RowFormat.array(rowType.getFieldCount()), physType);
    }
    return rows(
        operator, rowType, top.getCluster().getRexBuilder().identityProjects(rowType), pref);
  }

  /** Ends the fragment, whose rows are these expressions over the batches of an operator. */
  public EnumerableRel.Result rows(
      Operator operator,
      RelDataType inputType,
      List<? extends RexNode> projects,
      EnumerableRel.Prefer pref) {
    PhysType physType = PhysTypeImpl.of(typeFactory(), top.getRowType(), pref.preferArray());
    RowExpression row = RowCompiler.compile(this, inputType, projects, physType);
    return result(operator, RowFormat.of(row), physType);
  }

  /** Has the generated code make an object for each run. */
  public <T> Context.Slot<T> slot(Expression object, Class<T> type) {
    generated.add(object);
    return new Context.Slot<>(generated.size() - 1, type);
  }

  /** The filters that may move into one input of a node. */
  static List<FilterRoute> move(List<FilterRoute> routes, RelNode rel, int input) {
    List<FilterRoute> moved = new ArrayList<>();
    for (FilterRoute route : routes) {
      List<Integer> columns = FilterRouting.into(rel, input, route.columns());
      if (columns != null) {
        moved.add(route.on(columns, FilterRouting.isWork(rel)));
      }
    }
    return moved;
  }

  /** The batches of a node, with these filters as far beneath it as they can go. */
  Operator routed(RelNode rel, ImmutableBitSet needed, List<FilterRoute> filters) {
    RelNode parent = current;
    List<FilterRoute> parentRoutes = routes;
    current = rel;
    routes = filters;
    Operator operator;
    if (rel instanceof ScanRel scan) {
      operator =
          new ScanOperator(
              scan.implementBatches(this, needed), end(filters, scan.skipsFilteredRows()));
    } else if (rel instanceof SieveRel sieve) {
      operator = filterOutput(sieve.implementBatches(this, needed), rel, filters);
    } else {
      RelNode filtered = RoutedInput.addBelow(rel, filters, top.settings());
      Scan rows = readRows((EnumerableRel) filtered, needed);
      operator =
          filtered == rel
              ? new ScanOperator(rows, end(filters, false))
              : filterOutput(rows, rel, filters);
    }
    current = parent;
    routes = parentRoutes;
    return operator.observedAs(rel.getId(), parent.getId());
  }

  private static List<ScanFilter> end(List<FilterRoute> filters, boolean sourceSkipsRows) {
    return filters.stream().map(route -> route.end(sourceSkipsRows)).toList();
  }

  /**
   * Applies the filters that need a second test above a node, and those that cannot move beneath
   * it.
   */
  private static Operator filterOutput(Operator output, RelNode rel, List<FilterRoute> filters) {
    Operator operator = output;
    for (FilterRoute route : filters) {
      boolean moves =
          IntStream.range(0, rel.getInputs().size())
              .anyMatch(input -> FilterRouting.into(rel, input, route.columns()) != null);
      if (moves ? FilterRouting.needsSecondTest(rel) : route.beneathWork()) {
        operator = new DynamicFilterOperator(operator, route.end(false), !moves);
      }
    }
    return operator;
  }

  private Scan readRows(EnumerableRel input, ImmutableBitSet needed) {
    EnumerableRel.Result result = input.implement(implementor, EnumerableRel.Prefer.ARRAY);
    RowInput.Pace pace =
        Consumers.hasRowsAtHand(input) ? RowInput.Pace.AT_HAND : RowInput.Pace.UNKNOWN;
    return new RowInput(
        rowInputs.add(result.block, implementor.map),
        RowLayouts.of(result.physType, needed, this),
        EarlyStop.isStream(input) ? RowInput.Pace.STREAM : pace);
  }

  private EnumerableRel.Result result(Operator operator, RowFormat row, PhysType physType) {
    generated.set(Fragment.INPUTS.index(), rowInputs.instance());
    Fragment fragment =
        new Fragment(
            operator,
            row,
            top.settings(),
            EarlyStop.appliesTo(implementor, top),
            !consumers.isDrained(top));
    Expression rows =
        Expressions.call(
            fragment.stash(implementor),
            "bind",
            DataContext.ROOT,
            Expressions.newArrayInit(Object.class, generated));
    return implementor.result(physType, Blocks.toFunctionBlock(rows));
  }
}
