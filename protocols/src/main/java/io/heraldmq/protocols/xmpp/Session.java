package io.heraldmq.protocols.xmpp;

import io.heraldmq.engine.Client;
import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerDetails;
import io.heraldmq.message.ProducerId;
import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.protocols.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries out the stanzas of a client that has an address. */
final class Session {
  private final Client client;
  private final Wire wire;
  private final Jid address;
  private final Rooms rooms;
  private final ProducerDetails producer;
  private long sendCount;

  Session(Client client, Wire wire, EngineLoop loop, Jid address) {
    this.client = client;
    this.wire = wire;
    this.address = address;
    rooms = new Rooms(client, wire, loop, address);
    producer = new ProducerDetails(new ProducerId(client.details().connectionId(), 1, 1), null, 0);
    wire.rooms = rooms;
  }

  void handle(Element stanza) throws StreamError {
    String type = stanza.attribute("type");
    if (!stanza.namespace.equals(Namespaces.CLIENT)
        || !List.of("message", "presence", "iq").contains(stanza.name)) {
      throw new StreamError("unsupported-stanza-type", "A stanza is a message, presence or iq");
    } else if ("error".equals(type) || "result".equals(type)) {
      return;
    }
    try {
      switch (stanza.name) {
        case "message" -> send(stanza);
        case "presence" -> onPresence(stanza, type);
        default -> write(Queries.answer(stanza));
      }
    } catch (Refusal refusal) {
      write(StanzaErrors.of(stanza, refusal));
    }
  }

  /** A message without a body, such as "is typing", is nothing that a topic should carry. */
  private void send(Element stanza) throws Refusal {
    Element body = stanza.child("body", Namespaces.CLIENT);
    if (body == null) {
      return;
    }
    Jid to = Jid.parse(stanza.attribute("to"));
    Destination topic = to.topic();
    String nick = rooms.nickIn(topic);
    boolean toRoom = "groupchat".equals(stanza.attribute("type"));
    if (toRoom && nick == null) {
      throw new Refusal(Refusal.Kind.OUT_OF_ORDER, "Join the room before speaking in it");
    } else if (nick != null && !to.resource().isEmpty()) {
      throw new Refusal(
          Refusal.Kind.OUT_OF_ORDER, "A room has no private messages: all in it would read this");
    }
    client.addProducer(producer);
    Message message =
        ChatMessages.fromStanza(
                stanza,
                body.text(),
                address,
                nick,
                new MessageId(producer.id(), ++sendCount),
                topic)
            .replyTo(toRoom ? topic : rooms.inbox())
            .build();
    // A send may wait for space, and should not keep its whole stanza meanwhile.
    Element envelope = new Element("message").with("id", stanza.attribute("id")).with("to", to);
    client.send(
        producer,
        message,
        null,
        new Reply(
            Receipt.Wish.NONE, () -> {}, refusal -> write(StanzaErrors.of(envelope, refusal))));
  }

  /** Requests for a contact's presence have no meaning here, and are ignored. */
  private void onPresence(Element stanza, @Nullable String type) throws Refusal {
    boolean leaves = "unavailable".equals(type);
    if (type != null && !leaves) {
      return;
    }
    Jid to = Jid.parse(stanza.attribute("to"));
    if (to.name().isEmpty() && leaves) {
      rooms.leaveAll();
    } else if (to.name().isEmpty()) {
      rooms.openInbox();
    } else if (leaves) {
      rooms.leave(to.topic());
    } else {
      rooms.join(to, stanza.attribute("id"));
    }
  }

  private void write(Element stanza) {
    wire.write(stanza.with("to", address));
  }
}
