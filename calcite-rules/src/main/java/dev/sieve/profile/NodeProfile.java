package dev.sieve.profile;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * One node of a plan that has run.
 *
 * @param type the node's name in EXPLAIN, such as {@code SieveHashJoin}
 * @param attributes what EXPLAIN ANALYZE shows in the node's parentheses, in that order
 * @param estimatedRows the rows that the planner expected of it, before any join filter. It is
 *     empty if the statement was prepared while the connection had no listener
 * @param figures what the node did, or null if it is one of Calcite's
 */
@API(status = API.Status.STABLE)
public record NodeProfile(
    String type,
    Map<String, String> attributes,
    OptionalLong estimatedRows,
    @Nullable NodeFigures figures,
    List<NodeProfile> inputs) {
  /** Stands for the plan of a statement that has none. */
  public static final NodeProfile NONE =
      new NodeProfile("NoPlan", Map.of(), OptionalLong.empty(), null, List.of());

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
    String terms =
        attributes.entrySet().stream()
            .map(term -> term.getKey() + "=[" + term.getValue() + "]")
            .collect(Collectors.joining(", ", "(", ")"));
    Paragraph.append(text, depth, false, attributes.isEmpty() ? type : type + terms);
    if (figures != null) {
      String estimate =
          estimatedRows.isPresent() ? ", estimated rows = " + estimatedRows.getAsLong() : "";
      figures.lines(estimate).forEach(line -> Paragraph.append(text, depth, true, line));
    }
    inputs.forEach(input -> input.appendTo(text, depth + 1));
  }
}
