package io.heraldmq.conformance.crossing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.heraldmq.conformance.harness.Library;
import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What any protocol sends, every protocol receives. */
@Tag("classic-fails")
class EveryPairTest extends SharedBrokerScenarios {
  private static final String EMOJI = "😀";

  /** The stock client writes one encoding in properties and maps, and reads another. */
  private static final String EMOJI_AS_THE_STOCK_CLIENT_READS_IT = "\uFFFD\uFFFD";

  private static final String AWKWARD = "a:b\nc\\n \\ 100% + <&'\"> grüße 日本 " + EMOJI;
  private static final Letter TEXT = new Letter(false, AWKWARD, AWKWARD + "\r\nid:forged");
  private static final Letter BINARY = new Letter(true, "00ff0a0d00c080eda0bdfe", TEXT.note());

  enum Protocol {
    STOCK_OPENWIRE,
    HERALD_OPENWIRE,
    STOMP,
    MQTT,
    AMQP,
    REST,
    AJAX,
    XMPP
  }

  @Override
  protected void configure() {
    broker
        .alsoServe("stomp")
        .alsoServe("mqtt")
        .alsoServe("amqp")
        .alsoServe("xmpp", "transport.allowLoginWithoutTls=true")
        .withHttp();
  }

  @ParameterizedTest
  @EnumSource
  void bodiesAndHeadersReachEveryProtocolFrom(Protocol sender) throws Exception {
    Map<Protocol, Speaker> speakers = new LinkedHashMap<>();
    try {
      for (Protocol protocol : Protocol.values()) {
        speakers.put(protocol, connect(protocol));
      }
      for (Letter letter : lettersOf(sender)) {
        speakers.get(sender).send(letter);
        for (Protocol receiver : Protocol.values()) {
          assertEquals(
              asSeenBy(receiver, letter),
              speakers.get(receiver).receive(),
              sender + " to " + receiver);
        }
      }
    } finally {
      for (Speaker speaker : speakers.values()) {
        speaker.close();
      }
    }
  }

  @Test
  void onlyTheStockClientMisreadsAnEmojiInAMapAndItMisreadsItsOwn() throws Exception {
    Session stock = session(broker.connect(Library.STOCK.factory(broker.url())));
    MessageConsumer stockReader = stock.createConsumer(topic);
    MessageConsumer heraldReader =
        session(broker.connect(Library.HERALD.factory(broker.url()))).createConsumer(topic);
    var stomp = new StompSpeaker(broker, name);
    stomp.sendMap("{\"map\":{\"entry\":{\"string\":[\"k\",\"" + EMOJI + "\"]}}}");
    stomp.close();
    MapMessage own = stock.createMapMessage();
    own.setString("k", EMOJI);
    stock.createProducer(topic).send(own);

    for (String sender : List.of("STOMP", "the stock client")) {
      assertEquals(EMOJI, ((MapMessage) next(heraldReader)).getString("k"), sender);
      assertEquals(
          EMOJI_AS_THE_STOCK_CLIENT_READS_IT,
          ((MapMessage) next(stockReader)).getString("k"),
          sender);
    }
  }

  private Speaker connect(Protocol protocol) throws Exception {
    return switch (protocol) {
      case STOCK_OPENWIRE -> new JmsSpeaker(broker, Library.STOCK.factory(broker.url()), name);
      case HERALD_OPENWIRE -> new JmsSpeaker(broker, Library.HERALD.factory(broker.url()), name);
      case STOMP -> new StompSpeaker(broker, name);
      case MQTT -> new MqttSpeaker(broker, name);
      case AMQP ->
          new JmsSpeaker(
              broker, new JmsConnectionFactory("amqp://127.0.0.1:" + broker.port("amqp")), name);
      case REST -> new RestSpeaker(broker, name);
      case AJAX -> new AjaxSpeaker(broker, name);
      case XMPP -> new XmppSpeaker(broker, name);
    };
  }

  private static List<Letter> lettersOf(Protocol sender) {
    return switch (sender) {
      case AJAX, XMPP -> List.of(TEXT.withNote(null));
      case MQTT -> List.of(asSeenBy(sender, TEXT), asSeenBy(sender, BINARY));
      default -> List.of(TEXT, BINARY);
    };
  }

  /** Each exception here is in the manual. */
  private static Letter asSeenBy(Protocol receiver, Letter sent) {
    if (sent.note() == null) {
      return sent;
    }
    return switch (receiver) {
      case STOCK_OPENWIRE ->
          sent.withNote(sent.note().replace(EMOJI, EMOJI_AS_THE_STOCK_CLIENT_READS_IT));
      case MQTT -> sent.withNote(sent.note().replaceAll("[\r\n]", "\uFFFD"));
      case AJAX -> sent.withNote(null);
      case XMPP ->
          sent.binary()
              ? new Letter(false, "[11 bytes that are not text]", null)
              : sent.withNote(null);
      default -> sent;
    };
  }
}
