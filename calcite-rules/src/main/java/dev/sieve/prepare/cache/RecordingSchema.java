package dev.sieve.prepare.cache;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import dev.sieve.prepare.cache.Question.Kind;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Function;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.SchemaVersion;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.TableMacro;
import org.apache.calcite.schema.lookup.LikePattern;
import org.apache.calcite.schema.lookup.Lookup;
import org.apache.calcite.schema.lookup.Named;
import org.jspecify.annotations.Nullable;

/**
 * Passes every look-up on to a schema, and records it. It holds nothing explicitly, so Calcite's
 * final methods all come to the "implicit" ones here. A way out that cannot be recorded makes the
 * plan one that is not cached.
 */
final class RecordingSchema extends CalciteSchema {
  private final CalciteSchema real;
  private final List<String> names;
  private final CatalogAnswers answers;
  private final RelDataTypeFactory types;
  private final Map<String, CalciteSchema> children = new HashMap<>();

  RecordingSchema(
      @Nullable RecordingSchema parent,
      CalciteSchema real,
      List<String> names,
      CatalogAnswers answers,
      RelDataTypeFactory types) {
    super(parent, real.schema, real.name, null, null, null, null, null, null, null, real.getPath());
    this.real = real;
    this.names = names;
    this.answers = answers;
    this.types = types;
  }

  @Override
  public Lookup<TableEntry> tables() {
    return new Recorded<>(real.tables(), Kind.TABLE, Kind.TABLE_NAMES, this::found);
  }

  @Override
  public Lookup<CalciteSchema> subSchemas() {
    return new Recorded<>(real.subSchemas(), Kind.SCHEMA, Kind.SCHEMA_NAMES, this::child);
  }

  @Override
  public NavigableMap<String, LatticeEntry> getLatticeMap() {
    record(Kind.LATTICES, "", true);
    return real.getLatticeMap();
  }

  @Override
  protected @Nullable TypeEntry getImplicitType(String type, boolean caseSensitive) {
    record(Kind.TYPE, type, caseSensitive);
    return real.getType(type, caseSensitive);
  }

  @Override
  protected @Nullable TableEntry getImplicitTableBasedOnNullaryFunction(
      String table, boolean caseSensitive) {
    record(Kind.FUNCTIONS, table, caseSensitive);
    TableEntry entry = real.getTableBasedOnNullaryFunction(table, caseSensitive);
    return entry == null ? null : found(entry);
  }

  @Override
  protected void addImplicitFunctionsToBuilder(
      ImmutableList.Builder<Function> builder, String function, boolean caseSensitive) {
    record(Kind.FUNCTIONS, function, caseSensitive);
    Collection<Function> functions = real.getFunctions(function, caseSensitive);
    if (!functions.stream().allMatch(TableMacro.class::isInstance)) {
      answers.foundHostFunction();
    }
    builder.addAll(functions);
  }

  @Override
  protected void addImplicitFuncNamesToBuilder(ImmutableSortedSet.Builder<String> builder) {
    record(Kind.FUNCTION_NAMES, "", true);
    builder.addAll(real.getFunctionNames());
  }

  @Override
  protected void addImplicitTypeNamesToBuilder(ImmutableSortedSet.Builder<String> builder) {
    record(Kind.TYPE_NAMES, "", true);
    builder.addAll(real.getTypeNames());
  }

  @Override
  protected void addImplicitTablesBasedOnNullaryFunctionsToBuilder(
      ImmutableSortedMap.Builder<String, Table> builder) {
    builder.putAll(unrecorded().getTablesBasedOnNullaryFunctions());
  }

  @Override
  public SchemaPlus plus() {
    return unrecorded().plus();
  }

  @Override
  public CalciteSchema add(String child, Schema added) {
    return unrecorded().add(child, added);
  }

  /** Calcite adds a lattice's tile as it plans the first query that needs it. */
  @Override
  public TableEntry add(String table, Table added, ImmutableList<String> sqls) {
    return unrecorded().add(table, added, sqls);
  }

  @Override
  public void setCache(boolean cache) {
    unrecorded().setCache(cache);
  }

  @Override
  protected boolean isCacheEnabled() {
    return false;
  }

  @Override
  protected CalciteSchema snapshot(@Nullable CalciteSchema parent, SchemaVersion version) {
    return unrecorded().createSnapshot(version);
  }

  @Override
  protected CalciteSchema createSubSchema(Schema child, String childName) {
    throw new AssertionError("Only the look-up that subSchemas() replaces makes sub-schemas");
  }

  private CalciteSchema unrecorded() {
    answers.giveUp();
    return real;
  }

  private void record(Kind kind, String wanted, boolean caseSensitive) {
    answers.record(new Question(names, kind, wanted, caseSensitive), real, types);
  }

  private TableEntry found(TableEntry entry) {
    answers.foundTable(entry.getTable());
    return entry;
  }

  private CalciteSchema child(CalciteSchema child) {
    return children.computeIfAbsent(
        child.name,
        key ->
            new RecordingSchema(
                this,
                child,
                ImmutableList.<String>builder().addAll(names).add(key).build(),
                answers,
                types));
  }

  private final class Recorded<T> implements Lookup<T> {
    private final Lookup<T> lookup;
    private final Kind one;
    private final Kind all;
    private final UnaryOperator<T> onFound;

    Recorded(Lookup<T> lookup, Kind one, Kind all, UnaryOperator<T> onFound) {
      this.lookup = lookup;
      this.one = one;
      this.all = all;
      this.onFound = onFound;
    }

    @Override
    public @Nullable T get(String wanted) {
      record(one, wanted, true);
      T found = lookup.get(wanted);
      return found == null ? null : onFound.apply(found);
    }

    @Override
    public @Nullable Named<T> getIgnoreCase(String wanted) {
      record(one, wanted, false);
      Named<T> found = lookup.getIgnoreCase(wanted);
      return found == null ? null : new Named<>(found.name(), onFound.apply(found.entity()));
    }

    @Override
    public Set<String> getNames(LikePattern pattern) {
      record(all, pattern.pattern, true);
      return lookup.getNames(pattern);
    }
  }
}
