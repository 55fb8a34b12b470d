package io.heraldmq.admin.json;

import io.heraldmq.admin.AdminException;
import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.MessageProperties;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Properties and map entries, each as its type and its value, so that a short stays a short. On the
 * way in, a bare string, boolean or number will do as well.
 */
final class TypedValues {
  private static final List<String> FIELDS = List.of("type", "value");

  private TypedValues() {}

  static ObjectNode write(Map<?, ? extends @Nullable Object> values) {
    ObjectNode out = Json.object();
    values.forEach((name, value) -> out.set(String.valueOf(name), write(value)));
    return out;
  }

  /** In OpenWire's form. */
  static byte[] read(JsonNode object, String what) {
    try {
      byte[] encoded = MessageProperties.encode(entries(object, what));
      MessageProperties.validate(encoded);
      return encoded;
    } catch (IllegalArgumentException | MalformedPropertiesException e) {
      throw AdminException.invalid("'%s' cannot be encoded: %s".formatted(what, e.getMessage()));
    }
  }

  private static ObjectNode write(@Nullable Object value) {
    ObjectNode out = Json.object();
    if (value == null) {
      out.put("type", "null");
    } else if (value instanceof Map<?, ?> map) {
      out.put("type", "map").set("value", write(map));
    } else if (value instanceof List<?> list) {
      ArrayNode items = out.put("type", "list").putArray("value");
      list.forEach(item -> items.add(write(item)));
    } else if (value instanceof byte[] bytes) {
      out.put("type", "bytes").put("value", Base64.getEncoder().encodeToString(bytes));
    } else if (value instanceof Character) {
      out.put("type", "char").put("value", value.toString());
    } else {
      String type = value instanceof Integer ? "Int" : value.getClass().getSimpleName();
      out.put("type", type.toLowerCase(Locale.ROOT)).putPOJO("value", value);
    }
    return out;
  }

  private static Map<String, @Nullable Object> entries(JsonNode object, String what) {
    if (!object.isObject()) {
      throw AdminException.invalid("'" + what + "' must be a JSON object");
    }
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    object
        .properties()
        .forEach(each -> values.put(each.getKey(), value(each.getValue(), each.getKey())));
    return values;
  }

  private static @Nullable Object value(JsonNode node, String name) {
    if (!node.isObject()) {
      return as(typeOfBare(node), node, name);
    }
    var fields = new Fields(node, "The value of '" + name + "'", FIELDS);
    return as(fields.requiredText("type"), fields.node("value"), name);
  }

  private static String typeOfBare(JsonNode node) {
    return switch (node.getNodeType()) {
      case NULL -> "null";
      case BOOLEAN -> "boolean";
      case ARRAY -> "list";
      case NUMBER -> node.isInt() ? "int" : node.isIntegralNumber() ? "long" : "double";
      default -> "string";
    };
  }

  private static @Nullable Object as(String type, JsonNode value, String name) {
    if (type.equals("null")) {
      return null;
    } else if (type.equals("map")) {
      return entries(value, name);
    } else if (type.equals("list") && value.isArray()) {
      List<@Nullable Object> items = new ArrayList<>();
      value.forEach(item -> items.add(value(item, name)));
      return items;
    }
    Object scalar = value.isValueNode() && !value.isNull() ? parse(type, value.asString()) : null;
    if (scalar == null) {
      throw AdminException.invalid(
          "The value of '%s' is not of the type '%s'".formatted(name, type));
    }
    return scalar;
  }

  private static @Nullable Object parse(String type, String text) {
    try {
      return switch (type) {
        case "string" -> text;
        case "boolean" -> text.matches("true|false") ? Boolean.valueOf(text) : null;
        case "byte" -> Byte.valueOf(text);
        case "short" -> Short.valueOf(text);
        case "int" -> Integer.valueOf(text);
        case "long" -> Long.valueOf(text);
        case "float" -> Float.valueOf(text);
        case "double" -> Double.valueOf(text);
        case "char" -> text.length() == 1 ? Character.valueOf(text.charAt(0)) : null;
        case "bytes" -> Base64.getDecoder().decode(text);
        default -> null;
      };
    } catch (IllegalArgumentException unfit) {
      return null;
    }
  }
}
