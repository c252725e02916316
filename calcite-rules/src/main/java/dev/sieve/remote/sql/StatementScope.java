package dev.sieve.remote.sql;

import dev.sieve.remote.product.Capability;
import dev.sieve.remote.product.Entry;
import dev.sieve.remote.text.Placeholder;
import dev.sieve.remote.text.RemoteDialect;
import dev.sieve.remote.text.SqlTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** What all blocks of one statement share: its table aliases and its placeholders. */
final class StatementScope {
  private final RemoteDialect dialect;
  private final List<Placeholder> placeholders = new ArrayList<>();

  /** The table that the statement changes, whose own name stands for it. */
  private final @Nullable String target;

  private final boolean mustRunThere;
  private int aliases;

  StatementScope(RemoteDialect dialect, @Nullable String target, boolean mustRunThere) {
    this.dialect = dialect;
    this.target = target;
    this.mustRunThere = mustRunThere;
  }

  /** Whether Sieve could not run in the database's place what that is not sent. */
  boolean mustRunThere() {
    return mustRunThere;
  }

  /** The entry of the product's list for a call, or null if it has none. */
  @Nullable Entry find(String shape, List<Set<String>> kinds) {
    return dialect.product().find(shape, kinds, target != null);
  }

  RemoteDialect dialect() {
    return dialect;
  }

  SqlDialect syntax() {
    return dialect.syntax();
  }

  /** A name that no other table of the statement has, so that no scope hides another. */
  String newAlias() {
    String alias = "t" + aliases++;
    return alias.equalsIgnoreCase(target) ? newAlias() : alias;
  }

  SqlNode place(Placeholder placeholder) {
    placeholders.add(placeholder);
    return new SqlDynamicParam(placeholders.size() - 1, Syntax.POS);
  }

  SqlTemplate template(SqlNode node) {
    return SqlTemplate.of(node, dialect.syntax(), placeholders);
  }

  /** Throws unless the database can do this. What has no other place to run is tried. */
  void require(Capability capability) {
    if (!mustRunThere && !dialect.has(capability)) {
      throw new Unwritable(capability.name().toLowerCase(Locale.ROOT).replace('_', ' '));
    }
  }
}
