package dev.sieve.runtime.scan.files;

import java.nio.file.Path;
import java.util.List;

/**
 * One file of a table, as a listing found it.
 *
 * @param partitions the {@code key=value} folders between the table's own and the file
 */
record PartFile(Path path, FileVersion version, List<Partition> partitions) {}
