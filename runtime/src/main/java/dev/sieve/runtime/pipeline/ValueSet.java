package dev.sieve.runtime.pipeline;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import dev.sieve.runtime.vector.DecimalVector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Values of one column, as ranges and whether NULL is among them. It describes both what a query
 * wants and what a part of a table may hold, so that the part can be skipped unless the two {@link
 * #meets meet}. It may be larger than the truth, but never smaller.
 *
 * <p>Values are given as Calcite's operators box them. Exact numbers, booleans, dates and times
 * become {@link BigDecimal}s. Floating-point numbers become {@link Double}s, with one zero, and NaN
 * above all others. Strings and binaries have their natural order. A value of any other class makes
 * a set of all values.
 */
public final class ValueSet {
  /** No value, and not NULL. */
  public static final ValueSet NONE = new ValueSet(null, ImmutableRangeSet.of(), false);

  public static final ValueSet NULL = NONE.orNull(true);
  public static final ValueSet NOT_NULL = NONE.otherValues();
  public static final ValueSet ALL = NOT_NULL.orNull(true);

  /** The class of the ranges' ends, if they have any. */
  private final @Nullable Class<?> kind;

  private final ImmutableRangeSet<Comparable<Object>> ranges;
  private final boolean nulls;

  private ValueSet(
      @Nullable Class<?> kind, ImmutableRangeSet<Comparable<Object>> ranges, boolean nulls) {
    this.kind = kind;
    this.ranges = ranges;
    this.nulls = nulls;
  }

  /** These values, none of which is NULL. */
  public static ValueSet of(Collection<?> values) {
    List<Comparable<Object>> keys = new ArrayList<>(values.size());
    Class<?> kind = null;
    for (Object value : values) {
      Comparable<Object> key = key(value);
      if (key == null || (kind != null && kind != key.getClass())) {
        return NOT_NULL;
      }
      kind = key.getClass();
      keys.add(key);
    }
    // A union of ranges in any order takes several times as long.
    return new ValueSet(
        kind,
        ImmutableRangeSet.copyOf(
            Lists.transform(ImmutableSortedSet.copyOf(keys).asList(), Range::singleton)),
        false);
  }

  /** One range around these values, none of which is NULL. */
  public static ValueSet around(Collection<?> values) {
    Comparable<Object> least = null;
    Comparable<Object> greatest = null;
    for (Object value : values) {
      Comparable<Object> key = key(value);
      if (key == null || (least != null && least.getClass() != key.getClass())) {
        return NOT_NULL;
      }
      least = least == null || key.compareTo(least) < 0 ? key : least;
      greatest = greatest == null || key.compareTo(greatest) > 0 ? key : greatest;
    }
    return least == null || greatest == null ? NONE : between(least, greatest);
  }

  /** The values from one to another, both included. All values, if the two are out of order. */
  public static ValueSet between(Object least, Object greatest) {
    Comparable<Object> from = key(least);
    Comparable<Object> to = key(greatest);
    return from == null || to == null || from.getClass() != to.getClass() || from.compareTo(to) > 0
        ? NOT_NULL
        : new ValueSet(from.getClass(), ImmutableRangeSet.of(Range.closed(from, to)), false);
  }

  public static ValueSet atLeast(Object value) {
    return bounded(value, Range::atLeast);
  }

  public static ValueSet greaterThan(Object value) {
    return bounded(value, Range::greaterThan);
  }

  public static ValueSet atMost(Object value) {
    return bounded(value, Range::atMost);
  }

  public static ValueSet lessThan(Object value) {
    return bounded(value, Range::lessThan);
  }

  /** This set, and NULL too if {@code wanted}. */
  public ValueSet orNull(boolean wanted) {
    return wanted && !nulls ? new ValueSet(kind, ranges, true) : this;
  }

  /** The values, without NULL, that this set lacks. It must not be larger than the truth. */
  public ValueSet otherValues() {
    return new ValueSet(kind, ranges.complement(), false);
  }

  public ValueSet and(ValueSet other) {
    return compares(other)
        ? new ValueSet(
            kind == null ? other.kind : kind,
            ranges.intersection(other.ranges),
            nulls && other.nulls)
        : this;
  }

  /** The union of some sets. */
  public static ValueSet anyOf(List<ValueSet> sets) {
    List<Range<Comparable<Object>>> all = new ArrayList<>();
    Class<?> kind = null;
    boolean nulls = false;
    for (ValueSet set : sets) {
      if (kind != null && set.kind != null && kind != set.kind) {
        return ALL;
      }
      kind = kind == null ? set.kind : kind;
      nulls |= set.nulls;
      all.addAll(set.ranges());
    }
    return new ValueSet(kind, ImmutableRangeSet.unionOf(all), nulls);
  }

  /** Whether the two may have a value in common, or NULL. The other has the fewer ranges. */
  public boolean meets(ValueSet other) {
    if ((nulls && other.nulls) || !compares(other)) {
      return true;
    }
    for (Range<Comparable<Object>> range : other.ranges.asRanges()) {
      if (ranges.intersects(range)) {
        return true;
      }
    }
    return false;
  }

  public boolean mayContain(@Nullable Object value) {
    Comparable<Object> key = value == null ? null : key(value);
    return value == null
        ? nulls
        : key == null || (kind != null && kind != key.getClass()) || ranges.contains(key);
  }

  public boolean hasNull() {
    return nulls;
  }

  /** Whether the ends of its ranges, if they have any, are of this class. */
  public boolean isOf(Class<?> type) {
    return kind == null || kind == type;
  }

  /** Whether it has every value, with or without NULL. */
  public boolean isUnbounded() {
    return ranges.encloses(Range.all());
  }

  /** The ranges, in ascending order. */
  public Set<Range<Comparable<Object>>> ranges() {
    return ranges.asRanges();
  }

  /** Whether its first range is a single value, as those of a list or a join's keys are. */
  public boolean beginsWithPoint() {
    return !ranges.isEmpty() && isPoint(ranges.asRanges().iterator().next());
  }

  /** The values but NULL, or null unless each range is a single value. */
  public @Nullable List<Object> points() {
    List<Object> points = new ArrayList<>();
    for (Range<Comparable<Object>> range : ranges.asRanges()) {
      if (!isPoint(range)) {
        return null;
      }
      points.add(range.lowerEndpoint());
    }
    return points;
  }

  @Override
  public String toString() {
    return ranges + (nulls ? " or NULL" : "");
  }

  private static boolean isPoint(Range<Comparable<Object>> range) {
    return range.hasLowerBound()
        && range.hasUpperBound()
        && range.lowerEndpoint().compareTo(range.upperEndpoint()) == 0;
  }

  private boolean compares(ValueSet other) {
    return kind == null || other.kind == null || kind == other.kind;
  }

  private static ValueSet bounded(
      Object value, Function<Comparable<Object>, Range<Comparable<Object>>> range) {
    Comparable<Object> key = key(value);
    return key == null
        ? NOT_NULL
        : new ValueSet(key.getClass(), ImmutableRangeSet.of(range.apply(key)), false);
  }

  @SuppressWarnings("unchecked") // Only keys of one class are compared.
  private static @Nullable Comparable<Object> key(Object value) {
    Object key;
    if (value instanceof Double || value instanceof Float) {
      key = ((Number) value).doubleValue() + 0.0;
    } else if (value instanceof Number) {
      key = DecimalVector.toDecimal(value);
    } else if (value instanceof Boolean bool) {
      key = bool ? BigDecimal.ONE : BigDecimal.ZERO;
    } else {
      key = value instanceof String || value instanceof ByteString ? value : null;
    }
    return (Comparable<Object>) key;
  }
}
