package io.heraldmq.protocols.text;

import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map message as ActiveMQ spells it: each entry is a key, then a value named for its type. */
final class MapForm {
  private MapForm() {}

  static Node write(Map<?, ?> map) {
    List<Node> entries = new ArrayList<>();
    map.forEach((key, value) -> entries.add(Node.of("entry", List.of(node(key), node(value)))));
    return Node.of("map", entries);
  }

  /** Throws {@link IllegalArgumentException} if the tree has another form. */
  static Map<String, @Nullable Object> read(Node map) {
    if (!map.name().equals("map") || !map.value().toString().isBlank()) {
      throw new IllegalArgumentException("it is not a map of entries");
    }
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (Node entry : map.children()) {
      List<Node> pair = entry.children();
      // The members of a JSON object have no order.
      int key = pair.size() == 2 && pair.get(0).name().equals("string") ? 0 : 1;
      if (pair.size() != 2 || !pair.get(key).name().equals("string")) {
        throw new IllegalArgumentException("an entry is not a string and a value");
      }
      values.put(pair.get(key).value().toString(), value(pair.get(1 - key)));
    }
    return values;
  }

  private static Node node(@Nullable Object value) {
    if (value == null) {
      return Node.leaf("null", "");
    } else if (value instanceof Map<?, ?> map) {
      return write(map);
    } else if (value instanceof List<?> list) {
      return Node.of("list", list.stream().map(MapForm::node).toList());
    } else if (value instanceof byte[] bytes) {
      return Node.leaf("byte-array", Base64.getEncoder().encodeToString(bytes));
    } else if (value instanceof Integer) {
      return Node.leaf("int", value);
    } else if (value instanceof Character) {
      return Node.leaf("char", value.toString());
    }
    return Node.leaf(value.getClass().getSimpleName().toLowerCase(Locale.ROOT), value);
  }

  private static @Nullable Object value(Node node) {
    String text = node.value().toString();
    return switch (node.name()) {
      case "string" -> text;
      case "int" -> Integer.valueOf(text.trim());
      case "long" -> Long.valueOf(text.trim());
      case "short" -> Short.valueOf(text.trim());
      case "byte" -> Byte.valueOf(text.trim());
      case "double" -> Double.valueOf(text);
      case "float" -> Float.valueOf(text);
      case "boolean" -> Boolean.valueOf(text.trim());
      case "char" -> text.isEmpty() ? '\0' : text.charAt(0);
      case "byte-array" -> Base64.getMimeDecoder().decode(text);
      case "null" -> null;
      case "map" -> read(node);
      case "list" -> node.children().stream().map(MapForm::value).toList();
      default -> throw new IllegalArgumentException("a map cannot hold a " + node.name());
    };
  }
}
