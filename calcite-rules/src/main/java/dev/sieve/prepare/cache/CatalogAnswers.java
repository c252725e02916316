package dev.sieve.prepare.cache;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.ViewTable;
import org.jspecify.annotations.Nullable;

/**
 * What planning learned from the schemas: every name that it looked for, found or not, with the
 * answer. It is filled on one thread, and only read once the plan is cached.
 */
public final class CatalogAnswers {
  /** A schema's own question comes before those that are put to it. */
  private final Map<Question, Object> answers = new LinkedHashMap<>();

  private boolean provable = true;
  private boolean hasHostFunction;
  private boolean foldedConstants;
  private long viewCharacters;

  /** A stand-in for a root schema, through which planning fills this. */
  public CalciteSchema recording(CalciteSchema root, RelDataTypeFactory types) {
    return new RecordingSchema(null, root, List.of(), this, types);
  }

  /** Notes that planning computed an expression, which may have called a host's function. */
  public void foldedConstants() {
    foldedConstants = true;
  }

  /** Whether equal answers prove that planning would give the same plan again. */
  boolean isProvable() {
    return provable && !(hasHostFunction && foldedConstants);
  }

  /** Whether a root schema gives the same answers. */
  boolean holdIn(CalciteSchema root, RelDataTypeFactory types) {
    Map<List<String>, @Nullable CalciteSchema> schemas = new HashMap<>();
    for (Map.Entry<Question, Object> entry : answers.entrySet()) {
      Question question = entry.getKey();
      CalciteSchema schema = schemas.computeIfAbsent(question.path(), path -> find(root, path));
      if (schema == null || !agree(entry.getValue(), question.answerIn(schema, types))) {
        return false;
      }
    }
    return true;
  }

  int size() {
    return answers.size();
  }

  /** The length of the views that the statement names. */
  long viewCharacters() {
    return viewCharacters;
  }

  void record(Question question, CalciteSchema schema, RelDataTypeFactory types) {
    if (provable && !answers.containsKey(question)) {
      Object answer = question.answerIn(schema, types);
      if (answer == null) {
        provable = false;
      } else {
        answers.put(question, answer);
      }
    }
  }

  void foundTable(Table table) {
    viewCharacters += table instanceof ViewTable view ? view.getViewSql().length() : 0;
  }

  void foundHostFunction() {
    hasHostFunction = true;
  }

  void giveUp() {
    provable = false;
  }

  private static boolean agree(Object before, @Nullable Object now) {
    return before instanceof TableFacts old
        ? now instanceof TableFacts later && old.holdFor(later)
        : before.equals(now);
  }

  private static @Nullable CalciteSchema find(CalciteSchema root, List<String> path) {
    CalciteSchema schema = root;
    for (int i = 0; i < path.size() && schema != null; i++) {
      schema = schema.getSubSchema(path.get(i), true);
    }
    return schema;
  }
}
