package io.heraldmq.protocols.mqtt;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Client;
import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Session;
import io.heraldmq.protocols.Reply;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageIdVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPubReplyMessageVariableHeader;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttReasonCodeAndPropertiesVariableHeader;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import io.netty.handler.codec.mqtt.MqttUnsubscribeMessage;

/** The packets of a client that has its session. */
final class Conversation {
  final Deliveries deliveries;

  private final Client client;
  private final Session session;
  private final Link link;
  private final boolean endsWithConnection;
  private final Flights flights;
  private final Subscriptions subscriptions;
  private final Publishes publishes;
  private boolean leaving;

  Conversation(Client client, Session session, Link link, MqttOptions options, Terms terms) {
    this.client = client;
    this.session = session;
    this.link = link;
    endsWithConnection = terms.expiryMillis() == 0;
    boolean lasting = !endsWithConnection || session.isResumed();
    flights = new Flights(session, lasting, terms.receiveMaximum());
    subscriptions =
        new Subscriptions(client, session, link, lasting, options.prefetch(), this::onUnsubscribed);
    deliveries = new Deliveries(client, link, subscriptions, flights, options.mostPacketBytes());
    publishes = new Publishes(client, session, link, lasting, options.dollarTopics());
  }

  /** Takes up what the session had, and accepts the CONNECT once that is durable. */
  void start(Runnable accept) {
    client.perform(
        new Reply(
            Receipt.Wish.REPLY,
            () -> {
              accept.run();
              deliveries.resume();
            },
            refusal ->
                link.fail(
                    Reason.of(refusal, Reason.UNSPECIFIED), requireNonNull(refusal.getMessage()))),
        () -> {
          subscriptions.restore();
          session.vouchForState();
        });
  }

  void handle(MqttMessage packet) throws Violation {
    if (leaving) {
      return;
    }
    MqttMessageType type = packet.fixedHeader().messageType();
    switch (type) {
      case PUBLISH -> publishes.onPublish((MqttPublishMessage) packet);
      case PUBREL -> publishes.onRelease(packetIdOf(packet));
      case PUBACK -> deliveries.onAcknowledged(packetIdOf(packet));
      case PUBREC -> deliveries.onReceived(packetIdOf(packet), isRefusal(packet));
      case PUBCOMP -> deliveries.onCompleted(packetIdOf(packet));
      case SUBSCRIBE -> subscriptions.subscribe((MqttSubscribeMessage) packet);
      case UNSUBSCRIBE -> subscriptions.unsubscribe((MqttUnsubscribeMessage) packet);
      case PINGREQ ->
          client.perform(
              link.receipt(Receipt.Wish.CREDIT, () -> link.send(Wire.PINGRESP, new Fields())),
              () -> {});
      case DISCONNECT -> onDisconnect(packet);
      default -> throw Violation.ofProtocol("it may not send " + type);
    }
    if (client.isOverrun()) {
      throw new Violation(Reason.QUOTA_EXCEEDED, "it does not read the broker's answers");
    }
  }

  void onWritable() {
    client.onWritable();
  }

  /** It may be called again. */
  void finish(String why) {
    leave();
    client.onDisconnected(why);
  }

  private void onDisconnect(MqttMessage packet) throws Violation {
    boolean normal = true;
    if (packet.variableHeader() instanceof MqttReasonCodeAndPropertiesVariableHeader header) {
      long seconds = Asked.number(header.properties(), MqttProperties.SESSION_EXPIRY_INTERVAL);
      if (seconds > 0 && endsWithConnection) {
        throw Violation.ofProtocol("its CONNECT had the session end with the connection");
      } else if (seconds != Asked.ABSENT) {
        session.setExpiry(Asked.sessionMillis(seconds));
      }
      normal = header.reasonCode() == Reason.SUCCESS.code;
    }
    if (normal) {
      session.dropWill();
    }
    leave();
    client.close(
        Client.ALL_SEEN, link.receipt(Receipt.Wish.REPLY, () -> link.end("it said goodbye")));
  }

  private void onUnsubscribed(Subscription subscription) {
    deliveries.onClosed(subscription);
  }

  private void leave() {
    if (!leaving) {
      leaving = true;
      flights.save();
    }
  }

  private static int packetIdOf(MqttMessage packet) {
    return ((MqttMessageIdVariableHeader) packet.variableHeader()).messageId();
  }

  /** The codes from 0x80 up. */
  private static boolean isRefusal(MqttMessage packet) {
    return packet.variableHeader() instanceof MqttPubReplyMessageVariableHeader header
        && header.reasonCode() < 0;
  }
}
