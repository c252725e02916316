package dev.sieve.runtime.scan.parquet;

import dev.sieve.runtime.scan.parquet.page.Leaf;
import dev.sieve.runtime.scan.types.DataType;
import java.util.List;

/**
 * A field of a file, with the levels that tell its NULLs and its lists from its leaves' entries.
 *
 * @param definition the least definition level at which it is not NULL. A list has an item from the
 *     next level on
 * @param repetition for a list or a map, the level of each item but the first
 * @param children a struct's fields, a list's item, or the struct of a map's key and value
 * @param leaves the primitive columns beneath it, whose indices are consecutive
 */
record Shape(
    DataType type, int definition, int repetition, List<Shape> children, List<Leaf> leaves) {

  static Shape of(DataType type, int definition, int repetition, List<Shape> children) {
    return new Shape(
        type,
        definition,
        repetition,
        children,
        children.stream().flatMap(child -> child.leaves.stream()).toList());
  }
}
