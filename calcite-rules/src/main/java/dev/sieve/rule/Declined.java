package dev.sieve.rule;

import com.google.common.base.Ascii;
import com.google.common.collect.MapMaker;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;

/** Remembers why a predicate or a join of a statement was left to Calcite, for EXPLAIN ANALYZE. */
public final class Declined {
  private static final int MAX_SUBJECT_LENGTH = 120;

  /** A cluster lives as long as the planning of one statement. */
  private static final Map<RelOptCluster, Set<String>> NOTES = new MapMaker().weakKeys().makeMap();

  private Declined() {}

  /** Notes that {@code subject} was left to Calcite because of {@code reason}. */
  public static void note(RelOptCluster cluster, Object subject, String reason) {
    String text = Ascii.truncate(subject.toString(), MAX_SUBJECT_LENGTH, "...");
    NOTES
        .computeIfAbsent(cluster, key -> Collections.synchronizedSet(new LinkedHashSet<>()))
        .add(text + ": " + reason);
  }

  /** The notes on a statement, each once, in the order in which they were made. */
  public static List<String> notes(RelOptCluster cluster) {
    return List.copyOf(NOTES.getOrDefault(cluster, Set.of()));
  }
}
