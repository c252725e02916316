package dev.sieve.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.AbstractIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.jspecify.annotations.Nullable;

/** Reads a generated table's Arrow file back as rows, with Arrow's own reader and not Sieve's. */
final class ArrowRows extends AbstractIterator<@Nullable Object[]> implements AutoCloseable {
  /**
   * The first strings of a column are shared between rows, as a generator's flags and names are.
   */
  private static final int SHARED_STRINGS = 256;

  private static final int LONG_DIGITS = 18;

  private final BufferAllocator allocator = new RootAllocator();
  private final ArrowFileReader reader;
  private final VectorSchemaRoot root;
  private final List<IntFunction<Object>> columns;
  private int next;

  ArrowRows(Path file) throws IOException {
    this.reader = new ArrowFileReader(FileChannel.open(file), allocator);
    this.root = reader.getVectorSchemaRoot();
    this.columns = root.getFieldVectors().stream().map(ArrowRows::values).toList();
  }

  private static IntFunction<Object> values(FieldVector vector) {
    if (vector instanceof DecimalVector decimals && decimals.getPrecision() <= LONG_DIGITS) {
      return row ->
          BigDecimal.valueOf(
              decimals.getDataBuffer().getLong((long) row * DecimalVector.TYPE_WIDTH),
              decimals.getScale());
    }
    if (vector instanceof VarCharVector strings) {
      Map<String, String> shared = new HashMap<>();
      return row -> {
        String text = new String(strings.get(row), UTF_8);
        return shared.size() < SHARED_STRINGS ? shared.computeIfAbsent(text, same -> same) : text;
      };
    }
    return vector instanceof TimeStampVector times ? times::get : vector::getObject;
  }

  @Override
  protected @Nullable Object @Nullable [] computeNext() {
    try {
      for (; next == root.getRowCount(); next = 0) {
        if (!reader.loadNextBatch()) {
          return endOfData();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    @Nullable Object[] row = new Object[columns.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = root.getVector(i).isNull(next) ? null : columns.get(i).apply(next);
    }
    next++;
    return row;
  }

  @Override
  public void close() throws IOException {
    try (allocator) {
      reader.close();
    }
  }
}
