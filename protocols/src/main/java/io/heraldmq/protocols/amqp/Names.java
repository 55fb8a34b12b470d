package io.heraldmq.protocols.amqp;

import io.heraldmq.message.BodyType;
import java.util.List;
import org.apache.qpid.protonj2.types.Symbol;

/** The names under which JMS clients and ActiveMQ carry what the other side has no field for. */
final class Names {
  static final Symbol DESTINATION_KIND = Symbol.valueOf("x-opt-jms-dest");
  static final Symbol REPLY_TO_KIND = Symbol.valueOf("x-opt-jms-reply-to");
  static final Symbol BODY_KIND = Symbol.valueOf("x-opt-jms-msg-type");

  /** In the order of the numbers that {@link #BODY_KIND} has. */
  static final List<BodyType> BODY_KINDS =
      List.of(
          BodyType.NONE,
          BodyType.OBJECT,
          BodyType.MAP,
          BodyType.BYTES,
          BodyType.STREAM,
          BodyType.TEXT);

  static final String SERIALIZED_OBJECT = "application/x-java-serialized-object";

  static final String USER_ID = "JMSXUserID";
  static final String NATIVE = "JMS_AMQP_NATIVE";
  static final String CONTENT_TYPE = "JMS_AMQP_ContentType";
  static final String CONTENT_ENCODING = "JMS_AMQP_ContentEncoding";
  static final String REPLY_TO_GROUP = "JMS_AMQP_ReplyToGroupID";
  static final String ANNOTATION_PREFIX = "JMS_AMQP_MA_";
  static final String FOOTER_PREFIX = "JMS_AMQP_FT_";

  private Names() {}
}
