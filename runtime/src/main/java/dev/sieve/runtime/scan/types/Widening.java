package dev.sieve.runtime.scan.types;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.scan.types.DataType.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds one type for a column that the files of a table store in different ones. */
public final class Widening {
  /** By an integer's bytes, the digits of its greatest value. */
  private static final int[] DIGITS = {0, 3, 5, 0, 10, 0, 0, 0, 20};

  private Widening() {}

  /** Whether a column of the wanted type can show the stored values. */
  public static boolean holds(DataType wanted, DataType stored) {
    return wanted.equals(common(wanted, stored));
  }

  /** The narrowest type that holds both, or null if they conflict. */
  public static @Nullable DataType common(DataType a, DataType b) {
    if (a.equals(b) || b.kind() == Kind.NULL || a.kind() == Kind.UNKNOWN) {
      return a;
    } else if (a.kind() == Kind.NULL || b.kind() == Kind.UNKNOWN) {
      return b;
    } else if (isNumber(a) && isNumber(b)) {
      return number(a, b);
    } else if (a.kind() != b.kind()) {
      return null;
    } else if (a.isTime()) {
      return a.scale() > b.scale() ? a : b;
    }
    return a.kind() == Kind.BINARY ? DataType.of(Kind.BINARY) : nested(a, b);
  }

  /** The type with signed numbers for the unsigned ones in it, which JDBC's arrays cannot give. */
  public static DataType withSignedChildren(DataType type) {
    List<DataField> children = new ArrayList<>();
    for (DataField child : type.children()) {
      DataType own = child.type();
      DataType signed =
          own.kind() == Kind.UNSIGNED
              ? requireNonNull(number(own, DataType.sized(Kind.SIGNED, 1)))
              : withSignedChildren(own);
      children.add(new DataField(child.name(), signed, true));
    }
    return children.isEmpty() ? type : DataType.nested(type.kind(), List.copyOf(children));
  }

  private static boolean isNumber(DataType type) {
    return type.isInteger() || type.kind() == Kind.FLOAT || type.kind() == Kind.DECIMAL;
  }

  private static @Nullable DataType number(DataType a, DataType b) {
    if (a.kind() == Kind.FLOAT || b.kind() == Kind.FLOAT) {
      return DataType.sized(Kind.FLOAT, Double.BYTES);
    } else if (a.isInteger() && a.kind() == b.kind()) {
      return a.size() > b.size() ? a : b;
    } else if (a.isInteger() && b.isInteger()) {
      int bytes = Math.max(signedBytes(a), signedBytes(b));
      if (bytes <= Long.BYTES) {
        return DataType.sized(Kind.SIGNED, bytes);
      }
    }
    int scale = Math.max(a.scale(), b.scale());
    int digits = Math.max(wholeDigits(a), wholeDigits(b)) + scale;
    return digits > DataType.MAX_DIGITS ? null : DataType.decimal(digits, scale);
  }

  private static int signedBytes(DataType integer) {
    return integer.kind() == Kind.SIGNED ? integer.size() : 2 * integer.size();
  }

  private static int wholeDigits(DataType type) {
    if (type.kind() == Kind.SIGNED && type.size() == Long.BYTES) {
      return DIGITS[Long.BYTES] - 1;
    }
    return type.isInteger() ? DIGITS[type.size()] : type.size() - type.scale();
  }

  private static @Nullable DataType nested(DataType a, DataType b) {
    List<DataField> children = new ArrayList<>(a.children());
    int[] places = DataField.match(b.children(), a.children());
    for (int i = 0; i < places.length; i++) {
      if (places[i] < 0) {
        children.add(b.children().get(i));
        continue;
      }
      DataField own = children.get(places[i]);
      DataType type = common(own.type(), b.child(i));
      if (type == null) {
        return null;
      }
      children.set(places[i], new DataField(own.name(), type, true));
    }
    return DataType.nested(a.kind(), List.copyOf(children));
  }
}
