package io.heraldmq.admin.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.admin.AdminException;
import io.heraldmq.message.Blob;
import io.heraldmq.message.Bodies;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.TextBody;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A message's body: as text or entries where it has them, and otherwise as its bytes. */
final class BodyJson {
  private static final List<String> FIELDS =
      List.of(
          "type",
          "text",
          "entries",
          "base64",
          "compressed",
          "url",
          "mimeType",
          "deletedByBroker",
          "bytes",
          "truncated");
  private static final int MOST_INFLATED_BYTES = 4 << 20;

  private BodyJson() {}

  /** A form from which {@link #read} gives the very same bytes. */
  static ObjectNode exact(Message message) {
    byte[] content = message.content();
    ObjectNode out = heading(message);
    if (content == null) {
      return out;
    }
    if (!message.compressed()
        && putReadable(out, message.bodyType(), content, Integer.MAX_VALUE)
        && Arrays.equals(content, contentOf(new Fields(out, "body", FIELDS), message.bodyType()))) {
      return out;
    }
    return putBytes(heading(message), content, message.compressed(), Integer.MAX_VALUE);
  }

  /** For people: uncompressed, and cut to about so many characters or bytes. */
  static ObjectNode readable(Message message, int limit) {
    byte[] content = message.content();
    ObjectNode out = heading(message);
    if (content == null) {
      return out;
    }
    try {
      byte[] plain = Bodies.plain(message, MOST_INFLATED_BYTES);
      int prefixBytes = message.bodyType() == BodyType.TEXT ? Integer.BYTES : 0;
      out.put("bytes", Math.max(0, plain.length - prefixBytes));
      return putReadable(out, message.bodyType(), plain, limit)
          ? out
          : putBytes(out, plain, false, limit);
    } catch (IOException unreadable) {
      return putBytes(out.put("bytes", content.length), content, true, limit);
    }
  }

  /** A bare string is a text. */
  static void read(JsonNode body, Message.Builder into) {
    if (body.isString()) {
      into.bodyType(BodyType.TEXT).content(TextBody.encode(body.stringValue()));
      return;
    }
    var fields = new Fields(body, "'body'", FIELDS);
    if (fields.flag("truncated", false)) {
      throw AdminException.invalid("The body is only the beginning of one. Use an export");
    }
    BodyType type = body.isObject() ? typeOf(fields.requiredText("type")) : BodyType.NONE;
    into.bodyType(type)
        .content(contentOf(fields, type))
        .compressed(fields.has("base64") && fields.flag("compressed", false));
    if (type == BodyType.BLOB) {
      into.blob(
          new Blob(
              fields.header("url"),
              fields.header("mimeType"),
              fields.flag("deletedByBroker", false)));
    }
  }

  private static ObjectNode heading(Message message) {
    ObjectNode out = Json.object().put("type", message.bodyType().name().toLowerCase(Locale.ROOT));
    Blob blob = message.blob();
    if (blob != null) {
      out.put("url", blob.url())
          .put("mimeType", blob.mimeType())
          .put("deletedByBroker", blob.deletedByBroker());
    }
    return out;
  }

  /** False if the body is neither a text nor a map, or its bytes do not make one. */
  private static boolean putReadable(ObjectNode out, BodyType type, byte[] plain, int limit) {
    try {
      if (type == BodyType.TEXT) {
        String text = TextBody.decode(plain);
        out.put("text", text.substring(0, Math.min(limit, text.length())));
        markIf(text.length() > limit, out);
      } else if (type == BodyType.MAP && plain.length <= limit) {
        out.set("entries", TypedValues.write(MessageProperties.decode(plain)));
      } else if (type == BodyType.MAP) {
        markIf(true, out);
      }
      return type == BodyType.TEXT || type == BodyType.MAP;
    } catch (IOException | MalformedPropertiesException unreadable) {
      return false;
    }
  }

  private static ObjectNode putBytes(ObjectNode out, byte[] bytes, boolean compressed, int limit) {
    byte[] shown = bytes.length > limit ? Arrays.copyOf(bytes, limit) : bytes;
    out.put("base64", Base64.getEncoder().encodeToString(shown));
    markIf(bytes.length > limit, out);
    return compressed ? out.put("compressed", true) : out;
  }

  private static void markIf(boolean truncated, ObjectNode out) {
    if (truncated) {
      out.put("truncated", true);
    }
  }

  private static byte @Nullable [] contentOf(Fields body, BodyType type) {
    if (Stream.of("text", "entries", "base64").filter(body::has).count() > 1) {
      throw AdminException.invalid("A body has only one of 'text', 'entries' and 'base64'");
    } else if (body.has("base64")) {
      return body.base64("base64");
    } else if (body.has("text") && type == BodyType.TEXT) {
      return TextBody.encode(body.requiredText("text"));
    } else if (body.has("text") && type == BodyType.BYTES) {
      return body.requiredText("text").getBytes(UTF_8);
    } else if (body.has("entries") && type == BodyType.MAP) {
      return TypedValues.read(body.node("entries"), "entries");
    } else if (body.has("text") || body.has("entries")) {
      throw AdminException.invalid("'text' is for the types text and bytes, and 'entries' for map");
    }
    return null;
  }

  private static BodyType typeOf(String name) {
    return Stream.of(BodyType.values())
        .filter(type -> type.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                AdminException.invalid(
                    "A body's type is text, bytes, map, stream, object, blob or none"));
  }
}
