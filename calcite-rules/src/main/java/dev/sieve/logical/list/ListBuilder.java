package dev.sieve.logical.list;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.expr.list.Parameter;
import dev.sieve.scalar.Comparison;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.validate.SqlConformance;
import org.jspecify.annotations.Nullable;

/**
 * Collects the constant items of one key into sets, in time and memory that are linear.
 *
 * <p>There is one set, unless {@code =} treats items of different types differently: an integer is
 * compared with 1 as it is, and with 1E0 as a DOUBLE.
 */
public final class ListBuilder {
  private final RexBuilder rex;
  private final List<RexNode> key;
  private final Comparison.Origin origin;
  private final ConstantItems constants;
  private final Map<List<Comparison>, Group> groups = new LinkedHashMap<>();
  private final Map<List<RelDataType>, Optional<Group>> groupOfTypes = new HashMap<>();

  private static final class Group {
    final Items.Builder items;
    boolean nullable;
    boolean hasArray;

    Group(List<Comparison> comparisons) {
      items = new Items.Builder(comparisons.stream().map(Comparison::domain).toList());
    }
  }

  /** Starts an empty list for a key with these fields. */
  public ListBuilder(RexBuilder rex, List<RexNode> key, Comparison.Origin origin) {
    this(rex, key, origin, null);
  }

  /** Starts an empty list in the text of a statement that has this conformance. */
  public ListBuilder(RexBuilder rex, List<RexNode> key, SqlConformance conformance) {
    this(rex, key, Comparison.Origin.SQL, conformance);
  }

  private ListBuilder(
      RexBuilder rex,
      List<RexNode> key,
      Comparison.Origin origin,
      @Nullable SqlConformance conformance) {
    this.rex = rex;
    this.key = key;
    this.origin = origin;
    this.constants = new ConstantItems(rex, conformance);
  }

  /** Adds an item, given as its fields. Returns false, and adds nothing, if no set can take it. */
  public boolean add(List<? extends RexNode> item) {
    if (!item.stream().allMatch(constants::admits)) {
      return false;
    }
    List<RelDataType> types = new ArrayList<>(item.size());
    for (int i = 0; i < item.size(); i++) {
      // A NULL is at home in any set, so it joins the one for the key's own type.
      types.add((RexUtil.isNullLiteral(item.get(i), true) ? key.get(i) : item.get(i)).getType());
    }
    Group group = group(types);
    if (group == null) {
      return false;
    }
    for (RexNode field : item) {
      group.items.add(constants.value(field));
      group.nullable |= field.getType().isNullable();
    }
    return true;
  }

  /** Adds a point of a search argument, of a type that has a {@link Comparison} with the key. */
  public void addPoint(Comparable<?> point, RelDataType type) {
    requireNonNull(group(List.of(type))).items.add(Literals.value(point, type));
  }

  /** Adds the elements of an array parameter, whose type compares with a key of one field. */
  public void addArray(Parameter parameter, RelDataType elementType) {
    Group group = requireNonNull(group(List.of(elementType)));
    group.items.add(parameter);
    group.nullable = true;
    group.hasArray = true;
  }

  /** The sets that the items so far make. Their OR is the list. */
  public List<KeyedItems> build() {
    List<KeyedItems> lists = new ArrayList<>();
    groups.forEach(
        (comparisons, group) ->
            lists.add(
                new KeyedItems(
                    castKey(comparisons), group.items.build(), group.nullable, group.hasArray)));
    return lists;
  }

  private List<RexNode> castKey(List<Comparison> comparisons) {
    List<RexNode> fields = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      RelDataType cast = comparisons.get(i).keyCast();
      fields.add(cast == null ? key.get(i) : rex.makeCast(cast, key.get(i)));
    }
    return fields;
  }

  private @Nullable Group group(List<RelDataType> types) {
    return groupOfTypes.computeIfAbsent(types, this::findGroup).orElse(null);
  }

  private Optional<Group> findGroup(List<RelDataType> types) {
    List<Comparison> comparisons = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      Comparison comparison =
          Comparison.of(rex.getTypeFactory(), key.get(i).getType(), types.get(i), origin);
      if (comparison == null) {
        return Optional.empty();
      }
      comparisons.add(comparison);
    }
    return Optional.of(groups.computeIfAbsent(comparisons, Group::new));
  }
}
