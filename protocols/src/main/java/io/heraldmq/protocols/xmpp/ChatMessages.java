package io.heraldmq.protocols.xmpp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.Bodies;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.TextBody;
import io.heraldmq.protocols.text.Transformation;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts between message stanzas and the broker's messages. */
final class ChatMessages {
  private static final int MOST_SHOWN_BYTES = 256 << 10;
  private static final String UNKNOWN_SENDER = "broker";

  private ChatMessages() {}

  static Message.Builder fromStanza(
      Element stanza,
      String body,
      Jid from,
      @Nullable String nick,
      MessageId id,
      Destination topic) {
    Map<String, @Nullable String> properties = new LinkedHashMap<>();
    properties.put("XMPPFrom", from.toString());
    properties.put("XMPPTo", stanza.attribute("to"));
    properties.put("XMPPID", stanza.attribute("id"));
    properties.put("XMPPLang", stanza.attribute("xml:lang"));
    properties.put("XMPPNick", nick);
    properties.values().removeIf(Objects::isNull);
    return Message.builder(id, topic)
        .bodyType(BodyType.TEXT)
        .content(TextBody.encode(body))
        .type(stanza.attribute("type"))
        .timestamp(System.currentTimeMillis())
        .properties(MessageProperties.encode(properties));
  }

  static Element toGroupChat(Message message, Jid room) {
    String nick =
        Stream.of(property(message, "XMPPNick"), message.userId(), UNKNOWN_SENDER)
            .filter(name -> name != null && fitsAnAddress(name))
            .findFirst()
            .orElseThrow();
    return stanza(message, "groupchat", room.withResource(nick).toString());
  }

  static Element toChat(Message message, String domain) {
    String sender = property(message, "XMPPFrom");
    boolean usable = sender != null && sender.matches("[^@/\\s]+@[^@/\\s]+(/.+)?");
    return stanza(message, "chat", usable ? requireNonNull(sender) : domain);
  }

  private static Element stanza(Message message, String type, String from) {
    return new Element("message")
        .with("type", type)
        .with("from", from)
        .with("id", requireNonNullElse(property(message, "XMPPID"), message.id().toString()))
        .with("xml:lang", property(message, "XMPPLang"))
        .add(new Element("body").add(textOf(message)));
  }

  /** Someone who is chatting should see that a message came, even if it cannot be shown. */
  private static String textOf(Message message) {
    try {
      Transformation transformed = Transformation.of(message, null);
      byte[] content =
          transformed != null
              ? transformed.document().getBytes(UTF_8)
              : Bodies.plain(message, MOST_SHOWN_BYTES);
      if (content.length > MOST_SHOWN_BYTES) {
        return "[a message of %d bytes, too long to show]".formatted(content.length);
      } else if (transformed == null && message.bodyType() == BodyType.TEXT) {
        return TextBody.decode(content);
      }
      return ByteBufUtil.isText(Unpooled.wrappedBuffer(content), UTF_8)
          ? new String(content, UTF_8)
          : "[%d bytes that are not text]".formatted(content.length);
    } catch (IOException e) {
      return "[a message that cannot be shown: %s]".formatted(e.getMessage());
    }
  }

  /**
   * Any sender can set these, and a client drops its connection over an address that is not one.
   */
  private static @Nullable String property(Message message, String name) {
    byte[] properties = message.properties();
    return properties != null
            && properties.length <= MOST_SHOWN_BYTES
            && MessageProperties.get(properties, name) instanceof String text
            && fitsAnAddress(text)
        ? text
        : null;
  }

  private static boolean fitsAnAddress(String text) {
    return !text.isBlank()
        && text.getBytes(UTF_8).length <= Jid.LONGEST_PART
        && text.chars().noneMatch(Character::isISOControl);
  }
}
