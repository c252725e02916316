package dev.sieve.runtime.scan.files;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import dev.sieve.runtime.scan.table.ColumnSample;
import dev.sieve.runtime.scan.table.Sampler;
import dev.sieve.runtime.scan.table.ScanColumn;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.scan.types.Origin;
import dev.sieve.runtime.scan.types.Widening;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The files of a table at one time, with their common columns and what samples say of those. */
final class TableFiles {
  /** A sample is taken from at most this many files, from the first to the last. */
  private static final int SAMPLED_FILES = 16;

  /** Thousands of files have the same columns, and so share one list. */
  private static final Interner<List<DataField>> FIELDS = Interners.newWeakInterner();

  private final FileFormat format;
  private final List<PartFile> listed;
  private final List<PartFile> parts = new ArrayList<>();
  private final Map<Path, Header> headers = new HashMap<>();
  private final List<DataField> fields;
  private final long rows;
  private final Map<ScanColumn, Optional<ColumnSample>> samples = new ConcurrentHashMap<>();

  /** What is kept of each file, however many there are. */
  private record Header(FileVersion version, List<DataField> fields, long rows) {}

  /**
   * Reads the files that {@code earlier} does not know.
   *
   * @param single whether the table is one file for good, whose columns are then the table's
   */
  TableFiles(
      FileFormat format,
      List<PartFile> listed,
      boolean single,
      @Nullable TableFiles earlier,
      Origin origin) {
    this.format = format;
    this.listed = listed;
    CommonFields common = new CommonFields(origin);
    for (PartFile part : listed) {
      Header header = earlier == null ? null : earlier.headers.get(part.path());
      if (header == null || !header.version.equals(part.version())) {
        FileIndex index = index(part);
        header = new Header(part.version(), FIELDS.intern(index.fields()), index.rows());
      }
      headers.put(part.path(), header);
      PartFile read = part.without(header.fields);
      parts.add(read);
      common.add(read, header.fields);
    }
    this.fields = single ? header(parts.get(0)).fields : FIELDS.intern(common.finish());
    this.rows = rowsOf(parts);
  }

  boolean wasListedAs(List<PartFile> listing) {
    return listed.equals(listing);
  }

  List<PartFile> parts() {
    return parts;
  }

  List<DataField> fields() {
    return fields;
  }

  long rows() {
    return rows;
  }

  @Nullable ColumnSample sample(ScanColumn column) {
    if (column.index() >= fields.size() || !fields.get(column.index()).equals(column.field())) {
      return null;
    }
    return samples.computeIfAbsent(column, key -> Optional.ofNullable(take(key))).orElse(null);
  }

  private @Nullable ColumnSample take(ScanColumn column) {
    int count = Math.min(parts.size(), SAMPLED_FILES);
    List<PartFile> some =
        IntStream.range(0, count)
            .mapToObj(i -> parts.get((int) ((parts.size() - 1L) * i / Math.max(1, count - 1))))
            .toList();
    ColumnSample sample =
        Sampler.sample(
            column, run -> new PartCursor(format, some, fields, run), rowsOf(some), rows);
    if (sample == null) {
      return null;
    }
    long folders =
        parts.stream()
            .flatMap(part -> part.partitions().stream())
            .filter(partition -> partition.key().equals(column.field().name()))
            .distinct()
            .count();
    return folders > 0
        ? new ColumnSample((double) folders, sample.nullShare(), sample.range())
        : withSummaries(sample, column, some);
  }

  /** Footers know the range and the NULLs of all rows, though seldom the distinct values. */
  private ColumnSample withSummaries(ColumnSample sample, ScanColumn column, List<PartFile> some) {
    Range<Double> range = sample.range();
    long nulls = 0;
    for (PartFile part : some) {
      FileIndex index = index(part);
      int place = DataField.match(fields, index.fields())[column.index()];
      DataType stored = place < 0 ? null : index.fields().get(place).type();
      FileIndex.Summary summary =
          stored == null || !Widening.holds(column.field().type(), stored)
              ? null
              : index.summary(
                  new FileIndex.FileColumn(
                      place, column.from(stored, OpenFile.originOf(format, part.path()))));
      if (summary == null) {
        return sample;
      }
      nulls += summary.nulls();
      range = range == null || summary.range() == null ? range : range.span(summary.range());
    }
    return new ColumnSample(sample.distinct(), (double) nulls / rowsOf(some), range);
  }

  private FileIndex index(PartFile part) {
    try (OpenFile file = OpenFile.open(format, part.path())) {
      return file.index();
    }
  }

  private long rowsOf(List<PartFile> some) {
    return some.stream().mapToLong(part -> header(part).rows).reduce(0, LongMath::saturatedAdd);
  }

  private Header header(PartFile part) {
    return requireNonNull(headers.get(part.path()));
  }
}
