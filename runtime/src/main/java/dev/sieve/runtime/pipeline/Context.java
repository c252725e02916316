package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.Settings;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an operator needs to start one run.
 *
 * @param execution the state of the whole statement
 * @param generated the objects that generated code made for this run, by {@link Slot}
 * @param variables the statement's parameters ({@code ?0}, {@code ?1}, ...) and other variables
 * @param limited whether the consumer is expected to stop early, so that sources must not read
 *     ahead
 * @param prompt whether rows go on to the caller as they come, so that none may wait for a source
 *     that blocks
 * @param fedBack the joins, by node id, of which one input is fed from their own output, and so
 *     must be streamed. True stands for the left input
 */
public record Context(
    Execution execution,
    List<Object> generated,
    Function<String, @Nullable Object> variables,
    boolean limited,
    boolean prompt,
    Map<Integer, Boolean> fedBack) {

  /** A context outside the step of a recursion. */
  public Context(
      Execution execution,
      List<Object> generated,
      Function<String, @Nullable Object> variables,
      boolean limited,
      boolean prompt) {
    this(execution, generated, variables, limited, prompt, Map.of());
  }

  /** A context that is prompt only if it is limited. */
  public Context(
      Execution execution,
      List<Object> generated,
      Function<String, @Nullable Object> variables,
      boolean limited) {
    this(execution, generated, variables, limited, limited);
  }

  /** The place of one generated object. */
  public record Slot<T>(int index, Class<T> type) {}

  public <T> T get(Slot<T> slot) {
    return slot.type().cast(generated.get(slot.index()));
  }

  public Settings settings() {
    return execution.settings();
  }

  /** The context of an input that is read to its end. */
  public Context unlimited() {
    return limited || prompt ? new Context(execution, generated, variables, false) : this;
  }

  /** This context, with other {@link #fedBack} joins. */
  public Context feedingBack(Map<Integer, Boolean> joins) {
    return new Context(execution, generated, variables, limited, prompt, joins);
  }
}
