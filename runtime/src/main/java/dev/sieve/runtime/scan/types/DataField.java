package dev.sieve.runtime.scan.types;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A column of a dataset, or a field of a nested value. */
public record DataField(String name, DataType type, boolean nullable) {
  /** Files may have empty and repeated names. A name that is made up never takes a real one. */
  public static List<DataField> uniquelyNamed(List<DataField> fields) {
    Set<String> taken = new HashSet<>(Lists.transform(fields, DataField::name));
    Set<String> seen = new HashSet<>(Set.of(""));
    List<DataField> named = new ArrayList<>();
    for (DataField field : fields) {
      String name = field.name;
      if (!seen.add(name)) {
        String base = name.isEmpty() ? "f" + named.size() : name;
        name = base;
        for (int suffix = 1; !taken.add(name); suffix++) {
          name = base + "_" + suffix;
        }
      }
      named.add(new DataField(name, field.type, field.nullable));
    }
    return List.copyOf(named);
  }

  /**
   * For each wanted field, the index of the stored one of its name, or -1. Names match in any case
   * where that is not ambiguous, as they do in the tools that write the files.
   */
  public static int[] match(List<DataField> wanted, List<DataField> stored) {
    Map<String, Integer> exact = new HashMap<>();
    for (int i = 0; i < stored.size(); i++) {
      exact.put(stored.get(i).name, i);
    }
    int[] indices = new int[wanted.size()];
    for (int i = 0; i < indices.length; i++) {
      indices[i] = Objects.requireNonNullElse(exact.remove(wanted.get(i).name), -1);
    }
    Map<String, Integer> folded = new HashMap<>();
    exact.forEach((name, index) -> folded.merge(fold(name), index, (one, other) -> -1));
    for (int i = 0; i < indices.length && !folded.isEmpty(); i++) {
      if (indices[i] < 0) {
        indices[i] = Objects.requireNonNullElse(folded.remove(fold(wanted.get(i).name)), -1);
      }
    }
    return indices;
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return name + " " + type + (nullable ? "" : " NOT NULL");
  }
}
