package dev.sieve.remote.text;

import org.apache.calcite.rel.type.RelDataType;

/** One value in a statement. */
public sealed interface ValuePlaceholder extends Placeholder {
  /** A parameter of the statement that Sieve was given. */
  record Bound(int index, RelDataType type) implements ValuePlaceholder {
    @Override
    public void write(SqlText out, Arguments arguments) {
      SqlValues.writeParameter(out, arguments.context().variables().apply("?" + index), type);
    }
  }

  /** A value of an outer row. It is written with its type, since it may stand anywhere. */
  record Outer(int index, RelDataType type) implements ValuePlaceholder {
    @Override
    public void write(SqlText out, Arguments arguments) {
      RowsPlaceholder.writeTyped(out, arguments.context().variables().apply("?" + index), type);
    }
  }

  /** A literal that Calcite's dialects would change, or fail to quote. */
  record Literal(Object value, RelDataType type) implements ValuePlaceholder {
    @Override
    public void write(SqlText out, Arguments arguments) {
      outline(out);
    }

    @Override
    public void outline(SqlText out) {
      SqlValues.write(out, value, type);
    }
  }
}
