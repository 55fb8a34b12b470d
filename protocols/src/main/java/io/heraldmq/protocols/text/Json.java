package io.heraldmq.protocols.text;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** A tree as JSON. Children of one name are an array, and an element without any is "". */
final class Json {
  private static final JsonFactory FACTORY = new JsonFactory();

  private Json() {}

  static String write(Node root) {
    var text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
      writeObject(List.of(root), out);
    }
    return text.toString();
  }

  /** Throws {@link IllegalArgumentException} for what it cannot read. */
  static Node read(byte[] document) {
    try (JsonParser in = FACTORY.createParser(ObjectReadContext.empty(), document)) {
      List<Node> roots = in.nextToken() == JsonToken.START_OBJECT ? readObject(in, 1) : List.of();
      if (roots.size() != 1 || in.nextToken() != null) {
        throw new IllegalArgumentException("it is not one object with one member");
      }
      return roots.get(0);
    } catch (JacksonException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }

  private static void writeObject(List<Node> members, JsonGenerator out) {
    out.writeStartObject();
    members.stream()
        .collect(Collectors.groupingBy(Node::name, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (name, namesakes) -> {
              out.writeName(name);
              if (namesakes.size() == 1) {
                writeValue(namesakes.get(0), out);
              } else {
                out.writeStartArray();
                namesakes.forEach(node -> writeValue(node, out));
                out.writeEndArray();
              }
            });
    out.writeEndObject();
  }

  private static void writeValue(Node node, JsonGenerator out) {
    if (!node.children().isEmpty()) {
      writeObject(node.children(), out);
    } else if (node.value() instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else if (node.value() instanceof Number number && Double.isFinite(number.doubleValue())) {
      out.writeNumber(number.toString());
    } else {
      out.writeString(node.value().toString());
    }
  }

  private static List<Node> readObject(JsonParser in, int depth) {
    List<Node> members = new ArrayList<>();
    for (String name = in.nextName(); name != null; name = in.nextName()) {
      in.nextToken();
      readValue(name, in, depth + 1, members);
    }
    return members;
  }

  private static void readValue(String name, JsonParser in, int depth, List<Node> into) {
    Node.checkDepth(depth);
    switch (in.currentToken()) {
      case START_OBJECT -> into.add(Node.of(name, readObject(in, depth)));
      case START_ARRAY -> {
        while (in.nextToken() != JsonToken.END_ARRAY) {
          readValue(name, in, depth + 1, into);
        }
      }
      default -> into.add(Node.leaf(name, in.getString()));
    }
  }
}
