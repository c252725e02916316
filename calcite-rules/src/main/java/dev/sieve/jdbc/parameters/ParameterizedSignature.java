package dev.sieve.jdbc.parameters;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sieve.jdbc.run.ParameterDigits;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.expr.list.TemporalDomain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.calcite.DataContext;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.apache.calcite.avatica.remote.TypedValue;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalcitePrepare.CalciteSignature;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement of one connection, which fits its plan to each execution's values.
 *
 * <p>A value that its parameter's type holds is converted, and the plan runs as it is. For any
 * other, the statement is prepared again with the value's own type, as if that had been written:
 *
 * <pre>
 * n &gt;= ?   with 3.5      runs as      n &gt;= CAST(? AS DECIMAL(2, 1))
 * </pre>
 */
public final class ParameterizedSignature<T> extends CalciteSignature<T> {
  /** Each is for one combination of types. */
  private static final int MAX_VARIANTS = 16;

  private final CalciteSignature<T> plan;
  private final String text;
  private final SqlParser.Config syntax;
  private final Function<String, CalciteSignature<T>> prepare;

  /** The parameters to which an earlier step has given their types. */
  private final ImmutableBitSet retyped;

  private final Supplier<List<ParameterSite>> sites;
  private final Cache<Map<Integer, String>, ParameterizedSignature<T>> variants =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(MAX_VARIANTS).build();

  private ParameterizedSignature(
      CalciteSignature<T> plan,
      String text,
      SqlParser.Config syntax,
      Function<String, CalciteSignature<T>> prepare,
      ImmutableBitSet retyped) {
    super(
        plan.sql,
        plan.parameters,
        plan.internalParameters,
        plan.rowType,
        plan.columns,
        plan.cursorFactory,
        plan.rootSchema,
        plan.getCollationList(),
        -1,
        null,
        plan.statementType);
    this.plan = plan;
    this.text = text;
    this.syntax = syntax;
    this.prepare = prepare;
    this.retyped = retyped;
    this.sites = Suppliers.memoize(() -> ParameterSite.in(text, syntax));
  }

  /** Prepares a statement, by a function that may later be given other spellings of it. */
  public static <T> CalciteSignature<T> prepare(
      String sql, CalciteConnectionConfig config, Function<String, CalciteSignature<T>> prepare) {
    CalciteSignature<T> plan = prepare.apply(sql);
    if (plan.parameters.isEmpty()) {
      return plan;
    }
    SqlParser.Config syntax =
        SqlParser.config().withQuoting(config.quoting()).withConformance(config.conformance());
    return new ParameterizedSignature<>(plan, sql, syntax, prepare, ImmutableBitSet.of());
  }

  /** The signature of the rows that a statement gives for the values that it has now. */
  public static Meta.Signature forValuesOf(AvaticaStatement statement, Meta.Signature signature) {
    if (!(signature instanceof ParameterizedSignature<?> own)) {
      return signature;
    }
    List<TypedValue> values = BoundValues.READER.getParameterValues(statement);
    return own.variant(
        i -> i < values.size() && values.get(i) != null ? values.get(i).toLocal() : null);
  }

  @Override
  public Enumerable<T> enumerable(DataContext given) {
    IntFunction<@Nullable Object> values = i -> given.get("?" + i);
    ParameterizedSignature<T> variant = variant(values);
    if (!variant.equals(this) && !variant.representations().equals(representations())) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT,
          "A parameter's value would change the type of a result column. Give it a type with CAST");
    }
    Map<String, Object> variables =
        new HashMap<>(variant.equals(this) ? Map.of() : variant.internalParameters);
    variant
        .bindings(values)
        .forEach(
            (i, binding) -> {
              variables.put("?" + i, binding.value());
              if (variant.parameters.get(i).typeName.equals("TIMESTAMP")) {
                Object time = ParameterDigits.exact(i, requireNonNull(values.apply(i)));
                ParameterDigits.put(i, TemporalDomain.TIMESTAMP.exact(time), variables);
              }
            });
    return variant.plan.enumerable(ParameterDigits.extend(given, variables));
  }

  private List<ColumnMetaData.Rep> representations() {
    return columns.stream().map(column -> column.type.rep).toList();
  }

  /** The statement whose parameters have types that hold these values. */
  private ParameterizedSignature<T> variant(IntFunction<@Nullable Object> values) {
    Map<Integer, String> spellings = new TreeMap<>();
    bindings(values)
        .forEach(
            (i, binding) -> {
              if (binding.spelling() != null && !retyped.get(i)) {
                spellings.put(i, binding.spelling());
              }
            });
    // A parameter may take its type from one that has just been given another.
    return spellings.isEmpty()
        ? this
        : variants.asMap().computeIfAbsent(spellings, this::respell).variant(values);
  }

  private ParameterizedSignature<T> respell(Map<Integer, String> spellings) {
    StringBuilder sql = new StringBuilder();
    int copied = 0;
    for (Map.Entry<Integer, String> spelling : spellings.entrySet()) {
      int offset = sites.get().get(spelling.getKey()).offset();
      sql.append(text, copied, offset).append(' ').append(spelling.getValue());
      copied = offset + 1;
    }
    String spelled = sql.append(text, copied, text.length()).toString();
    ImmutableBitSet done = retyped.union(ImmutableBitSet.of(spellings.keySet()));
    try {
      return new ParameterizedSignature<>(prepare.apply(spelled), spelled, syntax, prepare, done);
    } catch (CalciteException e) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT,
          "A parameter's value is of a type that its place does not take: "
              + Throwables.getRootCause(e).getMessage(),
          e);
    }
  }

  /** What becomes of each value that the plan cannot read as it is, by its parameter's index. */
  private Map<Integer, Binding> bindings(IntFunction<@Nullable Object> values) {
    Map<Integer, Binding> bindings = new HashMap<>();
    for (int i = 0; i < parameters.size(); i++) {
      Object bound = values.apply(i);
      Object value = bound == null ? null : ParameterDigits.exact(i, bound);
      AvaticaParameter type = parameters.get(i);
      if (value == null || Binding.isPlain(type, value)) {
        continue;
      }
      ParameterSite.Role role = sites.get().get(i).role();
      try {
        if (role != ParameterSite.Role.ITEM) {
          bindings.put(i, Binding.of(type, value, role));
        }
      } catch (IllegalArgumentException e) {
        throw new SieveException(
            SieveException.Reason.BAD_INPUT,
            "Parameter %d is %s, which is no %s"
                .formatted(i + 1, Ascii.truncate(String.valueOf(bound), 40, "..."), type.typeName),
            e);
      }
    }
    return bindings;
  }

  /** Only a subclass of Avatica's connection may read a statement's values. */
  private abstract static class BoundValues extends AvaticaConnection {
    static final AvaticaConnection.Trojan READER = createTrojan();

    @SuppressWarnings("UnusedMethod") // The class cannot do without one.
    private BoundValues(UnregisteredDriver driver, AvaticaFactory factory) {
      super(driver, factory, "", new Properties());
    }
  }
}
