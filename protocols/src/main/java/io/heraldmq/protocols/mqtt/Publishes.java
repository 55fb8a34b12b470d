package io.heraldmq.protocols.mqtt;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Client;
import io.heraldmq.engine.Receipt;
import io.heraldmq.engine.Refusal;
import io.heraldmq.engine.Session;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerDetails;
import io.heraldmq.message.ProducerId;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttPublishVariableHeader;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a client's messages in, those at QoS 2 exactly once. */
final class Publishes {
  static final int MOST_ALIASES = 32;

  private static final Logger LOG = LoggerFactory.getLogger(Publishes.class);
  private static final String NOTE = "received:";
  private static final byte[] NOTHING = {};

  private final Client client;
  private final Session session;
  private final Link link;
  private final boolean lasting;
  private final boolean dollarTopics;
  private final ProducerDetails producer;
  private final Map<Long, Destination> aliases = new HashMap<>();

  /** The packet IDs at QoS 2 that the client has yet to release. */
  private final BitSet unreleased = new BitSet(0);

  /** Those of them that the engine has not taken in yet. */
  private final BitSet waiting = new BitSet(0);

  private String lastName = "";
  private @Nullable Destination lastTopic;
  private long sentCount;
  private boolean warned;

  Publishes(Client client, Session session, Link link, boolean lasting, boolean dollarTopics) {
    this.client = client;
    this.session = session;
    this.link = link;
    this.lasting = lasting;
    this.dollarTopics = dollarTopics;
    producer = new ProducerDetails(new ProducerId(client.details().connectionId(), 0, 1), null, 0);
    session.notes().keySet().stream()
        .filter(key -> key.startsWith(NOTE))
        .forEach(key -> unreleased.set(Integer.parseInt(key.substring(NOTE.length()))));
  }

  void onPublish(MqttPublishMessage packet) throws Violation {
    MqttPublishVariableHeader header = packet.variableHeader();
    if (header.properties().getProperty(MqttProperties.SUBSCRIPTION_IDENTIFIER) != null) {
      throw Violation.ofProtocol("its PUBLISH has a subscription identifier");
    }
    Destination topic = topicOf(header);
    int qos = packet.fixedHeader().qosLevel().value();
    int packetId = header.packetId();
    var outcome = new Outcome(qos, packetId);
    if (qos == 2 && unreleased.get(packetId)) {
      // The answer to a first copy that waits for space does for both.
      if (!waiting.get(packetId)) {
        client.perform(outcome, session::vouchForState);
      }
    } else if (!dollarTopics && topic.name().startsWith("$")) {
      client.perform(outcome, () -> dropDollarMessage(topic, qos));
    } else {
      send(
          Incoming.message(
              new MessageId(producer.id(), ++sentCount),
              topic,
              qos,
              packet.fixedHeader().isRetain(),
              header.properties(),
              packet.payload()),
          outcome);
    }
  }

  /** The ID must be durably free before the client hears that it may use it again. */
  void onRelease(int packetId) throws Violation {
    if (waiting.get(packetId)) {
      throw Violation.ofProtocol("it released a message before the broker had received it");
    }
    Reason reason = unreleased.get(packetId) ? Reason.SUCCESS : Reason.PACKET_ID_NOT_FOUND;
    unreleased.clear(packetId);
    client.perform(
        link.receipt(Receipt.Wish.REPLY, () -> link.reply(Wire.PUBCOMP, packetId, reason)),
        () -> {
          if (lasting) {
            session.remove(NOTE + packetId);
          }
        });
  }

  private void send(Message message, Outcome outcome) {
    try {
      client.addProducer(producer);
      if (outcome.qos == 2) {
        if (lasting) {
          session.checkRoom();
        }
        unreleased.set(outcome.packetId);
        waiting.set(outcome.packetId);
      }
      client.send(producer, message, null, outcome);
    } catch (Refusal refusal) {
      client.perform(
          outcome,
          () -> {
            throw refusal;
          });
    }
  }

  private void dropDollarMessage(Destination topic, int qos) throws Refusal {
    String why = "Topics that start with $ need transport.publishDollarTopics=true";
    if (qos > 0 && (link.isVersion5() || !Names.isBridgeStatus(topic))) {
      throw new Refusal(Refusal.Kind.FORBIDDEN, why);
    }
    warnOnce(why);
  }

  private void warnOnce(String why) {
    if (!warned) {
      warned = true;
      LOG.warn("Refused a message from {}: {}", link.who(), why);
    }
  }

  private Destination topicOf(MqttPublishVariableHeader header) throws Violation {
    String name = header.topicName();
    long alias = Asked.number(header.properties(), MqttProperties.TOPIC_ALIAS);
    if (alias == Asked.ABSENT) {
      return topicOf(name);
    }
    if (alias == 0 || alias > MOST_ALIASES) {
      throw new Violation(
          Reason.TOPIC_ALIAS_INVALID, "topic aliases go from 1 to %d".formatted(MOST_ALIASES));
    }
    if (!name.isEmpty()) {
      aliases.put(alias, topicOf(name));
    }
    Destination topic = aliases.get(alias);
    if (topic == null) {
      throw Violation.ofProtocol("it used a topic alias that it had not set");
    }
    return topic;
  }

  /** Most clients publish to one topic again and again. */
  private Destination topicOf(String name) throws Violation {
    if (lastTopic == null || !name.equals(lastName)) {
      lastTopic = Names.topicOf(name);
      lastName = name;
    }
    return lastTopic;
  }

  private final class Outcome implements Receipt {
    private final int qos;
    private final int packetId;

    Outcome(int qos, int packetId) {
      this.qos = qos;
      this.packetId = packetId;
    }

    @Override
    public Wish wish() {
      return qos == 0 ? Wish.NONE : Wish.REPLY;
    }

    @Override
    public void onAccepted() {
      if (qos == 2) {
        waiting.clear(packetId);
        if (lasting) {
          session.put(NOTE + packetId, Session.Claim.NONE, NOTHING);
        }
      }
    }

    @Override
    public void confirm() {
      if (qos == 2) {
        // One of the broker's own addresses takes a request without storing it.
        waiting.clear(packetId);
      }
      answer(Reason.SUCCESS);
    }

    /** Where MQTT has no way to say no, the broker hangs up. */
    @Override
    public void refuse(Refusal refusal) {
      if (qos == 2) {
        waiting.clear(packetId);
        unreleased.clear(packetId);
      }
      Reason reason = Reason.of(refusal, Reason.TOPIC_INVALID);
      String why = requireNonNull(refusal.getMessage());
      if (qos > 0 && link.isVersion5()) {
        warnOnce(why);
        answer(reason);
      } else {
        link.fail(reason, why);
      }
    }

    private void answer(Reason reason) {
      link.reply(qos == 1 ? Wire.PUBACK : Wire.PUBREC, packetId, reason);
    }
  }
}
