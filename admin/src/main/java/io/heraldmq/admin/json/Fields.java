package io.heraldmq.admin.json;

import io.heraldmq.admin.AdminException;
import io.heraldmq.message.Destination;
import io.heraldmq.message.TextBody;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The fields of a JSON object that someone wrote. An unknown one is refused, since a misspelt
 * selector would otherwise select everything. A null counts as absent.
 */
public final class Fields {
  // What the stock client can read of a header.
  private static final int LONGEST_HEADER_BYTES = Short.MAX_VALUE - 1;

  private final JsonNode object;

  public Fields(JsonNode object, String what, List<String> known) {
    if (!object.isObject() && !object.isMissingNode() && !object.isNull()) {
      throw AdminException.invalid(what + " must be a JSON object");
    }
    for (String name : object.propertyNames()) {
      if (!known.contains(name)) {
        throw AdminException.invalid(
            "%s has no field '%s'. It has: %s".formatted(what, name, String.join(", ", known)));
      }
    }
    this.object = object;
  }

  public boolean has(String name) {
    return object.hasNonNull(name);
  }

  public JsonNode node(String name) {
    return object.path(name);
  }

  public @Nullable String text(String name) {
    return has(name) ? require(name, node(name).isString(), "a string").stringValue() : null;
  }

  public String requiredText(String name) {
    return require(name, node(name).isString(), "a string").stringValue();
  }

  /** A text that must fit in a message's header. */
  public @Nullable String header(String name) {
    String text = text(name);
    if (text != null) {
      checkHeader(name, text);
    }
    return text;
  }

  public long number(String name, long absent, long least, long most) {
    if (!has(name)) {
      return absent;
    }
    JsonNode value = node(name);
    boolean fits =
        value.isIntegralNumber()
            && value.canConvertToLong()
            && value.longValue() >= least
            && value.longValue() <= most;
    return require(name, fits, "a whole number from " + least + " to " + most).longValue();
  }

  public boolean flag(String name, boolean absent) {
    return has(name)
        ? require(name, node(name).isBoolean(), "true or false").booleanValue()
        : absent;
  }

  public @Nullable List<String> texts(String name) {
    if (!has(name)) {
      return null;
    }
    JsonNode list = node(name);
    boolean fits = list.isArray() && list.valueStream().allMatch(JsonNode::isString);
    return require(name, fits, "a list of strings")
        .valueStream()
        .map(JsonNode::stringValue)
        .toList();
  }

  public byte[] base64(String name) {
    try {
      return Base64.getDecoder().decode(requiredText(name));
    } catch (IllegalArgumentException e) {
      throw AdminException.invalid("'" + name + "' must be in Base64");
    }
  }

  /** A name without a prefix is a queue's. */
  public @Nullable Destination destination(String name) {
    String text = header(name);
    Destination destination = text == null ? null : Destination.parse(text, Destination.Kind.QUEUE);
    require(name, destination == null || !destination.name().isBlank(), "a destination's name");
    return destination;
  }

  static void checkHeader(String name, String text) {
    if (TextBody.encode(text).length - Integer.BYTES > LONGEST_HEADER_BYTES) {
      throw AdminException.invalid("'%s' may have %d bytes".formatted(name, LONGEST_HEADER_BYTES));
    }
  }

  private JsonNode require(String name, boolean holds, String expected) {
    if (!holds) {
      throw AdminException.invalid("'" + name + "' must be " + expected);
    }
    return node(name);
  }
}
