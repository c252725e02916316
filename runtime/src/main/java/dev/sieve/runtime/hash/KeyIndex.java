package dev.sieve.runtime.hash;

import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.set.PrefilterGate;

/** A finished table of keys, in which any number of streams may look. */
public final class KeyIndex {
  /** A screen that turns away fewer of the rows costs more than it saves. */
  private static final double MIN_SCREENED = 0.35;

  private static final double MIN_SCREENED_IF_SMALL = 0.65;

  private final KeyLayout layout;
  private final IdTable table;
  private final PrefilterSettings settings;

  KeyIndex(KeyLayout layout, IdTable table, Context context) {

    this.layout = layout;
    this.table = table;
    this.settings = context.settings().prefilter();
  }

  public int size() {
    return table.size();
  }

  /** The name that EXPLAIN ANALYZE shows. */
  public String strategy() {
    return table.strategy();
  }

  /** Starts the lookups of one stream. */
  public KeyLookup newLookup() {
    KeyLayout.Reader reader = layout.newReader(false, true);
    if (settings.enabled()) {
      double ratio = size() <= Slots.SMALL ? MIN_SCREENED_IF_SMALL : MIN_SCREENED;
      reader.batch.screenGate = new PrefilterGate(settings.window(), ratio);
    }
    return new KeyLookup(table, reader);
  }
}
