package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.refuse;

import io.heraldmq.protocols.mqtt.MqttOptions;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import java.util.List;

/** Reads the options that only an MQTT connector has. */
final class MqttOptionsReader {
  private static final List<Rule> RULES =
      List.of(
          notNeeded("wireFormat.maxInactivityDuration", "each MQTT client names its keep-alive"),
          refuse(
                  "transport.subscriptionStrategy",
                  "Herald keeps MQTT sessions in durable subscriptions; remove it, and use"
                      + " $share/GROUP/ filters to divide a topic among clients")
              .unless("mqtt-default-subscriptions"));

  private MqttOptionsReader() {}

  static MqttOptions read(Element options) {
    options.apply(RULES);
    MqttOptions defaults = MqttOptions.DEFAULTS;
    return new MqttOptions(
        options
            .value("wireFormat.maxFrameSize", ConnectorOptionsReader::frameBytes)
            .orElse(defaults.maxPacketBytes()),
        options
            .value("wireFormat.connectAttemptTimeout", Values.longIn(1, Integer.MAX_VALUE))
            .orElse(defaults.connectMillis()),
        options
            .value("transport.defaultKeepAlive", Values.longIn(0, Integer.MAX_VALUE))
            .orElse(defaults.defaultKeepAliveMillis()),
        options
            .value("transport.activeMQSubscriptionPrefetch", Values.intIn(0, Short.MAX_VALUE))
            .orElse(defaults.prefetch()),
        options
            .value("transport.publishDollarTopics", Values::flag)
            .orElse(defaults.dollarTopics()));
  }
}
