package dev.sieve.profile;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One node of a plan that has run.
 *
 * @param type the node's name in EXPLAIN, such as {@code SieveHashJoin}
 * @param attributes what EXPLAIN shows in the node's parentheses, in that order
 * @param figures what the node did, or null if it is one of Calcite's
 */
public record NodeProfile(
    String type,
    Map<String, String> attributes,
    @Nullable NodeFigures figures,
    List<NodeProfile> inputs) {
  public NodeProfile {
    attributes = ImmutableMap.copyOf(attributes);
    inputs = List.copyOf(inputs);
  }

  /** This node and its inputs, as EXPLAIN ANALYZE prints them. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    appendTo(text, 0);
    return text.toString();
  }

  void appendTo(StringBuilder text, int depth) {
    text.append("  ".repeat(depth)).append(type);
    if (!attributes.isEmpty()) {
      text.append(
          attributes.entrySet().stream()
              .map(term -> term.getKey() + "=[" + term.getValue() + "]")
              .collect(Collectors.joining(", ", "(", ")")));
    }
    if (figures != null) {
      text.append(": ").append(figures);
    }
    text.append('\n');
    inputs.forEach(input -> input.appendTo(text, depth + 1));
  }
}
