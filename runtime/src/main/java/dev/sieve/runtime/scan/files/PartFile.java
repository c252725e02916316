package dev.sieve.runtime.scan.files;

import dev.sieve.runtime.scan.types.DataField;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One file of a table, as a listing found it.
 *
 * @param partitions the {@code key=value} folders between the table's own and the file
 */
record PartFile(Path path, FileVersion version, List<Partition> partitions) {
  /** This file without the partitions that it has as columns, whose own values may differ. */
  PartFile without(List<DataField> columns) {
    List<Partition> rest = new ArrayList<>(partitions);
    rest.removeIf(
        partition ->
            columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(partition.key())));
    return rest.size() == partitions.size() ? this : new PartFile(path, version, rest);
  }
}
