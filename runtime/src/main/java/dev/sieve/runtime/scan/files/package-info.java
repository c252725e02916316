/**
 * Tables that are files or folders of files, in any format: which files belong to one, their
 * partitions, their common columns, and what happens when they change. Calls {@code table}.
 */
@NullMarked
package dev.sieve.runtime.scan.files;

import org.jspecify.annotations.NullMarked;
