package dev.sieve.profile;

import org.apiguardian.api.API;

/**
 * What a scan did not read, because no row in it could pass the query's conditions.
 *
 * @param files the files that the names of their folders ruled out
 * @param groups the row groups and record batches that were ruled out whole
 * @param rows the rows of those, and of the pages that were ruled out in the other groups
 */
@API(status = API.Status.STABLE)
public record SkipFigures(long files, long groups, long rows) {
  @Override
  public String toString() {
    return (files == 0 ? "" : "files skipped = " + files + ", ")
        + (groups == 0 ? "" : "groups skipped = " + groups + ", ")
        + "rows skipped = "
        + rows;
  }
}
