package dev.sieve.physical.joins;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.codegen.expr.ExpressionCompiler;
import dev.sieve.logical.Nodes;
import dev.sieve.physical.aggregates.SortKeys;
import dev.sieve.runtime.expr.ProjectOperator;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.range.Search;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.scalar.CastEffect;
import dev.sieve.scalar.Distances;
import dev.sieve.scalar.HiddenComparison;
import dev.sieve.scalar.KeyTypes;
import dev.sieve.scalar.Volatility;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds in a join's residual what an index can {@linkplain Search search} for: inequalities between
 * the two inputs, those that {@link Distances} imply, and one OR of which each branch has an
 * equality or an inequality.
 *
 * <pre>
 * l.t &gt;= r.lo AND (l.t &lt; r.hi OR r.hi IS NULL)    one branch of two inequalities
 * l.email = r.email OR l.phone = r.phone          two branches of one equality
 * </pre>
 */
final class SearchFinder {
  /** Each branch has an index of its own. */
  private static final int MAX_BRANCHES = 32;

  private final Join join;
  private final int leftWidth;
  private final List<List<Test>> branches;

  /**
   * A comparison, with the operand over the left input first.
   *
   * @param open the operands of which a NULL makes it pass
   * @param text how EXPLAIN shows it, if not as it is
   */
  private record Test(
      RexNode left, SqlKind kind, RexNode right, List<RexNode> open, @Nullable String text) {
    boolean isEquality() {
      return !kind.belongsTo(SqlKind.ORDER_COMPARISON);
    }

    boolean leftIsLess() {
      return kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL;
    }

    @Override
    public String toString() {
      return text != null ? text : left + " " + kind.sql.replace('_', ' ') + " " + right;
    }
  }

  SearchFinder(Join join, List<RexNode> residual) {
    this.join = join;
    this.leftWidth = join.getLeft().getRowType().getFieldCount();
    List<RexNode> required = new ArrayList<>();
    for (RexNode conjunct : residual) {
      // A mark join must also find the pairs for which the condition is UNKNOWN.
      if (join.getJoinType() != JoinRelType.LEFT_MARK || !conjunct.getType().isNullable()) {
        required.addAll(conjuncts(conjunct));
      }
    }
    this.branches = branches(required);
  }

  boolean isEmpty() {
    return branches.isEmpty();
  }

  boolean hasSeveralBranches() {
    return branches.size() > 1;
  }

  /** The search, over the batches of these operators. Null if there is nothing to search for. */
  @Nullable Search compile(Operator leftRows, Operator rightRows, Codegen codegen) {
    if (isEmpty()) {
      return null;
    }
    Operands left = new Operands(join.getLeft(), 0);
    Operands right = new Operands(join.getRight(), leftWidth);
    List<Search.Branch> compiled = new ArrayList<>();
    for (List<Test> tests : branches) {
      List<Search.Equality> equalities = new ArrayList<>();
      List<Search.Inequality> inequalities = new ArrayList<>();
      for (Test test : tests) {
        int a = left.column(test.left);
        int b = right.column(test.right);
        KeyType type = keyType(test);
        ValueOrder order = order(test.left, test.right);
        if (test.isEquality() && type != null) {
          boolean nullSafe = test.kind == SqlKind.IS_NOT_DISTINCT_FROM;
          equalities.add(new Search.Equality(a, b, new KeyTable.Key(type, nullSafe)));
        } else if (order != null) {
          inequalities.add(
              new Search.Inequality(
                  new Search.Operand(a, isOpen(test, test.left)),
                  new Search.Operand(b, isOpen(test, test.right)),
                  test.leftIsLess(),
                  test.kind == SqlKind.LESS_THAN || test.kind == SqlKind.GREATER_THAN,
                  order,
                  Math.max(
                      SortKeys.scale(test.left.getType()), SortKeys.scale(test.right.getType()))));
        }
      }
      compiled.add(new Search.Branch(List.copyOf(equalities), List.copyOf(inequalities)));
    }
    return new Search(
        left.compile(leftRows, codegen), right.compile(rightRows, codegen), List.copyOf(compiled));
  }

  @Override
  public String toString() {
    return branches.stream()
        .map(tests -> tests.stream().map(Test::toString).collect(Collectors.joining(" AND ")))
        .collect(Collectors.joining(" OR "));
  }

  /** The order in which {@code <} compares two values, or null if the sort has none like it. */
  static @Nullable ValueOrder order(RexNode left, RexNode right) {
    var order = KeyTypes.order(left.getType(), right.getType());
    if (order == null) {
      return KeyTypes.of(left.getType(), right.getType(), false) instanceof KeyType.Collated text
          ? new ValueOrder(ValueOrder.Kind.TEXT, text.collator())
          : null;
    }
    return new ValueOrder(
        switch (order) {
          case INTEGER -> ValueOrder.Kind.INTEGER;
          case DECIMAL, UNSIGNED -> ValueOrder.Kind.DECIMAL;
          case FLOAT -> ValueOrder.Kind.FLOAT;
          case TEXT -> ValueOrder.Kind.TEXT;
          case BINARY -> ValueOrder.Kind.BINARY;
        },
        null);
  }

  private List<List<Test>> branches(List<RexNode> conjuncts) {
    List<Test> shared = tests(conjuncts).stream().filter(test -> !test.isEquality()).toList();
    for (RexNode conjunct : conjuncts) {
      List<RexNode> options = RelOptUtil.disjunctions(conjunct);
      if (options.size() < 2 || options.size() > MAX_BRANCHES) {
        continue;
      }
      List<List<Test>> own = options.stream().map(option -> tests(conjuncts(option))).toList();
      boolean hashed = own.stream().allMatch(tests -> tests.stream().anyMatch(Test::isEquality));
      if (own.stream().noneMatch(List::isEmpty) && (hashed || shared.size() < 2)) {
        return own.stream()
            .map(tests -> narrowest(Stream.concat(tests.stream(), shared.stream()).toList()))
            .toList();
      }
    }
    return shared.isEmpty() ? List.of() : List.of(narrowest(shared));
  }

  /** The equalities, and the two inequalities that are most likely to enclose a value. */
  private static List<Test> narrowest(List<Test> tests) {
    List<Test> bounds = tests.stream().filter(test -> !test.isEquality()).toList();
    List<Test> best = bounds.subList(0, Math.min(2, bounds.size()));
    int bestScore = 0;
    for (int i = 0; i < bounds.size(); i++) {
      for (Test other : bounds.subList(i + 1, bounds.size())) {
        Test one = bounds.get(i);
        int score =
            one.leftIsLess() == other.leftIsLess()
                ? 0
                : sameFields(one.left, other.left) || sameFields(one.right, other.right) ? 2 : 1;
        if (score > bestScore) {
          bestScore = score;
          best = List.of(one, other);
        }
      }
    }
    return Stream.concat(tests.stream().filter(Test::isEquality), best.stream()).toList();
  }

  private static boolean sameFields(RexNode a, RexNode b) {
    return RelOptUtil.InputFinder.bits(a).equals(RelOptUtil.InputFinder.bits(b));
  }

  /** What must be TRUE for a condition to be. */
  private static List<RexNode> conjuncts(RexNode condition) {
    if (condition instanceof RexCall call && (call.isA(SqlKind.IS_TRUE) || call.isA(SqlKind.AND))) {
      return call.operands.stream().flatMap(operand -> conjuncts(operand).stream()).toList();
    }
    return List.of(condition);
  }

  private List<Test> tests(List<RexNode> conjuncts) {
    List<Test> tests = new ArrayList<>();
    for (RexNode conjunct : conjuncts) {
      List<RexNode> open = new ArrayList<>();
      List<RexNode> others = new ArrayList<>();
      for (RexNode option : RelOptUtil.disjunctions(conjunct)) {
        if (option instanceof RexCall call && call.isA(SqlKind.IS_NULL)) {
          open.add(CastEffect.bareValue(call.operands.get(0)));
        } else {
          others.add(option);
        }
      }
      Test test = others.size() == 1 ? test(others.get(0), open) : null;
      if (test != null) {
        tests.add(test);
      } else {
        for (Distances.Bound bound : Distances.impliedBy(Nodes.rex(join), conjunct)) {
          Test implied =
              between(
                  bound.low(), SqlKind.LESS_THAN_OR_EQUAL, bound.high(), List.of(), bound.text());
          if (implied != null) {
            tests.add(implied);
          }
        }
      }
    }
    return tests;
  }

  private @Nullable Test test(RexNode condition, List<RexNode> open) {
    if (!(HiddenComparison.revealed(condition) instanceof RexCall call)
        || !(call.isA(SqlKind.ORDER_COMPARISON)
            || call.isA(SqlKind.EQUALS)
            || call.isA(SqlKind.IS_NOT_DISTINCT_FROM))
        || !Volatility.isPure(call)) {
      return null;
    }
    RexNode a = call.operands.get(0);
    RexNode b = call.operands.get(1);
    Test test = between(a, call.getKind(), b, open, null);
    if (test == null) {
      return null;
    } else if (test.isEquality()) {
      return open.isEmpty() && keyType(test) != null ? test : null;
    }
    List<RexNode> operands = List.of(CastEffect.bareValue(a), CastEffect.bareValue(b));
    return order(a, b) != null && operands.containsAll(open) ? test : null;
  }

  /** The comparison, if each operand is over one of the inputs. */
  private @Nullable Test between(
      RexNode a, SqlKind kind, RexNode b, List<RexNode> open, @Nullable String text) {
    Test test =
        isOver(a, true)
            ? new Test(a, kind, b, open, text)
            : new Test(b, kind.reverse(), a, open, text);
    return isOver(test.left, true) && isOver(test.right, false) ? test : null;
  }

  private static boolean isOpen(Test test, RexNode operand) {
    return test.open.contains(CastEffect.bareValue(operand));
  }

  private @Nullable KeyType keyType(Test test) {
    boolean columnar = SieveRel.isColumnar(join.getLeft()) || SieveRel.isColumnar(join.getRight());
    return KeyTypes.of(test.left.getType(), test.right.getType(), columnar);
  }

  private boolean isOver(RexNode expression, boolean left) {
    ImmutableBitSet fields = RelOptUtil.InputFinder.bits(expression);
    return !fields.isEmpty() && (left ? fields.length() <= leftWidth : fields.nth(0) >= leftWidth);
  }

  /** The operands over one input: its fields, and after them the values that must be computed. */
  private static final class Operands {
    private final RelNode input;
    private final int offset;
    private final List<RexNode> columns;
    private final ImmutableBitSet.Builder used = ImmutableBitSet.builder();

    Operands(RelNode input, int offset) {
      this.input = input;
      this.offset = offset;
      this.columns =
          new ArrayList<>(input.getCluster().getRexBuilder().identityProjects(input.getRowType()));
    }

    int column(RexNode operand) {
      RexNode own = RexUtil.shift(operand, -offset);
      int column =
          CastEffect.bareKey(own) instanceof RexInputRef field
              ? field.getIndex()
              : columns.indexOf(own);
      if (column < 0) {
        column = columns.size();
        columns.add(own);
      }
      used.set(column);
      return column;
    }

    @Nullable ProjectOperator compile(Operator rows, Codegen codegen) {
      return columns.size() == input.getRowType().getFieldCount()
          ? null
          : (ProjectOperator)
              new ExpressionCompiler(codegen)
                  .project(rows, input.getRowType(), columns, used.build());
    }
  }
}
