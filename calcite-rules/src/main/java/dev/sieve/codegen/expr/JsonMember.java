package dev.sieve.codegen.expr;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.Splitter;
import dev.sieve.runtime.expr.function.BoxedFunction;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * JSON_VALUE with a path of names alone. It reads the document with Calcite's parser, but builds no
 * tree. As in Calcite, the last of two members of one name counts, and a document that is not valid
 * gives NULL.
 */
record JsonMember(List<String> names) implements BoxedFunction {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Pattern PATH =
      Pattern.compile("(?:(?i:lax|strict) )?\\$\\.([A-Za-z_]\\w*+(?:\\.[A-Za-z_]\\w*+){0,15})");

  /** Returns null for any other path. */
  static @Nullable JsonMember of(String path) {
    Matcher plain = PATH.matcher(path);
    return plain.matches() ? new JsonMember(Splitter.on('.').splitToList(plain.group(1))) : null;
  }

  @Override
  public @Nullable Object apply(Object[] arguments) {
    try (JsonParser parser = JSON.createParser((String) arguments[0])) {
      return parser.nextToken() == JsonToken.START_OBJECT ? member(parser, 0) : null;
    } catch (IOException invalid) {
      return null;
    }
  }

  /** Reads to the end of the object that the parser has entered. */
  private @Nullable String member(JsonParser parser, int depth) throws IOException {
    String found = null;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken token = parser.nextToken();
      if (!name.equals(names.get(depth))) {
        parser.skipChildren();
      } else if (depth + 1 < names.size() && token == JsonToken.START_OBJECT) {
        found = member(parser, depth + 1);
      } else if (depth + 1 < names.size()
          || token.isStructStart()
          || token == JsonToken.VALUE_NULL) {
        found = null;
        parser.skipChildren();
      } else {
        found = token.isNumeric() ? parser.getNumberValue().toString() : parser.getText();
      }
    }
    return found;
  }
}
