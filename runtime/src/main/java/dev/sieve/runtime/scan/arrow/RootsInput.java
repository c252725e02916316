package dev.sieve.runtime.scan.arrow;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.scan.arrow.column.ArrayData;
import dev.sieve.runtime.scan.arrow.column.DictionaryEntries;
import dev.sieve.runtime.scan.arrow.column.Origin;
import dev.sieve.runtime.scan.arrow.column.Region;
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
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A host's vectors, read in place. A scan holds a reference to each buffer that it is reading. */
final class RootsInput extends ArrowInput {
  private final List<VectorSchemaRoot> roots;
  private final DictionaryProvider dictionaries;
  private final Schema schema;

  /** A host may refill its vectors between queries, which shows in the number of rows. */
  private final LoadingCache<OptionalLong, Map<Integer, Optional<ColumnSample>>> samples =
      CacheBuilder.newBuilder()
          .maximumSize(1)
          .build(CacheLoader.from(() -> new ConcurrentHashMap<>()));

  RootsInput(List<VectorSchemaRoot> roots, DictionaryProvider dictionaries) {
    super("a table of Arrow vectors");
    checkArgument(!roots.isEmpty(), "A table needs at least one root, which may have no rows");
    this.roots = List.copyOf(roots);
    this.dictionaries = dictionaries;
    this.schema = Vectors.schema(roots.get(0), dictionaries, origin);
    for (VectorSchemaRoot root : roots) {
      Schema other = Vectors.schema(root, dictionaries, origin);
      checkArgument(
          schema.equals(other), "The roots of a table differ in schema: %s and %s", schema, other);
    }
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public OptionalLong rowCount() {
    return OptionalLong.of(roots.stream().mapToLong(VectorSchemaRoot::getRowCount).sum());
  }

  @Override
  Chunk.Cursor open(Schema planned, List<ScanColumn> columns) {
    return new Cursor(columns);
  }

  @Override
  Map<Integer, Optional<ColumnSample>> samples() {
    return samples.getUnchecked(rowCount());
  }

  private static Vectors.Access viewing(Resources references) {
    return (ArrowBuf buffer, Origin origin) -> {
      buffer.getReferenceManager().retain();
      references.add(buffer::close);
      return Region.of(buffer, origin);
    };
  }

  private final class Cursor implements Chunk.Cursor {
    private final List<ScanColumn> columns;
    private final Iterator<VectorSchemaRoot> rest = roots.iterator();
    private final IdentityHashMap<ScanColumn, DictionaryEntries> entries = new IdentityHashMap<>();
    private final Resources dictionaryReferences = new Resources();

    Cursor(List<ScanColumn> columns) {
      this.columns = columns;
    }

    @Override
    public @Nullable Chunk next() {
      while (rest.hasNext()) {
        VectorSchemaRoot root = rest.next();
        if (root.getRowCount() > 0) {
          Resources references = new Resources();
          return Vectors.chunk(
              root,
              columns,
              column -> entries.computeIfAbsent(column, this::dictionary),
              viewing(references),
              references,
              origin);
        }
      }
      return null;
    }

    @Override
    public void close() {
      dictionaryReferences.close();
    }

    private DictionaryEntries dictionary(ScanColumn column) {
      Origin own = column.origin(origin);
      ArrayData array =
          Vectors.array(
              Vectors.dictionary(column, dictionaries), viewing(dictionaryReferences), own);
      return new DictionaryEntries(List.of(array), column.format(), own);
    }
  }
}
