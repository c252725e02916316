package dev.sieve.runtime.scan.files;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.scan.types.Origin;
import dev.sieve.runtime.scan.types.Widening;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Finds the columns of a table from those of its files. */
final class CommonFields {
  private final Origin origin;
  private final List<DataField> fields = new ArrayList<>();

  /** For each field, the file that last widened it, and the type that it has there. */
  private final List<Witness> witnesses = new ArrayList<>();

  private final Set<List<DataField>> seen = Sets.newIdentityHashSet();
  private final Map<String, DataType> partitions = new LinkedHashMap<>();
  private final Map<String, Path> partitioned = new HashMap<>();

  private record Witness(Path file, DataType type) {}

  CommonFields(Origin origin) {
    this.origin = origin;
  }

  void add(PartFile part, List<DataField> own) {
    if (seen.add(own)) {
      add(own, field -> part.path());
    }
    for (Partition partition : part.partitions()) {
      partitioned.putIfAbsent(partition.key(), part.path());
      partitions.merge(
          partition.key(),
          partition.type(),
          (a, b) -> Objects.requireNonNullElse(Widening.common(a, b), Partition.TEXT));
    }
  }

  /** All are nullable, since a later file may lack any. The partitions come last. */
  List<DataField> finish() {
    List<DataField> keys = new ArrayList<>();
    partitions.forEach(
        (key, type) -> {
          boolean text =
              fields.stream()
                  .filter(field -> field.name().equalsIgnoreCase(key))
                  .findFirst()
                  .map(field -> field.type().equals(Partition.TEXT))
                  .orElse(type.kind() == DataType.Kind.NULL);
          keys.add(new DataField(key, text ? Partition.TEXT : type, true));
        });
    add(keys, key -> requireNonNull(partitioned.get(key.name())));
    return List.copyOf(fields);
  }

  private void add(List<DataField> own, Function<DataField, Path> file) {
    int[] places = DataField.match(own, fields);
    for (int i = 0; i < places.length; i++) {
      DataField field = own.get(i);
      Witness witness = new Witness(file.apply(field), field.type());
      if (places[i] < 0) {
        fields.add(new DataField(field.name(), field.type(), true));
        witnesses.add(witness);
        continue;
      }
      DataField known = fields.get(places[i]);
      DataType common = Widening.common(known.type(), field.type());
      if (common == null) {
        Witness other = witnesses.get(places[i]);
        throw origin
            .column(known.name())
            .error(
                "it is %s in %s, but %s in %s"
                    .formatted(other.type, other.file, witness.type, witness.file));
      } else if (!common.equals(known.type())) {
        fields.set(places[i], new DataField(known.name(), common, true));
        witnesses.set(places[i], witness);
      }
    }
  }
}
