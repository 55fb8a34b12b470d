package io.heraldmq.protocols.mqtt;

import io.heraldmq.engine.Session;
import io.heraldmq.engine.Will;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerId;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttConnectPayload;
import io.netty.handler.codec.mqtt.MqttConnectVariableHeader;
import io.netty.handler.codec.mqtt.MqttProperties;
import org.jspecify.annotations.Nullable;

/**
 * What a CONNECT asks of its session, in any version.
 *
 * @param fresh whether a stored session is to be discarded
 * @param expiryMillis for how long the session outlasts the connection
 * @param receiveMaximum how many messages above QoS 0 it takes at a time
 */
record Terms(boolean fresh, long expiryMillis, int receiveMaximum, @Nullable Will will) {
  static Terms of(MqttConnectMessage connect, boolean version5, String connectionId)
      throws Violation {
    MqttConnectVariableHeader header = connect.variableHeader();
    MqttProperties properties = header.properties();
    long expiryMillis =
        version5 || header.isCleanSession()
            ? Asked.sessionMillis(Asked.number(properties, MqttProperties.SESSION_EXPIRY_INTERVAL))
            : Session.NEVER;
    return new Terms(
        header.isCleanSession(),
        expiryMillis,
        (int) Asked.positive(properties, MqttProperties.RECEIVE_MAXIMUM, Flights.MOST_OPEN),
        header.isWillFlag() ? willOf(connect, connectionId) : null);
  }

  private static Will willOf(MqttConnectMessage connect, String connectionId) throws Violation {
    MqttConnectPayload payload = connect.payload();
    if (payload.willTopic() == null) {
      throw new Violation(Reason.TOPIC_INVALID, "the topic of its will is too long");
    }
    Message message =
        Incoming.message(
            new MessageId(new ProducerId(connectionId, 0, 0), 1),
            Names.topicOf(payload.willTopic()),
            connect.variableHeader().willQos(),
            connect.variableHeader().isWillRetain(),
            payload.willProperties(),
            Unpooled.wrappedBuffer(payload.willMessageInBytes()));
    long seconds = Asked.number(payload.willProperties(), MqttProperties.WILL_DELAY_INTERVAL);
    return new Will(message, Math.max(0, seconds) * 1_000);
  }
}
