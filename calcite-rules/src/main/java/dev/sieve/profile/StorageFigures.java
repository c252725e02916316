package dev.sieve.profile;

import java.util.StringJoiner;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * How a node laid out its table, and what it wrote to disk.
 *
 * @param layout "shared", "partitioned" or "spilled", or null if it has no table
 * @param partitions the parts into which its rows were split, at all levels
 * @param bytesSpilled the bytes that it wrote to disk
 */
@API(status = API.Status.STABLE)
public record StorageFigures(@Nullable String layout, long partitions, long bytesSpilled) {
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ");
    if (layout != null) {
      text.add("layout = " + layout);
    }
    if (partitions > 0) {
      text.add("partitions = " + partitions);
    }
    if (bytesSpilled > 0) {
      text.add("bytes spilled = " + bytesSpilled);
    }
    return text.toString();
  }
}
