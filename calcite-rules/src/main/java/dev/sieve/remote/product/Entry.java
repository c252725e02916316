package dev.sieve.remote.product;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One line of a product's list: a call in Calcite's syntax with kinds for its operands, and after
 * {@code =>} its spelling, if that differs.
 *
 * <pre>
 * ABS(int|decimal)
 * int / nonzero  => $1 DIV $2
 * </pre>
 *
 * <table>
 *   <caption>Kinds</caption>
 *   <tr><td>{@code int decimal real double text char boolean date time timestamp uuid binary}
 *       <td>Values of these types. {@code text} is a VARCHAR or a literal, {@code char} any other CHAR
 *   <tr><td>{@code exact float number ordered value}<td>Short for several of those
 *   <tr><td>{@code positive natural nonzero}<td>Literals: integers from 1 or 0, and numbers but 0
 *   <tr><td>{@code blank word}<td>Literals: one blank, and text without a backslash or a bracket
 *   <tr><td>{@code months days span}<td>Intervals, written as a count of months, days or milliseconds
 *   <tr><td>{@code varchar seconds millis}<td>Targets of a cast: VARCHAR(n), TIMESTAMP(0), TIMESTAMP(3)
 *   <tr><td>{@code year both} and so on<td>Keywords
 * </table>
 *
 * <p>In a spelling, {@code $1} is the first operand, {@code $p} and {@code $s} are the precision
 * and the scale of the result, and {@code $w} is the place of an aggregate's OVER clause.
 *
 * @param shape the call with an underscore for each operand
 * @param operands the kinds that each operand may have
 */
public record Entry(String shape, List<List<String>> operands, String spelling) {
  private static final Pattern KINDS = Pattern.compile("\\b[a-z]+(\\|[a-z]+)*+");
  private static final Map<String, String> GROUPS =
      Map.of(
          "exact", "int|decimal",
          "float", "real|double",
          "number", "int|decimal|real|double",
          "ordered", "int|decimal|real|double|text|char|date|time|timestamp",
          "value", "int|decimal|real|double|text|char|date|time|timestamp|boolean|uuid|binary");

  /** Reads a list. Lines that start with {@code #} are comments, and indented ones continue. */
  static List<Entry> parse(String list) {
    return list.replaceAll("\n +", " ")
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(Entry::of)
        .toList();
  }

  private static Entry of(String line) {
    List<String> sides = Splitter.on("=>").trimResults().splitToList(line);
    List<List<String>> operands = new ArrayList<>();
    String plain =
        KINDS
            .matcher(sides.get(0))
            .replaceAll(
                kinds -> {
                  operands.add(expand(kinds.group()));
                  return "\\$" + operands.size();
                });
    return new Entry(
        plain.replaceAll("\\$\\d", "_"),
        List.copyOf(operands),
        sides.size() > 1 ? sides.get(1) : plain + "$w");
  }

  private static List<String> expand(String kinds) {
    return Splitter.on('|')
        .splitToStream(kinds)
        .flatMap(kind -> Splitter.on('|').splitToStream(GROUPS.getOrDefault(kind, kind)))
        .toList();
  }

  /** Whether it takes operands that have these kinds. */
  boolean takes(List<Set<String>> kinds) {
    return IntStream.range(0, operands.size())
        .noneMatch(i -> Collections.disjoint(operands.get(i), kinds.get(i)));
  }
}
