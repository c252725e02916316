package dev.sieve.quidem;

import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.hydromatic.quidem.Command;
import net.hydromatic.quidem.Quidem;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.runtime.Hook;

/**
 * Runs one Quidem script on one target. A script starts with {@code !use tables}. Besides Quidem's
 * commands it has {@link NodesCommand}, {@link StockFaultCommand}, and the variables {@code heap}
 * and {@code arrow} for {@code !if} around a whole plan of Sieve's.
 */
final class Script {
  private static final Pattern FAULT = Pattern.compile("right \\(stock (is wrong|fails)\\)");

  private final Target target;
  private final AtomicReference<RelRoot> lastPlan = new AtomicReference<>();

  private Script(Target target) {
    this.target = target;
  }

  /** Returns the script with what really happened in it, which is the same text if it passes. */
  static String run(String text, Target target) {
    Script script = new Script(target);
    StringWriter output = new StringWriter();
    Quidem.Config config =
        Quidem.configBuilder()
            .withReader(new StringReader(text))
            .withWriter(output)
            .withConnectionFactory((name, reference) -> target.connect())
            .withCommandHandler(script::parse)
            .withEnv(variable -> variable.equalsIgnoreCase(target.name()))
            .withStackLimit(2000)
            .build();
    // The hook spares each query a second planning for EXPLAIN.
    Consumer<RelRoot> keep = script.lastPlan::set;
    Hook.Closeable hook = Hook.PLAN_BEFORE_IMPLEMENTATION.addThread(keep);
    try (hook) {
      new Quidem(config).execute();
    }
    return output.toString().replace(System.lineSeparator(), "\n");
  }

  private Command parse(List<String> lines, List<String> content, String line) {
    List<String> words = List.of(line.split(" "));
    if (words.get(0).equals("nodes")) {
      return new NodesCommand(
          lines, words.subList(1, words.size()), target, () -> lastPlan.getAndSet(null).rel);
    }
    Matcher fault = FAULT.matcher(line);
    return fault.matches()
        ? new StockFaultCommand(lines, content, target, fault.group(1).equals("fails"))
        : null;
  }
}
