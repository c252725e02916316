package dev.sieve.quidem;

import static org.junit.jupiter.api.Assertions.fail;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs every script on every target, or on those that its line {@code # Targets: ...} names. {@code
 * -Dscripts=lists} picks scripts by part of a name, and {@code -Dtargets=PARQUET} targets.
 */
class QuidemTest {
  private static final Pattern TARGETS = Pattern.compile("(?m)^# Targets: (.*)$");

  static List<Arguments> scriptsOnTargets() throws IOException, URISyntaxException {
    Path folder = Path.of(Resources.getResource("quidem/tables.sql").toURI()).getParent();
    String wanted = System.getProperty("scripts", "");
    List<Arguments> runs = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.sorted().toList()) {
        String name = file.getFileName().toString();
        if (name.endsWith(".iq") && name.contains(wanted)) {
          for (Target target : targets(file)) {
            if (target.name().contains(System.getProperty("targets", ""))) {
              runs.add(Arguments.of(Named.of(name, file), target));
            }
          }
        }
      }
    }
    return runs;
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("scriptsOnTargets")
  void scriptReproducesItself(Path script, Target target) throws IOException {
    String expected = Files.readString(script);
    String actual = Script.run(expected, target);
    if (!actual.equals(expected)) {
      Path output = Path.of("target", "quidem", target.name()).resolve(script.getFileName());
      Files.createDirectories(output.getParent());
      Files.writeString(output, actual);
      fail(firstDifference(expected, actual) + "\nAll the output is in " + output.toAbsolutePath());
    }
  }

  /** Shows the first paragraph that differs, since a paragraph is a query with its checks. */
  private static String firstDifference(String expected, String actual) {
    String[] wanted = expected.split("\n\n", -1);
    String[] got = actual.split("\n\n", -1);
    int i = Math.min(Arrays.mismatch(wanted, got), Math.min(wanted.length, got.length) - 1);
    return "Expected:\n" + wanted[i] + "\nbut got:\n" + got[i];
  }

  private static List<Target> targets(Path script) throws IOException {
    Matcher line = TARGETS.matcher(Files.readString(script));
    return line.find()
        ? Splitter.on(' ').splitToStream(line.group(1)).map(Target::valueOf).toList()
        : List.of(Target.values());
  }
}
