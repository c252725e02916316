package dev.sieve.jdbc.run;

import dev.sieve.runtime.scan.rows.ResultRow;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;

/**
 * Hands rows to a result set. Linq4j's iterator asks for the next row before it returns one, so a
 * row would wait for its successor, be lost to that one's error, or be overwritten by it.
 */
public final class RowIterator<T> implements Iterator<T>, AutoCloseable {
  private final Enumerator<T> rows;
  private boolean moved = true;
  private boolean hasRow;

  /** Makes the first row, so that {@code execute} runs the statement and reports its failure. */
  RowIterator(Enumerator<T> rows) {
    this.rows = rows;
    this.hasRow = rows.moveNext();
  }

  @Override
  public boolean hasNext() {
    if (!moved) {
      hasRow = rows.moveNext();
      moved = true;
    }
    return hasRow;
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    moved = false;
    return rows.current();
  }

  /** Before the first row is taken: where the rows can be read without being made, or null. */
  public @Nullable ResultRow readInPlace(int width) {
    return hasRow && rows instanceof QueryRun<T> run ? run.readInPlace(width) : null;
  }

  /** Goes to the next row, if there is one, without making it. */
  public boolean skipToNext() {
    boolean more = hasNext();
    moved = !more;
    return more;
  }

  @Override
  public void close() {
    rows.close();
  }
}
