package io.heraldmq.admin.jmx;

import io.heraldmq.admin.AdminException;
import io.heraldmq.admin.Changes;
import io.heraldmq.admin.json.Json;
import io.heraldmq.admin.json.MessageJson;
import io.heraldmq.engine.view.DestinationView;
import io.heraldmq.message.MessageId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** {@code sendTextMessage}. The caller is the sender, whatever user and password it passes. */
final class TextSends {
  private TextSends() {}

  static String plain(DestinationView to, Invocation call) {
    return send(to, call, Map.of(), call.text(0));
  }

  static String withHeaders(DestinationView to, Invocation call) {
    Map<?, ?> headers = call.arguments().get(0) == null ? Map.of() : call.argument(0, Map.class);
    return send(to, call, headers, call.text(1));
  }

  /** By way of the JSON form, which has the checks on every header. */
  private static String send(DestinationView to, Invocation call, Map<?, ?> headers, String body) {
    Changes changes = call.changes();
    Map<String, Object> properties = new LinkedHashMap<>();
    Map<String, Object> fields = new HashMap<>(Map.of("body", body, "properties", properties));
    for (Map.Entry<?, ?> header : headers.entrySet()) {
      String name = String.valueOf(header.getKey());
      Object value = header.getValue();
      if (value == null) {
        continue;
      }
      switch (name) {
        case "JMSCorrelationID" -> fields.put("correlationId", value.toString());
        case "JMSType" -> fields.put("type", value.toString());
        case "JMSReplyTo" -> fields.put("replyTo", value.toString());
        case "JMSXGroupID" -> fields.put("groupId", value.toString());
        case "JMSXGroupSeq" -> fields.put("groupSequence", whole(name, value));
        case "JMSPriority" -> fields.put("priority", whole(name, value));
        case "JMSExpiration" -> fields.put("expiration", whole(name, value));
        case "timeToLive" -> fields.put("timeToLive", whole(name, value));
        case "JMSDeliveryMode" -> fields.put("persistent", isPersistent(value.toString()));
        default -> properties.put(name, value);
      }
    }
    MessageId id = call.admin().newMessageId();
    changes.send(
        MessageJson.read(
            Json.read(Json.write(fields)), to.destination(), id, System.currentTimeMillis()));
    return id.toString();
  }

  private static long whole(String name, Object value) {
    try {
      return Long.parseLong(value.toString());
    } catch (NumberFormatException e) {
      throw AdminException.invalid(name + " must be a whole number");
    }
  }

  private static boolean isPersistent(String mode) {
    return switch (mode.toUpperCase(Locale.ROOT)) {
      case "2", "PERSISTENT" -> true;
      case "1", "NON_PERSISTENT", "NON-PERSISTENT" -> false;
      default -> throw AdminException.invalid("JMSDeliveryMode is PERSISTENT or NON_PERSISTENT");
    };
  }
}
