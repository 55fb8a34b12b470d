package io.heraldmq.protocols.xmpp;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Client;
import io.heraldmq.engine.Delivery;
import io.heraldmq.engine.Refusal;
import io.heraldmq.engine.config.Prefetch;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Sharing;
import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.protocols.text.AutoAcknowledger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The topics that one client reads: the rooms that it has joined, and the one with its user's name.
 */
final class Rooms {
  private static final Logger LOG = LoggerFactory.getLogger(Rooms.class);

  /** The status code with which a room tells a client that a presence is its own. */
  private static final int SELF = 110;

  /** The client's place in a room: {@code room@domain/nick}. */
  private record Seat(ConsumerId consumer, Jid occupant) {}

  private final Client client;
  private final Wire wire;
  private final Jid address;
  private final AutoAcknowledger auto;
  private final Map<Destination, Seat> seats = new LinkedHashMap<>();
  private @Nullable ConsumerId inboxReader;
  private long consumerCount;

  Rooms(Client client, Wire wire, EngineLoop loop, Jid address) {
    this.client = client;
    this.wire = wire;
    this.address = address;
    auto = new AutoAcknowledger(client, wire, loop);
  }

  /** Null unless the client has joined it. */
  @Nullable String nickIn(Destination room) {
    Seat seat = seats.get(room);
    return seat == null ? null : seat.occupant().resource();
  }

  /** Where messages to this client go. Null without an {@link #openInbox} that took effect. */
  @Nullable Destination inbox() {
    return inboxReader == null ? null : Destination.topic(address.name());
  }

  /** A client without a user has none, since each of its logins would leave a topic behind. */
  void openInbox() {
    if (inboxReader == null && client.details().userName() != null) {
      try {
        inboxReader = subscribe(address.topic());
      } catch (Refusal refusal) {
        LOG.debug("{} gets no direct messages: {}", wire.who(), refusal.getMessage());
      }
    }
  }

  void join(Jid occupant, @Nullable String stanzaId) throws Refusal {
    Destination room = occupant.topic();
    Seat seat = seats.get(room);
    if (occupant.resource().isEmpty()) {
      throw new Refusal(Refusal.Kind.INVALID_DESTINATION, "Join a room as room@domain/nickname");
    } else if (seat != null && !seat.occupant().equals(occupant)) {
      throw new Refusal(Refusal.Kind.OUT_OF_ORDER, "Leave the room to change your nickname");
    } else if (seat == null) {
      seats.put(room, new Seat(subscribe(room), occupant));
    }
    wire.write(presence(occupant, "participant").with("id", stanzaId));
    if (seat == null) {
      // Clients take the subject as the sign that the join is complete.
      wire.write(
          new Element("message")
              .with("type", "groupchat")
              .with("from", occupant.withResource(""))
              .with("to", address)
              .add(new Element("subject")));
    }
  }

  void leave(Destination room) {
    Seat seat = seats.remove(room);
    if (seat != null) {
      unsubscribe(seat.consumer());
      wire.write(presence(seat.occupant(), "none").with("type", "unavailable"));
    }
  }

  void leaveAll() {
    List.copyOf(seats.keySet()).forEach(this::leave);
    if (inboxReader != null) {
      unsubscribe(inboxReader);
      inboxReader = null;
    }
  }

  void deliver(Delivery delivery) {
    ConsumerDetails consumer = delivery.consumer();
    Element stanza =
        consumer.id().equals(inboxReader)
            ? ChatMessages.toChat(delivery.message(), address.domain())
            : ChatMessages.toGroupChat(
                delivery.message(), requireNonNull(seats.get(consumer.destination())).occupant());
    wire.write(stanza.with("to", address));
    auto.onWritten(delivery);
  }

  private ConsumerId subscribe(Destination topic) throws Refusal {
    var id = new ConsumerId(client.details().connectionId(), 1, ++consumerCount);
    int prefetch =
        client.addConsumer(
            new ConsumerDetails(
                id,
                topic,
                null,
                client.details().clientId(),
                null,
                Prefetch.CLIENT_DEFAULTS.topic(),
                0,
                0,
                false,
                false,
                false,
                false,
                Sharing.NONE));
    if (prefetch == 0) {
      // XMPP has no way to pull.
      client.setPrefetch(id, 1);
    }
    return id;
  }

  private void unsubscribe(ConsumerId consumer) {
    auto.catchUp();
    client.removeConsumer(consumer, Client.ALL_SEEN);
  }

  private Element presence(Jid occupant, String role) {
    return new Element("presence")
        .with("from", occupant)
        .with("to", address)
        .add(
            new Element("x", Namespaces.ROOM_USER)
                .add(new Element("item").with("affiliation", "none").with("role", role))
                .add(new Element("status").with("code", SELF)));
  }
}
