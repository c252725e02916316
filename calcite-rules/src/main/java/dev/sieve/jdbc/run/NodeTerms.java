package dev.sieve.jdbc.run;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.externalize.RelWriterImpl;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Pair;

/** What EXPLAIN prints for one node, with the names of columns in place of their numbers. */
final class NodeTerms {
  /** An expression that shares its parts can be exponentially long when written out. */
  private static final int MAX_LENGTH = 400;

  /** A quoted text, which stays as it is, or a reference to an input column or an expression. */
  private static final Pattern REFERENCE =
      Pattern.compile("'[^']*+'|(?<![\\w$])\\$(t?)(\\d{1,9})\\b");

  private final List<String> columns = new ArrayList<>();
  private final ImmutableMap.Builder<String, String> terms = ImmutableMap.builder();

  private NodeTerms(RelNode rel) {
    List<RelNode> inputs = rel.getInputs();
    if (rel instanceof BiRel) {
      List<String> left = inputs.get(0).getRowType().getFieldNames();
      List<String> right = inputs.get(1).getRowType().getFieldNames();
      Set<String> both = Sets.intersection(Set.copyOf(left), Set.copyOf(right));
      left.forEach(name -> columns.add(both.contains(name) ? "left." + name : name));
      right.forEach(name -> columns.add(both.contains(name) ? "right." + name : name));
    } else if (!inputs.isEmpty()) {
      columns.addAll(inputs.get(0).getRowType().getFieldNames());
    }
  }

  static Map<String, String> of(RelNode rel) {
    NodeTerms node = new NodeTerms(rel);
    if (rel instanceof Calc calc) {
      node.addProgram(calc.getProgram());
    } else {
      node.addExplained(rel);
    }
    return node.terms.buildKeepingLast();
  }

  private void addExplained(RelNode rel) {
    rel.explain(
        new RelWriterImpl(new PrintWriter(Writer.nullWriter())) {
          @Override
          protected void explain_(RelNode node, List<Pair<String, Object>> values) {
            for (Pair<String, Object> term : values) {
              if (!(term.right instanceof RelNode)) {
                terms.put(term.left, text(rel, term.left, term.right));
              }
            }
          }
        });
  }

  private String text(RelNode rel, String name, Object value) {
    if (rel instanceof Aggregate grouping && name.equals("group")) {
      return names(grouping.getGroupSet());
    } else if (rel instanceof Aggregate grouping && name.equals("groups")) {
      return grouping.getGroupSets().stream()
          .map(set -> "(" + names(set) + ")")
          .collect(Collectors.joining(", "));
    }
    String text = String.valueOf(value);
    return name.equals("sql") ? text : named(text, List.of());
  }

  private void addProgram(RexProgram program) {
    List<String> expressions = new ArrayList<>();
    for (RexNode expression : program.getExprList()) {
      expressions.add(
          expression instanceof RexInputRef column
              ? columns.get(column.getIndex())
              : Ascii.truncate(named(expression.toString(), expressions), MAX_LENGTH, "..."));
    }
    RexLocalRef condition = program.getCondition();
    if (condition != null) {
      terms.put("condition", expressions.get(condition.getIndex()));
    }
    List<String> names = program.getOutputRowType().getFieldNames();
    terms.put(
        "columns",
        IntStream.range(0, names.size())
            .mapToObj(
                i -> {
                  String value = expressions.get(program.getProjectList().get(i).getIndex());
                  return value.equals(names.get(i)) ? value : value + " AS " + names.get(i);
                })
            .collect(Collectors.joining(", ")));
  }

  private String names(ImmutableBitSet set) {
    return set.asList().stream().map(columns::get).collect(Collectors.joining(", "));
  }

  private String named(String text, List<String> expressions) {
    return text.indexOf('$') < 0
        ? text
        : REFERENCE
            .matcher(text)
            .replaceAll(
                found -> {
                  List<String> known = "t".equals(found.group(1)) ? expressions : columns;
                  int index = found.group(2) == null ? -1 : Integer.parseInt(found.group(2));
                  return Matcher.quoteReplacement(
                      index >= 0 && index < known.size() ? known.get(index) : found.group());
                });
  }
}
