package io.heraldmq.protocols.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.http.Response;
import io.heraldmq.protocols.text.Transformation;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A message as an HTTP response, in which its sender can set no header that HTTP acts on. */
final class RestResponse {
  /** All other names that HTTP or a proxy acts on have a hyphen. */
  private static final Set<String> RESERVED =
      Set.of(
          ("age allow connection date destination etag expires id link location nel pragma priority"
                  + " refresh server status te trailer upgrade vary via warning")
              .split(" "));

  /** A client that refuses the response for the size of its head would lose the message. */
  private static final int MOST_PROPERTY_BYTES = 32 << 10;

  private RestResponse() {}

  static Response of(Parcel parcel) {
    Message message = parcel.message();
    WebBody body = WebBody.of(parcel, Gateway.mostFrameBytes(Long.MAX_VALUE));
    Response response = Response.of(200, body.contentType, body.bytes);
    byte[] properties = message.properties();
    if (properties != null && properties.length > MOST_PROPERTY_BYTES) {
      set(
          response,
          Transformation.ERROR_HEADER,
          "The properties were left out: they have over %d bytes".formatted(MOST_PROPERTY_BYTES));
    } else {
      MessageProperties.decode(properties)
          .forEach((name, value) -> set(response, headerName(name), value));
    }
    set(response, "id", message.id());
    set(response, "destination", message.destination());
    set(response, "JMSCorrelationID", message.correlationId());
    set(response, "JMSReplyTo", message.replyTo());
    set(response, "JMSType", message.type());
    set(response, "JMSPriority", message.priority());
    set(response, "JMSRedelivered", parcel.redelivered());
    set(response, "JMSXGroupID", message.groupId());
    set(response, "JMSXUserID", message.userId());
    return response;
  }

  private static String headerName(String property) {
    String name = escape(property, c -> Character.isLetterOrDigit(c) || "._$-".indexOf(c) >= 0);
    boolean safe =
        !name.isEmpty() && !name.contains("-") && !RESERVED.contains(name.toLowerCase(Locale.ROOT));
    return safe ? name : "property-" + name;
  }

  private static void set(Response response, String name, @Nullable Object value) {
    if (value != null) {
      String text =
          value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : "" + value;
      // HTTP drops the spaces at either end.
      response.header(
          name, escape(text, c -> c >= ' ' && c < 0x7F && c != '%').replaceAll("^ | $", "%20"));
    }
  }

  /** Percent-encodes all of the UTF-8 but the ASCII characters that are plain. */
  private static String escape(String text, IntPredicate plain) {
    var out = new StringBuilder();
    for (byte next : text.getBytes(UTF_8)) {
      if (next >= 0 && plain.test(next)) {
        out.append((char) next);
      } else {
        out.append('%').append(HexFormat.of().withUpperCase().toHexDigits(next));
      }
    }
    return out.toString();
  }
}
