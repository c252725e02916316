package dev.sieve.sql.converter;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.sql.validator.MergedKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Computes each {@link MergedKey} from that of the join before it, so that a chain of FULL JOINs
 * with USING has one small expression for each table.
 *
 * <pre>
 * Join(m3 = d.k)
 *   Project(a.*, b.*, c.*, m3 = COALESCE(m2, c.k))
 *     Join(m2 = c.k)
 *       ...
 *       c
 *   d
 * </pre>
 */
public final class UsingChains {
  private final RexBuilder rex;

  /** For each join that was made here, the places in its row of the keys, by their fields. */
  private final IdentityHashMap<RelNode, Map<List<Integer>, Integer>> computed =
      new IdentityHashMap<>();

  public UsingChains(RexBuilder rex) {
    this.rex = rex;
  }

  /** Returns the condition with each key written out over the left input's own fields. */
  public RexNode inline(RexNode condition, RelNode left) {
    return replaceKeys(condition, key -> firstOf(pick(Nodes.fields(left), key.fields()), key));
  }

  /** Returns the join with just the fields of its inputs, or null if it is on no such key. */
  public @Nullable RelNode join(RelNode left, RelNode right, RexNode condition, JoinRelType type) {
    Set<MergedKey> keys = new LinkedHashSet<>();
    new RexVisitorImpl<Boolean>(true) {
      @Override
      public Boolean visitCall(RexCall call) {
        visitEach(call.operands);
        return call.op instanceof MergedKey key && keys.add(key);
      }
    }.visitEach(List.of(condition));
    if (keys.isEmpty()) {
      return null;
    }
    boolean chained = left instanceof Project && computed.containsKey(left.getInput(0));
    RelNode rows = chained ? left.getInput(0) : left;
    List<RexNode> columns =
        new ArrayList<>(chained ? ((Project) left).getProjects() : Nodes.fields(left));
    int width = columns.size();
    Map<List<Integer>, Integer> places = new HashMap<>();
    for (MergedKey key : keys) {
      places.put(key.fields(), columns.size());
      columns.add(firstOf(operands(key, rows, columns), key));
    }
    RelNode keyed = Nodes.project(rows, columns);
    RexNode on =
        replaceKeys(
            RexUtil.shift(condition, width, keys.size()),
            key -> Nodes.field(keyed, requireNonNull(places.get(key.fields()))));
    RelNode join = LogicalJoin.create(keyed, right, List.of(), on, Set.of(), type);
    computed.put(join, places);
    return Nodes.project(
        join,
        Scalars.concat(
            Nodes.fields(join, 0, width), Nodes.fields(join, columns.size(), Nodes.width(join))));
  }

  /**
   * The join before has merged all of the key's fields, or all but the last, or is another kind.
   */
  private List<RexNode> operands(MergedKey key, RelNode rows, List<RexNode> columns) {
    List<Integer> fields = key.fields();
    Map<List<Integer>, Integer> known = computed.getOrDefault(rows, Map.of());
    for (List<Integer> merged : List.of(fields, Util.skipLast(fields))) {
      Integer place = known.get(merged);
      if (place != null) {
        return Scalars.concat(
            List.of(Nodes.field(rows, place)), pick(columns, Util.skip(fields, merged.size())));
      }
    }
    return pick(columns, fields);
  }

  private static List<RexNode> pick(List<RexNode> columns, List<Integer> fields) {
    return fields.stream().map(columns::get).toList();
  }

  private RexNode firstOf(List<RexNode> values, MergedKey key) {
    List<RexNode> branches = new ArrayList<>();
    for (RexNode value : Util.skipLast(values)) {
      branches.add(rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, value));
      branches.add(rex.ensureType(key.type(), value, false));
    }
    RexNode last = rex.ensureType(key.type(), Util.last(values), false);
    return branches.isEmpty()
        ? last
        : rex.makeCall(
            key.type(), SqlStdOperatorTable.CASE, Scalars.concat(branches, List.of(last)));
  }

  private static RexNode replaceKeys(RexNode condition, Function<MergedKey, RexNode> value) {
    return condition.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            return call.op instanceof MergedKey key ? value.apply(key) : super.visitCall(call);
          }
        });
  }
}
