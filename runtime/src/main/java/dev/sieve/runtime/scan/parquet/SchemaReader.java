package dev.sieve.runtime.scan.parquet;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.scan.parquet.page.JulianDates;
import dev.sieve.runtime.scan.parquet.page.Leaf;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.scan.types.Origin;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** Turns a footer's list of elements into fields, with the format's rules for older writers. */
final class SchemaReader {
  private final Iterator<SchemaElement> elements;
  private final JulianDates julian;
  private final Origin origin;
  private int leaves;

  /** The columns of a file. */
  record Columns(List<DataField> fields, List<Shape> shapes, int leaves) {}

  private record Node(SchemaElement element, List<Node> children) {
    boolean isRepeated() {
      return element.repetition_type == FieldRepetitionType.REPEATED;
    }

    boolean isList() {
      return element.converted_type == ConvertedType.LIST
          || (element.logicalType != null && element.logicalType.isSetLIST());
    }

    boolean isMap() {
      return element.converted_type == ConvertedType.MAP
          || element.converted_type == ConvertedType.MAP_KEY_VALUE
          || (element.logicalType != null && element.logicalType.isSetMAP());
    }
  }

  private SchemaReader(FileMetaData file, Origin origin) {
    this.elements = file.schema.iterator();
    this.julian = JulianDates.of(file);
    this.origin = origin;
  }

  static Columns read(FileMetaData file, Origin origin) {
    SchemaReader reader = new SchemaReader(file, origin);
    List<DataField> fields = new ArrayList<>();
    List<Shape> shapes = new ArrayList<>();
    for (Node node : reader.node(0).children) {
      Shape shape = reader.field(node, 0, 0);
      DataType.Kind kind = shape.type().kind();
      shapes.add(shape);
      fields.add(
          new DataField(
              node.element.name,
              shape.type(),
              shape.definition() > 0
                  || kind == DataType.Kind.NULL
                  || kind == DataType.Kind.UNKNOWN));
    }
    return new Columns(DataField.uniquelyNamed(fields), shapes, reader.leaves);
  }

  private Node node(int depth) {
    if (!elements.hasNext() || depth > DataType.MAX_DEPTH) {
      throw origin.error("it is damaged: its schema claims more fields than it has");
    }
    SchemaElement element = elements.next();
    List<Node> children = new ArrayList<>();
    for (int i = 0; i < element.num_children; i++) {
      children.add(node(depth + 1));
    }
    return new Node(element, children);
  }

  /** A field beneath a parent with these levels. A repeated one is a list that is never NULL. */
  private Shape field(Node node, int definition, int repetition) {
    if (node.isRepeated()) {
      return list(value(node, definition + 1, repetition + 1), definition, repetition + 1);
    }
    boolean optional = node.element.repetition_type == FieldRepetitionType.OPTIONAL;
    return value(node, optional ? definition + 1 : definition, repetition);
  }

  /** The value of a node, whose own levels are these. */
  private Shape value(Node node, int definition, int repetition) {
    if (node.children.isEmpty() && node.element.type != null) {
      Leaf leaf = leaf(node.element, definition, repetition);
      return new Shape(leaf.type(), definition, 0, List.of(), List.of(leaf));
    }
    Node inner = node.children.size() == 1 ? node.children.get(0) : null;
    if (inner == null || !inner.isRepeated() || !(node.isList() || node.isMap())) {
      return struct(node, definition, repetition);
    } else if (node.isMap() && inner.children.size() == 2) {
      Shape pair = struct(inner, definition + 1, repetition + 1);
      DataType type = DataType.map(pair.children().get(0).type(), pair.children().get(1).type());
      return Shape.of(type, definition, repetition + 1, List.of(pair));
    }
    String name = requireNonNull(inner.element.name);
    boolean wrapsItem =
        inner.children.size() == 1
            && !inner.children.get(0).isRepeated()
            && !name.equals("array")
            && !name.equals(node.element.name + "_tuple");
    Shape item =
        wrapsItem
            ? field(inner.children.get(0), definition + 1, repetition + 1)
            : value(inner, definition + 1, repetition + 1);
    return list(item, definition, repetition + 1);
  }

  private static Shape list(Shape item, int definition, int repetition) {
    return Shape.of(DataType.list(item.type()), definition, repetition, List.of(item));
  }

  private Shape struct(Node node, int definition, int repetition) {
    List<Shape> shapes = new ArrayList<>();
    List<DataField> fields = new ArrayList<>();
    for (Node child : node.children) {
      Shape shape = field(child, definition, repetition);
      shapes.add(shape);
      fields.add(new DataField(child.element.name, shape.type(), true));
    }
    return Shape.of(DataType.struct(fields), definition, 0, shapes);
  }

  private Leaf leaf(SchemaElement element, int definition, int repetition) {
    if (element.type == Type.FIXED_LEN_BYTE_ARRAY && element.type_length < 1) {
      throw origin.error("it is damaged: a fixed length is " + element.type_length);
    }
    DataType annotated = LeafTypes.annotated(element);
    boolean bare = element.logicalType == null && element.converted_type == null;
    DataType type = annotated == null ? LeafTypes.physical(element) : annotated;
    return new Leaf(
        leaves++,
        element.type,
        element.type_length,
        type,
        definition,
        repetition,
        annotated == null
            ? bare && element.type != Type.INT96
            : annotated.kind() != DataType.Kind.DURATION,
        julian.appliesTo(element.type, type));
  }
}
