package dev.sieve.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs random statements on values of up to a megabyte, from several clients, in a JVM of 128 MB
 * that exits if its heap is ever full. {@code -Dheap.statements=5000} makes the run long, {@code
 * -Dheap.first=N} starts it at another seed, and {@code -Dheap.collector=Serial} changes the
 * collector.
 */
class SmallHeapTest {
  private static final int SHORT_RUN = 40;

  @Test
  void eachStatementIsAnsweredOrRefusedAndLeavesNothing(@TempDir Path folder)
      throws IOException, InterruptedException {
    for (LongTexts texts : LongTexts.values()) {
      texts.write(folder);
    }
    int statements = Integer.getInteger("heap.statements", SHORT_RUN);
    Path output = folder.resolve("output");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:+Use" + System.getProperty("heap.collector", "G1") + "GC",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=" + (statements > SHORT_RUN ? 4 : 1),
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeapClients.class.getName(),
                folder.toString(),
                System.getProperty("heap.first", "0"),
                Integer.toString(statements))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertTrue(child.waitFor(1, TimeUnit.HOURS));
      System.out.print(Files.readString(output));
      assertEquals(0, child.exitValue());
    } finally {
      child.destroyForcibly();
    }
  }
}
