package dev.sieve.runtime.scan.parquet;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.scan.parquet.page.ColumnPages;
import dev.sieve.runtime.scan.parquet.page.DataPage;
import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.scan.types.Origin;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts the entries of a field's leaves together into its values, one row after another. */
final class Assembly {
  /** A row with more entries would take half the heap. */
  private static final long MAX_ENTRIES = Runtime.getRuntime().maxMemory() / 64;

  private final Shape root;
  private final LeafCursor[] cursors;
  private final int firstLeaf;
  private final Origin origin;
  private long entriesOfRow;

  Assembly(Shape root, List<ColumnPages> leaves, long row, Origin origin) {
    this.root = root;
    this.origin = origin;
    this.firstLeaf = root.leaves().get(0).index();
    this.cursors = new LeafCursor[leaves.size()];
    Arrays.setAll(cursors, i -> new LeafCursor(leaves.get(i), row));
  }

  @Nullable Object nextRow() {
    for (LeafCursor cursor : cursors) {
      if (cursor.page().repetition(cursor.entry) != 0) {
        throw mismatch();
      }
    }
    entriesOfRow = 0;
    return next(root);
  }

  private @Nullable Object next(Shape shape) {
    LeafCursor first = cursors[shape.leaves().get(0).index() - firstLeaf];
    int definition = first.page().definition(first.entry);
    if (definition < shape.definition()) {
      skip(shape);
      return null;
    } else if (shape.children().isEmpty()) {
      Object value = first.page().get(first.entry);
      skip(shape);
      return value;
    } else if (shape.repetition() == 0) {
      @Nullable Object[] fields = new Object[shape.children().size()];
      for (int i = 0; i < fields.length; i++) {
        fields[i] = next(shape.children().get(i));
      }
      return fields;
    }
    List<@Nullable Object> items = new ArrayList<>();
    if (definition == shape.definition()) {
      skip(shape);
    } else {
      do {
        items.add(next(shape.children().get(0)));
      } while (first.nextRepetition() == shape.repetition());
    }
    return shape.type().kind() == DataType.Kind.MAP ? map(items) : items;
  }

  private Object map(List<@Nullable Object> items) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (Object item : items) {
      if (!(item instanceof Object[] pair)) {
        throw mismatch();
      }
      map.put(pair[0], pair[1]);
    }
    return map;
  }

  /** Steps over one entry of each leaf, which is all that a NULL or an empty list has. */
  private void skip(Shape shape) {
    int from = shape.leaves().get(0).index() - firstLeaf;
    for (int i = 0; i < shape.leaves().size(); i++) {
      cursors[from + i].advance();
    }
    if (++entriesOfRow > MAX_ENTRIES) {
      throw origin.error("a row has more than " + MAX_ENTRIES + " values, too many for the heap");
    }
  }

  private SieveException mismatch() {
    return origin.error("it is damaged: the levels of its fields do not fit together");
  }

  /** The next entry of one leaf. */
  private final class LeafCursor {
    private final ColumnPages pages;
    private ColumnPages.Place place;
    private DataPage page;
    int entry;

    LeafCursor(ColumnPages pages, long row) {
      this.pages = pages;
      this.place = pages.placeOf(row);
      this.page = pages.load(place);
      this.entry = page.startOf((int) (row - place.firstRow()));
    }

    /** The page that has the entry. */
    DataPage page() {
      if (!hasEntry()) {
        throw mismatch();
      }
      return page;
    }

    void advance() {
      if (!hasEntry()) {
        throw mismatch();
      }
      entry++;
    }

    /** It is 0 after the last entry, as it is where a row begins. */
    int nextRepetition() {
      return hasEntry() ? page.repetition(entry) : 0;
    }

    private boolean hasEntry() {
      ColumnPages.Place next = entry < page.entries() ? null : pages.after(place);
      if (next != null) {
        place = next;
        page = pages.load(next);
        entry = 0;
      }
      return entry < page.entries();
    }
  }
}
