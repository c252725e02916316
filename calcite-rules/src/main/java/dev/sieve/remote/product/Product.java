package dev.sieve.remote.product;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** What one database product may be sent with Calcite's meaning, and how it is spelt there. */
public final class Product {
  private final String name;
  private final Set<Capability> capabilities = EnumSet.noneOf(Capability.class);
  private final ListMultimap<String, Entry> entries = ArrayListMultimap.create();
  private final ListMultimap<String, Entry> changeEntries = ArrayListMultimap.create();
  private final Map<SqlTypeName, String> types = new EnumMap<>(SqlTypeName.class);
  private final Map<SqlTypeName, String> literals = new EnumMap<>(SqlTypeName.class);
  private final Map<String, SqlTypeName> columns = new HashMap<>();
  private @Nullable SqlDialect syntax;
  private StatementLimits limits = new StatementLimits(1_000, 2_000, 1_000_000);

  Product(String name) {
    this.name = name;
  }

  public boolean has(Capability capability) {
    return capabilities.contains(capability);
  }

  /** The dialect to use where Calcite does not detect the product, or null to keep Calcite's. */
  public @Nullable SqlDialect syntax() {
    return syntax;
  }

  /** The limits of a server that has its default configuration. */
  public StatementLimits limits() {
    return limits;
  }

  /** The first entry that takes a call, or null if the call may not be sent. */
  public @Nullable Entry find(String shape, List<Set<String>> kinds, boolean inChange) {
    return Stream.concat(
            entries.get(shape).stream(),
            inChange ? changeEntries.get(shape).stream() : Stream.empty())
        .filter(entry -> entry.takes(kinds))
        .findFirst()
        .orElse(null);
  }

  /** Whether the list has a call of this shape, on any operands. */
  public boolean lists(String shape) {
    return entries.containsKey(shape) || changeEntries.containsKey(shape);
  }

  /** The entries for all statements, or the further ones for changes. */
  public List<Entry> entries(boolean ofChanges) {
    return List.copyOf((ofChanges ? changeEntries : entries).values());
  }

  /** A type as a cast names it, or null if the dialect's name for it will do. */
  public @Nullable String typeName(SqlTypeName type) {
    return types.get(type);
  }

  /**
   * A literal of a type, or null if the dialect's will do. It has one {@code %s} for the text, or
   * for a timestamp two, for the date and the time.
   */
  public @Nullable String literal(SqlTypeName type) {
    return literals.get(type);
  }

  /** What a column holds whose type the driver misreports, by that type's name, or else null. */
  public @Nullable SqlTypeName column(String typeName) {
    return columns.get(typeName);
  }

  @Override
  public String toString() {
    return name;
  }

  Product with(Capability... more) {
    capabilities.addAll(List.of(more));
    return this;
  }

  Product withSyntax(SqlDialect dialect) {
    syntax = dialect;
    return this;
  }

  Product withLimits(int listItems, int parameters, int characters) {
    limits = new StatementLimits(listItems, parameters, characters);
    return this;
  }

  /** The name may hold {@code $p} and {@code $s}, as an {@link Entry}'s spelling may. */
  Product withType(SqlTypeName type, String typeName) {
    types.put(type, typeName);
    return this;
  }

  Product withLiteral(SqlTypeName type, String pattern) {
    literals.put(type, pattern);
    return this;
  }

  Product withColumns(SqlTypeName type, String... typeNames) {
    Stream.of(typeNames).forEach(typeName -> columns.put(typeName, type));
    return this;
  }

  /** Adds lines that {@link Entry} describes. */
  Product withCalls(String list) {
    Entry.parse(list).forEach(entry -> entries.put(entry.shape(), entry));
    return this;
  }

  /**
   * Adds calls that go only in a change, which has no other place to run. Each gives Calcite's
   * value to the digits that the database keeps, or else fails.
   */
  Product withCallsInChanges(String list) {
    Entry.parse(list).forEach(entry -> changeEntries.put(entry.shape(), entry));
    return this;
  }
}
