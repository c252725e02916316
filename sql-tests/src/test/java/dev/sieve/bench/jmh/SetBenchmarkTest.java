package dev.sieve.bench.jmh;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each contender is timed on the workload that the report names. */
class SetBenchmarkTest {
  @ParameterizedTest
  @ValueSource(strings = {"ONE_PROBE", LongSetBenchmark.FASTUTIL, LongSetBenchmark.HASH_SET})
  void halfOfTheIntegersThatAreNotNullHit(String contender) {
    for (int keyBits : new int[] {32, 64}) {
      LongSetBenchmark benchmark = new LongSetBenchmark();
      benchmark.workload = new SetCase(keyBits, 64, 0, 50, 20).parameter();
      benchmark.contender = contender;
      benchmark.prepare();
      assertEquals(0.4, hitRate(benchmark.probe()), 0.02);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {StringSetBenchmark.STRINGS, StringSetBenchmark.UTF8, LongSetBenchmark.HASH_SET})
  void aTenthOfTheStringsHit(String contender) {
    StringSetBenchmark benchmark = new StringSetBenchmark();
    benchmark.workload = new SetCase(32, 64, 1_000_000, 10, 0).parameter();
    benchmark.contender = contender;
    benchmark.prepare();
    assertEquals(0.1, hitRate(benchmark.probe()), 0.02);
  }

  private static double hitRate(byte[] hits) {
    return IntStream.range(0, hits.length).map(i -> hits[i]).average().orElseThrow();
  }
}
