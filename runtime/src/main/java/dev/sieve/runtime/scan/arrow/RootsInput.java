package dev.sieve.runtime.scan.arrow;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.scan.arrow.column.ArrayData;
import dev.sieve.runtime.scan.arrow.column.Region;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.ChunkSource;
import dev.sieve.runtime.scan.table.ColumnSample;
import dev.sieve.runtime.scan.table.Dataset;
import dev.sieve.runtime.scan.table.DictionaryEntries;
import dev.sieve.runtime.scan.table.Sampler;
import dev.sieve.runtime.scan.table.ScanColumn;
import dev.sieve.runtime.scan.table.ScanRun;
import dev.sieve.runtime.scan.types.Conversion;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.Origin;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A host's vectors, read in place. Their owner keeps them open and unchanged while a scan reads
 * them, which holds a reference to each buffer that it is reading.
 */
public final class RootsInput implements Dataset {
  private static final Origin ORIGIN = new Origin("a table of Arrow vectors");

  private final List<VectorSchemaRoot> roots;
  private final DictionaryProvider dictionaries;
  private final Schema schema;
  private final List<DataField> fields;

  /** A host may refill its vectors between queries, which shows in the number of rows. */
  private final LoadingCache<Long, Map<ScanColumn, Optional<ColumnSample>>> samples =
      CacheBuilder.newBuilder()
          .maximumSize(1)
          .build(CacheLoader.from(() -> new ConcurrentHashMap<>()));

  public RootsInput(List<VectorSchemaRoot> roots, DictionaryProvider dictionaries) {
    checkArgument(!roots.isEmpty(), "A table needs at least one root, which may have no rows");
    this.roots = List.copyOf(roots);
    this.dictionaries = dictionaries;
    this.schema = Vectors.schema(roots.get(0), dictionaries, ORIGIN);
    this.fields = ArrowTypes.fields(schema);
    for (VectorSchemaRoot root : roots) {
      Schema other = Vectors.schema(root, dictionaries, ORIGIN);
      checkArgument(
          schema.equals(other), "The roots of a table differ in schema: %s and %s", schema, other);
    }
  }

  @Override
  public Origin origin() {
    return ORIGIN;
  }

  @Override
  public List<DataField> fields() {
    return fields;
  }

  @Override
  public OptionalLong rowCount() {
    return OptionalLong.of(roots.stream().mapToLong(VectorSchemaRoot::getRowCount).sum());
  }

  @Override
  public @Nullable ColumnSample sample(ScanColumn column) {
    long rows = rowCount().orElseThrow();
    return samples
        .getUnchecked(rows)
        .computeIfAbsent(
            column, key -> Optional.ofNullable(Sampler.sample(key, Cursor::new, rows, rows)))
        .orElse(null);
  }

  @Override
  public Source open(List<DataField> planned, ScanRun run) {
    return new ChunkSource(new Cursor(run), run);
  }

  private static Vectors.Access viewing(Resources references) {
    return (ArrowBuf buffer, Origin origin) -> {
      buffer.getReferenceManager().retain();
      references.add(buffer::close);
      return Region.of(buffer, origin);
    };
  }

  private final class Cursor implements Chunk.Cursor {
    private final List<ArrowColumn> columns = new ArrayList<>();
    private final Iterator<VectorSchemaRoot> rest = roots.iterator();
    private final IdentityHashMap<Field, DictionaryEntries> entries = new IdentityHashMap<>();
    private final Resources dictionaryReferences = new Resources();

    Cursor(ScanRun run) {
      for (ScanColumn column : run.columns()) {
        int index = column.index();
        Conversion conversion = column.from(fields.get(index).type(), ORIGIN);
        columns.add(new ArrowColumn(index, schema.getFields().get(index), conversion));
      }
    }

    @Override
    public @Nullable Chunk next() {
      while (rest.hasNext()) {
        VectorSchemaRoot root = rest.next();
        if (root.getRowCount() > 0) {
          Resources references = new Resources();
          return Vectors.chunk(root, columns, this::dictionary, viewing(references), references);
        }
      }
      return null;
    }

    @Override
    public void close() {
      dictionaryReferences.close();
    }

    private DictionaryEntries dictionary(ArrowColumn column, Field field) {
      DictionaryEntries known = entries.get(field);
      if (known == null) {
        ArrayData array =
            Vectors.array(
                Vectors.dictionary(field, dictionaries),
                ArrowTypes.valuesOf(field),
                inner -> dictionary(column, inner),
                viewing(dictionaryReferences),
                column.origin());
        known = column.entries(field, List.of(array));
        entries.put(field, known);
      }
      return known;
    }
  }
}
