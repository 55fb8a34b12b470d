package io.heraldmq.admin.json;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.admin.AdminException;
import io.heraldmq.engine.view.MessagePage;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.TransactionId;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A message as JSON, with every header. An object's bytes are carried, and never deserialized. */
public final class MessageJson {
  private static final List<String> FIELDS =
      List.of(
          "id",
          "destination",
          "originalDestination",
          "replyTo",
          "correlationId",
          "type",
          "groupId",
          "groupSequence",
          "userId",
          "persistent",
          "priority",
          "timestamp",
          "expiration",
          "timeToLive",
          "arrivedMillis",
          "redeliveryCount",
          "brokerPath",
          "transaction",
          "properties",
          "body",
          "amqp",
          "inFlight",
          "dueMillis");
  private static final List<String> TRANSACTION_FIELDS =
      List.of("connectionId", "number", "formatId", "globalId", "branch");
  private static final String NUMBER = ":(0|-?[1-9]\\d{0,17})";
  private static final Pattern OPENWIRE_ID = Pattern.compile("(.{1,1024})" + NUMBER.repeat(3));

  private MessageJson() {}

  /** One line of an export. */
  public static ObjectNode exact(MessagePage.Item item) {
    Message message = item.message();
    ObjectNode out = headers(item).set("body", BodyJson.exact(message));
    byte[] envelope = message.envelope();
    if (envelope != null) {
      out.putObject("amqp").put("envelope", envelope).put("checksum", checksum(envelope, message));
    }
    return out;
  }

  /** For people: its body is uncompressed, and cut to about so many characters or bytes. */
  public static ObjectNode readable(MessagePage.Item item, int bodyLimit) {
    ObjectNode out = headers(item).put("inFlight", item.inFlight());
    if (item.dueMillis() > 0) {
      out.put("dueMillis", item.dueMillis());
    }
    return out.set("body", BodyJson.readable(item.message(), bodyLimit));
  }

  /**
   * The message that an export or a person wrote. Every field may be left out.
   *
   * @param newId for a message that has none
   */
  public static Message read(JsonNode json, Destination to, MessageId newId, long nowMillis) {
    if (!json.isObject()) {
      throw AdminException.invalid("A message must be a JSON object");
    }
    var fields = new Fields(json, "A message", FIELDS);
    long lifeMillis = fields.number("timeToLive", 0, 0, Long.MAX_VALUE / 2);
    List<String> brokerPath = requireNonNullElse(fields.texts("brokerPath"), List.of());
    brokerPath.forEach(id -> Fields.checkHeader("brokerPath", id));
    if (brokerPath.size() > Byte.MAX_VALUE) {
      throw AdminException.invalid("'brokerPath' may name " + Byte.MAX_VALUE + " brokers");
    }
    Message.Builder message =
        Message.builder(idOf(fields.header("id"), newId), to)
            .originalDestination(fields.destination("originalDestination"))
            .replyTo(fields.destination("replyTo"))
            .correlationId(fields.header("correlationId"))
            .type(fields.header("type"))
            .groupId(fields.header("groupId"))
            .groupSequence(
                (int) fields.number("groupSequence", 0, Integer.MIN_VALUE, Integer.MAX_VALUE))
            .userId(fields.header("userId"))
            .persistent(fields.flag("persistent", true))
            .priority(
                (byte)
                    fields.number(
                        "priority", Message.DEFAULT_PRIORITY, Byte.MIN_VALUE, Byte.MAX_VALUE))
            .timestamp(fields.number("timestamp", nowMillis, Long.MIN_VALUE, Long.MAX_VALUE))
            .expiration(
                fields.number(
                    "expiration",
                    lifeMillis > 0 ? nowMillis + lifeMillis : 0,
                    Long.MIN_VALUE,
                    Long.MAX_VALUE))
            .redeliveryCount((int) fields.number("redeliveryCount", 0, 0, Integer.MAX_VALUE / 2))
            .brokerPath(brokerPath);
    if (fields.has("transaction")) {
      message.originalTransactionId(
          transactionOf(
              new Fields(fields.node("transaction"), "'transaction'", TRANSACTION_FIELDS)));
    }
    if (fields.has("properties") && !fields.node("properties").equals(Json.object())) {
      message.properties(TypedValues.read(fields.node("properties"), "properties"));
    }
    BodyJson.read(fields.node("body"), message);
    if (fields.has("amqp")) {
      message.envelope(envelopeOf(fields.node("amqp"), message.build()));
    }
    return message.build();
  }

  /** An envelope fits only the body that it came with. */
  private static byte[] envelopeOf(JsonNode json, Message message) {
    var fields = new Fields(json, "'amqp'", List.of("envelope", "checksum"));
    byte[] envelope = fields.base64("envelope");
    if (fields.number("checksum", -1, 0, Long.MAX_VALUE) != checksum(envelope, message)) {
      throw AdminException.invalid("The message has been edited, so leave out its field 'amqp'");
    }
    return envelope;
  }

  private static long checksum(byte[] envelope, Message message) {
    var checksum = new CRC32();
    checksum.update(envelope);
    checksum.update(requireNonNullElse(message.content(), new byte[0]));
    return checksum.getValue();
  }

  private static ObjectNode headers(MessagePage.Item item) {
    Message message = item.message();
    ObjectNode out = Json.object();
    putText(out, "id", message.id());
    putText(out, "destination", message.destination());
    putText(out, "originalDestination", message.originalDestination());
    putText(out, "replyTo", message.replyTo());
    putText(out, "correlationId", message.correlationId());
    putText(out, "type", message.type());
    putText(out, "groupId", message.groupId());
    putText(out, "userId", message.userId());
    out.put("groupSequence", message.groupSequence())
        .put("persistent", message.persistent())
        .put("priority", (int) message.priority())
        .put("timestamp", message.timestamp())
        .put("expiration", message.expiration())
        .put("arrivedMillis", message.brokerInTime())
        .put("redeliveryCount", Math.max(0, item.redeliveryCount()));
    if (!message.brokerPath().isEmpty()) {
      out.putPOJO("brokerPath", message.brokerPath());
    }
    if (message.originalTransactionId() != null) {
      out.putPOJO("transaction", message.originalTransactionId());
    }
    return out.set("properties", TypedValues.write(MessageProperties.decode(message.properties())));
  }

  private static void putText(ObjectNode out, String name, @Nullable Object value) {
    if (value != null) {
      out.put(name, value.toString());
    }
  }

  /** An ID from another protocol is kept as its text. */
  private static MessageId idOf(@Nullable String text, MessageId newId) {
    if (text == null) {
      return newId;
    }
    Matcher parts = OPENWIRE_ID.matcher(text);
    if (!parts.matches()) {
      return new MessageId(newId.producer(), newId.sequence(), text);
    }
    var producer =
        new ProducerId(
            parts.group(1), Long.parseLong(parts.group(2)), Long.parseLong(parts.group(3)));
    return new MessageId(producer, Long.parseLong(parts.group(4)));
  }

  private static TransactionId transactionOf(Fields fields) {
    String connectionId = fields.header("connectionId");
    if (connectionId != null) {
      return new TransactionId.Local(
          connectionId, fields.number("number", 0, Long.MIN_VALUE, Long.MAX_VALUE));
    }
    return new TransactionId.Xa(
        (int) fields.number("formatId", 0, Integer.MIN_VALUE, Integer.MAX_VALUE),
        fields.base64("globalId"),
        fields.base64("branch"));
  }
}
