package io.heraldmq.message.selector;

import static io.heraldmq.message.selector.Samples.herald;
import static io.heraldmq.message.selector.Samples.several;
import static io.heraldmq.message.selector.Samples.stock;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.TransactionId;
import io.heraldmq.message.selector.Samples.Verdict;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.BrokerId;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.LocalTransactionId;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.filter.PropertyExpression;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds selectors to ActiveMQ's results. The random ones avoid only the listed differences. */
class StockSelectorTest {
  private static final Map<String, Object> SAMPLE =
      Map.ofEntries(
          entry("tiny", (byte) 3),
          entry("size", 10),
          entry("huge", 5_000_000_000L),
          entry("weight", 2.5f),
          entry("ratio", 0.75),
          entry("color", "red"),
          entry("digits", "10"),
          entry("price", "10.5"),
          entry("word", "true"),
          entry("urgent", true),
          entry("late", false),
          entry("sizes", List.of(1, 10)));

  private final Random random = new Random(1);

  @ParameterizedTest(name = "{2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          # ActiveMQ | Herald | selector
          FALSE   | TRUE    | NOT size = 1
          TRUE    | UNKNOWN | size <> missing
          TRUE    | UNKNOWN | missing = absent
          FALSE   | TRUE    | size > tiny
          THROWS  | TRUE    | ratio < weight
          THROWS  | TRUE    | -tiny = -3
          FALSE   | TRUE    | 2147483647 + 1 > 0
          FALSE   | TRUE    | 9007199254740993 % 2 = 1
          FALSE   | TRUE    | -size % 2 = 0
          TRUE    | FALSE   | 0 / 0 > 1
          THROWS  | TRUE    | color * 2 = 1 OR urgent
          THROWS  | UNKNOWN | INLIST(SPLIT(missing, ','), 'a')
          FALSE   | TRUE    | INLIST(MAKELIST(3), tiny)
          FALSE   | TRUE    | convert_string_expressions:price > 10
          THROWS  | TRUE    | convert_string_expressions:urgent = word
          REFUSED | TRUE    | größe IS NULL
          REFUSED | TRUE    | weight = 2.5f AND size = 0xAL
          REFUSED | TRUE    | inList(sizes, 5 + 5)
          REFUSED | FALSE   | TRUE = 1
          FALSE   | REFUSED | size < 99999999999999999999
          THROWS  | REFUSED | REGEX('(', color)
          TRUE    | REFUSED | REGEX('(?x) r e d', color)
          """)
  void theseDifferOnPurpose(Verdict theirs, Verdict ours, String selector) {
    assertThat(stock(selector, SAMPLE)).isEqualTo(theirs);
    assertThat(herald(selector, SAMPLE)).isEqualTo(ours);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "size / 4 = 2.5",
        "size / 0 > huge",
        "size % 0 = 0",
        "size = 0xa AND size = 012 AND size = 10L AND size = 1.e1 AND size = .1E+2",
        "size > -9223372036854775808",
        "size--3 = 13",
        "size = 10 -- a comment\r\n AND /* another ** one */ urgent",
        "size=10AND(urgent)",
        "color + '-' + size = 'red-10'",
        "color > digits",
        "urgent > late",
        "size > 1 = urgent",
        "late = NOT urgent",
        "'it''s' LIKE '__''_'",
        "'😀' LIKE '_'",
        "NULL OR late",
        "REGEX('^1', size)",
        "REGEX(color, 'bored')",
        "REGEX('a', missing)",
        "REGEX(missing, 'a')",
        "INLIST(sizes, size)",
        "INLIST(MAKELIST('a', color), 'red')",
        "INLIST(MAKELIST('a'), missing)",
        "REPLACE(color, '(?<v>e)', '${v}$1') = 'reed'",
        "convert_string_expressions:digits > 9 AND 10.0 = digits AND word = TRUE",
        "convert_string_expressions:digits BETWEEN 9 AND 11",
        "convert_string_expressions:color > 1",
        "convert_string_expressions:word",
        "size != 1",
        "size IN (1)",
        "size = 09",
        "color > 'a'",
        "color = NULL",
        "size + 1",
      })
  void theseAgree(String selector) {
    assertThat(herald(selector, SAMPLE)).isEqualTo(stock(selector, SAMPLE));
  }

  @Test
  void randomConditionsAgree() {
    Map<Verdict, Integer> seen = new EnumMap<>(Verdict.class);
    for (int i = 0; i < 5_000; i++) {
      String selector = condition(3);
      Verdict verdict = stock(selector, SAMPLE);
      assertThat(herald(selector, SAMPLE)).as(selector).isEqualTo(verdict);
      seen.merge(verdict, 1, Integer::sum);
    }
    assertThat(seen).containsOnlyKeys(Verdict.TRUE, Verdict.FALSE, Verdict.UNKNOWN);
    assertThat(seen.values()).allMatch(count -> count > 500);
  }

  @Test
  void randomTokensAreRefusedAlike() {
    String[] tokens =
        "size ,color ,1 ,'a' ,( ,) ,= ,< ,+ ,- ,* ,AND ,OR ,IS NULL ,LIKE ,IN ,BETWEEN ,'"
            .split(",");
    int accepted = 0;
    for (int i = 0; i < 10_000; i++) {
      String selector = "size " + several(random, 5, tokens);
      boolean refused = stock(selector, Map.of()) == Verdict.REFUSED;
      assertThat(herald(selector, Map.of()) == Verdict.REFUSED).as(selector).isEqualTo(refused);
      accepted += refused ? 0 : 1;
    }
    assertThat(accepted).isBetween(1_000, 9_000);
  }

  @Test
  void randomLikePatternsAgree() {
    for (int i = 0; i < 5_000; i++) {
      String pattern = several(random, 6, "a", "%", "%", "_", "!", ".", "😀");
      String selector = "text LIKE '" + pattern + "'" + pick("", " ESCAPE '!'", " ESCAPE '%'");
      String text = several(random, 5, "a", "a", "%", "_", "!", "\n", "😀");
      // A literal, because the stock client misreads a property outside the basic plane.
      selector = selector.replace("text", "'" + text + "'");
      assertThat(herald(selector, Map.of())).as(selector).isEqualTo(stock(selector, Map.of()));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "JMSMessageID",
        "JMSCorrelationID",
        "JMSType",
        "JMSDestination",
        "JMSReplyTo",
        "JMSDeliveryMode",
        "JMSPriority",
        "JMSTimestamp",
        "JMSExpiration",
        "JMSRedelivered",
        "JMSXDeliveryCount",
        "JMSXGroupID",
        "JMSXGroupSeq",
        "JMSXUserID",
        "JMSXProducerTXID",
        "JMSXGroupFirstForConsumer",
        "JMSActiveMQBrokerInTime",
        "JMSActiveMQBrokerOutTime",
        "JMSActiveMQBrokerPath"
      })
  void headersAgreeWhetherSetOrNot(String header) throws Exception {
    Message bare = Samples.message(Map.of("JMSXUserID", "claimed", "JMSType", "ignored"));
    var theirs = new ActiveMQMessage();
    theirs.setProperty("JMSXUserID", "claimed");
    theirs.setMessageId(new MessageId("ID:c:1:2:3"));
    theirs.setDestination(new ActiveMQQueue("q"));
    theirs.setPriority(Message.DEFAULT_PRIORITY);
    assertSameHeader(header, bare, theirs);

    Message full =
        bare.routedTo(Destination.queue("copy")).toBuilder()
            .correlationId("c-1")
            .type("order")
            .replyTo(Destination.topic("replies"))
            .persistent(true)
            .priority((byte) 7)
            .timestamp(11)
            .expiration(12)
            .brokerInTime(13)
            .groupId("g")
            .groupSequence(14)
            .userId("ada")
            .originalTransactionId(new TransactionId.Local("ID:c", 15))
            .brokerPath(List.of("east", "west"))
            .build();
    theirs.setOriginalDestination(theirs.getDestination());
    theirs.setDestination(new ActiveMQQueue("copy"));
    theirs.setCorrelationId("c-1");
    theirs.setType("order");
    theirs.setReplyTo(new ActiveMQTopic("replies"));
    theirs.setPersistent(true);
    theirs.setPriority((byte) 7);
    theirs.setTimestamp(11);
    theirs.setExpiration(12);
    theirs.setBrokerInTime(13);
    theirs.setGroupID("g");
    theirs.setGroupSequence(14);
    theirs.setUserID("ada");
    theirs.setTransactionId(new LocalTransactionId(new ConnectionId("ID:c"), 15));
    theirs.setBrokerPath(new BrokerId[] {new BrokerId("east"), new BrokerId("west")});
    theirs.setRedeliveryCounter(2);
    assertSameHeader(header, full, theirs);
  }

  private static void assertSameHeader(String header, Message ours, ActiveMQMessage theirs)
      throws Exception {
    Object value = new PropertyExpression(header).evaluate(theirs);
    String literal = value instanceof String ? "'" + value + "'" : String.valueOf(value);
    String selector = header + (value == null ? " IS " : " = ") + literal;
    assertThat(Selector.parse(selector).matches(ours, theirs.getRedeliveryCounter()))
        .as(selector)
        .isTrue();
  }

  private String condition(int depth) {
    String not = pick("", " NOT");
    String any = pick("tiny", "size", "huge", "weight", "color", "digits", "urgent", "missing");
    return switch (random.nextInt(depth == 0 ? 7 : 12)) {
      case 0 -> any + pick(" = ", " <> ") + pick("10", "2.5", "3", "'red'", "'10'", "TRUE");
      case 1 -> number(2) + pick(" < ", " <= ", " > ", " >= ") + number(2);
      case 2 -> any + not + " BETWEEN " + number(1) + " AND " + number(1);
      case 3 -> any + not + " IN ('green', " + pick("'red'", "'10'") + ")";
      case 4 -> any + not + " LIKE " + pick("'r%'", "'__'", "'%'");
      case 5 -> any + " IS" + not + " NULL";
      case 6 -> pick(any, "late", "true", "False");
      case 7 -> "NOT (" + condition(depth - 1) + ")";
      case 8 -> "(" + condition(depth - 1) + ")";
      default -> condition(depth - 1) + pick(" AND ", " or ") + condition(depth - 1);
    };
  }

  // Never zero as a factor or divisor, which would give negative zero or NaN.
  private String number(int depth) {
    String leaf = pick("size", "size", "ratio", "missing", "3", "10", "0x1F", "017", "2.5", "-4");
    return switch (random.nextInt(depth == 0 ? 1 : 5)) {
      case 0 -> leaf;
      case 1 -> number(depth - 1) + pick(" + ", " - ") + number(depth - 1);
      case 2 -> "(" + number(depth - 1) + ")" + pick(" * 3", " / 4", " * ratio");
      case 3 -> pick("size", "huge", "weight", "17") + " % " + leaf;
      default -> "-(" + leaf + ")";
    };
  }

  private String pick(String... choices) {
    return Samples.pick(random, choices);
  }
}
