package dev.sieve.runtime.hash;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.set.KeyBitmap;
import dev.sieve.runtime.set.KeyRange;
import dev.sieve.runtime.set.PrefilterGate;
import org.jspecify.annotations.Nullable;

/** A finished table of keys, in which any number of streams may look. */
public final class KeyIndex {
  /** A screen that turns away fewer of the rows costs more than it saves. */
  private static final double MIN_SCREENED = 0.35;

  private static final double MIN_SCREENED_IF_SMALL = 0.65;

  private final KeyLayout layout;
  private final IdTable table;
  private final PrefilterSettings settings;
  private final @Nullable KeyRange range;

  KeyIndex(KeyLayout layout, IdTable table, @Nullable KeyRange range, Context context) {
    this.range = range;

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

  /** For one integer key, the range of its values, if that is known. */
  public @Nullable KeyRange range() {
    return range;
  }

  /** For one integer key, the exact bitmap that a direct table has. */
  public @Nullable KeyBitmap bitmap() {
    return table instanceof RankTable ranked
        ? ranked.bitmap()
        : table instanceof DirectTable direct ? direct.bitmap() : null;
  }

  /** Makes the exact bitmap of a table that has a {@link #range}. */
  public KeyBitmap newBitmap() {
    KeyBitmap bitmap = new KeyBitmap(requireNonNull(range));
    ((LongTable) table).addTo(bitmap);
    return bitmap;
  }

  /** Starts the lookups of one stream. */
  public KeyLookup newLookup() {
    KeyLayout.Reader reader = layout.newReader(false, true);
    if (settings.enabled() && !(table instanceof PartitionedTable)) {
      double ratio = size() <= Slots.SMALL ? MIN_SCREENED_IF_SMALL : MIN_SCREENED;
      reader.batch.screenGate = new PrefilterGate(settings.window(), ratio);
    }
    return new KeyLookup(table, reader);
  }
}
