package io.heraldmq.server.config;

import io.heraldmq.protocols.Dialect;
import io.heraldmq.protocols.amqp.AmqpOptions;
import io.heraldmq.protocols.http.Sites;
import io.heraldmq.protocols.http.Subprotocol;
import io.heraldmq.protocols.http.WebSocketDialect;
import io.heraldmq.protocols.mqtt.MqttOptions;
import io.heraldmq.protocols.stomp.StompOptions;
import java.util.List;
import java.util.Map;

/** Where a broker without a config file listens. Only OpenWire's port has to be free. */
final class UsualConnectors {
  private UsualConnectors() {}

  static List<ConnectorConfig> all() {
    Map<Subprotocol, Dialect> carried =
        Map.of(
            Subprotocol.STOMP,
            StompOptions.DEFAULTS,
            Subprotocol.MQTT,
            MqttOptions.DEFAULTS,
            Subprotocol.AMQP,
            AmqpOptions.DEFAULTS);
    return List.of(
        ConnectorConfig.LOOPBACK,
        optional("stomp", 61613, StompOptions.DEFAULTS),
        optional("mqtt", 1883, MqttOptions.DEFAULTS),
        optional("amqp", 5672, AmqpOptions.DEFAULTS),
        optional("ws", 61614, new WebSocketDialect(carried, Sites.OWN)));
  }

  private static ConnectorConfig optional(String scheme, int port, Dialect dialect) {
    String host = ConnectorConfig.LOOPBACK.host();
    return new ConnectorConfig(scheme, scheme, host, port, Integer.MAX_VALUE, dialect, null, true);
  }
}
