package dev.sieve.runtime.vector;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Batches that are cut by their bytes. */
class BoundedStreamTest {
  @Test
  void piecesAreBoundedAndKeepEveryRowInOrder() {
    Random random = new Random(1);
    List<String> texts =
        IntStream.rangeClosed(0, 21).mapToObj(bits -> "x".repeat(1 << bits)).toList();
    for (int round = 0; round < 50; round++) {
      int longest = 1 + random.nextInt(texts.size());
      int cluster = random.nextInt(4096);
      Object[] values =
          IntStream.range(0, 4096)
              .mapToObj(row -> texts.get(row < cluster ? 0 : random.nextInt(longest)))
              .toArray();
      int[] rows = IntStream.range(0, 4096).filter(row -> random.nextInt(4) > 0).toArray();
      BatchStream pieces =
          BatchStream.of(new Batch(new Column[] {new ValueColumn(values)}, rows, rows.length))
              .bounded();
      List<Integer> seen = new ArrayList<>();
      for (Batch piece = pieces.next(); piece != null; piece = pieces.next()) {
        long bytes = 0;
        for (int i = 0; i < piece.size(); i++) {
          seen.add(piece.rows()[i]);
          bytes += values[piece.rows()[i]].toString().length();
        }
        assertTrue(piece.size() == 1 || bytes <= Batch.MAX_BYTES);
      }
      assertEquals(IntStream.of(rows).boxed().toList(), seen);
    }
  }

  @Test
  void valuesThatAreKnownToBeShortAreNotRead() {
    Column unread =
        new Column() {
          @Override
          public @Nullable Object get(int row) {
            throw new AssertionError();
          }

          @Override
          public long maxBytes() {
            return 200;
          }
        };
    Batch batch = new Batch(new Column[] {unread}, 4096);
    assertSame(batch, BatchStream.of(batch).bounded().next());
  }
}
