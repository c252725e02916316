package dev.sieve.runtime.join;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.SpillSettings;
import dev.sieve.runtime.join.probe.JoinKey;
import dev.sieve.runtime.join.probe.JoinType;
import dev.sieve.runtime.join.probe.NullMode;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.vector.KeyType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.Linq4j;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Crosses every kind of join with every way to run it, against {@link NestedLoops}. */
class HashJoinOperatorTest {
  private static final NullMode STRICT = NullMode.STRICT;
  private static final NullMode SAFE = NullMode.NULL_SAFE;
  private static final NullMode AWARE = NullMode.NULL_AWARE;
  private static final List<List<NullMode>> MODES =
      List.of(
          List.of(),
          List.of(STRICT),
          List.of(SAFE),
          List.of(AWARE),
          List.of(STRICT, STRICT),
          List.of(SAFE, STRICT),
          List.of(STRICT, AWARE),
          List.of(AWARE, AWARE),
          List.of(AWARE, SAFE, AWARE));

  private enum Fill {
    MIXED,
    NO_NULLS,
    LEFT_EMPTY,
    RIGHT_EMPTY,
    LEFT_NULL,
    RIGHT_NULL
  }

  /** Values of a key, chosen to reach each table and each way of comparing. */
  @SuppressWarnings("ImmutableEnumChecker") // Key types and boxed values do not change.
  private enum Domain {
    DENSE(KeyType.Basic.INTEGER, 0, 1, 2, 3, 4, 5, -1),
    SPARSE(KeyType.Basic.INTEGER, 0, 70_000, -9_000, 200_000, 64, 63),
    EXTREME(KeyType.Basic.INTEGER, Long.MIN_VALUE, Long.MAX_VALUE, 0L, -1L, Long.MAX_VALUE - 1),
    FLOAT(KeyType.Basic.FLOAT, 0.0, -0.0, Double.NaN, 1.5, Double.NEGATIVE_INFINITY),
    DECIMAL(
        KeyType.Basic.DECIMAL,
        new BigDecimal("1.0"),
        new BigDecimal("1.00"),
        BigDecimal.ZERO,
        new BigDecimal("0.0"),
        BigDecimal.TEN),
    TEXT(KeyType.Basic.OBJECT, "", "Aa", "BB", "a", "a "),
    BYTES(KeyType.Basic.BYTES, "", "\0", "12345678", "123456789", "123456788", "?", "\uD800");

    private final KeyType type;
    private final ImmutableList<Object> values;

    Domain(KeyType type, Object... values) {
      this.type = type;
      this.values = ImmutableList.copyOf(values);
    }
  }

  /** 1,944 scenarios for each of the seven types. */
  @ParameterizedTest
  @EnumSource(JoinType.class)
  void agreesWithNestedLoops(JoinType type) {
    Random random = new Random(type.name().hashCode());
    for (List<NullMode> modes : MODES) {
      for (boolean residual : List.of(false, true)) {
        for (BuildSide side : BuildSide.values()) {
          for (boolean prefilter : List.of(false, true)) {
            for (int batchSize : List.of(1, 3, 1024)) {
              for (Fill fill : Fill.values()) {
                Settings settings =
                    Fixtures.settings(batchSize, random.nextInt(8) == 0 ? 2 : 1, prefilter);
                check(new NestedLoops(type, modes, residual), side, settings, fill, 24, random);
              }
            }
          }
        }
      }
    }
  }

  /** With batches of one row, a table is partitioned from 256 rows on. */
  @ParameterizedTest
  @EnumSource(JoinType.class)
  void agreesWhenPartitioned(JoinType type) {
    Set<String> layouts =
        cross(
            type,
            400,
            List.of(Fill.MIXED, Fill.NO_NULLS),
            random -> Fixtures.settings(1, 1 + random.nextInt(2), random.nextBoolean()));
    assertTrue(layouts.contains("partitioned"), layouts::toString);
  }

  /** The domains are so small that most partitions cannot be split, and are joined in chunks. */
  @ParameterizedTest
  @EnumSource(JoinType.class)
  void agreesWhenSpilled(JoinType type) {
    Set<String> layouts =
        cross(
            type,
            60,
            List.of(Fill.values()),
            random ->
                new Settings(
                    1 + random.nextInt(5),
                    1 + random.nextInt(2),
                    random.nextInt(3) * random.nextLong(2000),
                    PrefilterSettings.DEFAULT,
                    SpillSettings.DEFAULT));
    assertTrue(layouts.contains("spilled"), layouts::toString);
  }

  private static Set<String> cross(
      JoinType type, int rows, List<Fill> fills, Function<Random, Settings> settings) {
    Random random = new Random(type.name().hashCode());
    Set<String> layouts = new HashSet<>();
    for (List<NullMode> modes : MODES) {
      for (boolean residual : List.of(false, true)) {
        for (BuildSide side : BuildSide.values()) {
          for (Fill fill : fills) {
            layouts.add(
                check(
                    new NestedLoops(type, modes, residual),
                    side,
                    settings.apply(random),
                    fill,
                    rows,
                    random));
          }
        }
      }
    }
    return layouts;
  }

  /** Returns the layout of the build. */
  private static String check(
      NestedLoops oracle, BuildSide side, Settings settings, Fill fill, int most, Random random) {
    List<Domain> domains =
        oracle.modes().stream()
            .map(mode -> Domain.values()[random.nextInt(Domain.values().length)])
            .toList();
    double nulls = fill == Fill.NO_NULLS ? 0 : 0.2;
    // Many rows on both sides would make the oracle slow, so only the side that is to be built has
    // them.
    int few = most > 100 ? 6 : most;
    List<Object[]> left =
        rows(
            domains,
            fill == Fill.LEFT_EMPTY ? 0 : side == BuildSide.LEFT ? most : few,
            fill == Fill.LEFT_NULL ? 1 : nulls,
            random);
    List<Object[]> right =
        rows(
            domains,
            fill == Fill.RIGHT_EMPTY ? 0 : side == BuildSide.LEFT ? few : most,
            fill == Fill.RIGHT_NULL ? 1 : nulls,
            random);
    int width = oracle.width();
    boolean keepOrder = random.nextBoolean();
    boolean columnar = settings.threads() > 1 || random.nextBoolean();
    Operator join =
        new HashJoinOperator(
            0,
            oracle.type(),
            Fixtures.input(
                columnar ? Fixtures.columns(left, width) : Fixtures.rows(0, width),
                width,
                random.nextInt(2 * left.size() + 1)),
            Fixtures.input(
                columnar ? Fixtures.columns(right, width) : Fixtures.rows(1, width),
                width,
                random.nextInt(2 * right.size() + 1)),
            IntStream.range(0, domains.size())
                .mapToObj(k -> new JoinKey(k, k, domains.get(k).type, oracle.modes().get(k)))
                .toList(),
            oracle.residual() ? Fixtures.residual(width, domains.size(), NestedLoops::less) : null,
            side,
            keepOrder);
    Context context =
        Fixtures.context(settings, Linq4j.asEnumerable(left), Linq4j.asEnumerable(right));

    List<List<Object>> expected = oracle.join(left, right);
    List<List<Object>> actual = Fixtures.read(join, context, oracle.outputWidth());

    Supplier<String> scenario =
        () ->
            List.of(
                    oracle,
                    side,
                    settings,
                    domains,
                    keepOrder,
                    Arrays.deepToString(left.toArray()),
                    Arrays.deepToString(right.toArray()))
                .toString();
    assertEquals(HashMultiset.create(expected), HashMultiset.create(actual), scenario);
    if (keepOrder) {
      assertEquals(
          Lists.transform(expected, row -> row.get(width - 1)),
          Lists.transform(actual, row -> row.get(width - 1)),
          scenario);
    }
    assertEquals(0, context.execution().memory().used(), scenario);
    context.execution().close();
    return context.execution().stats(0).get(NodeStats.Choice.LAYOUT);
  }

  private static List<Object[]> rows(List<Domain> domains, int most, double nulls, Random random) {
    List<Object[]> rows = new ArrayList<>();
    for (int id =
            most == 0 || most > 100 ? most : 1 + random.nextInt(random.nextBoolean() ? 4 : most);
        id > 0;
        id--) {
      List<Object> row = new ArrayList<>();
      for (Domain domain : domains) {
        row.add(
            random.nextDouble() < nulls
                ? null
                : domain.values.get(random.nextInt(domain.values.size())));
      }
      row.add(random.nextInt(5) == 0 ? null : random.nextInt(4));
      row.add(id);
      rows.add(row.toArray());
    }
    return rows;
  }
}
