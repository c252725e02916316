package dev.sieve.jdbc.run;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.calcite.linq4j.Enumerator;

/**
 * Hands rows to a result set. Linq4j's iterator asks for the next row before it returns one, so a
 * row would wait for its successor, be lost to that one's error, or be overwritten by it.
 */
final class RowIterator<T> implements Iterator<T>, AutoCloseable {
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

  @Override
  public void close() {
    rows.close();
  }
}
