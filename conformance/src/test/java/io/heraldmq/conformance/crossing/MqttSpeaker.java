package io.heraldmq.conformance.crossing;

import io.heraldmq.conformance.harness.Broker;
import io.heraldmq.conformance.mqtt.ModernDevice;
import java.util.List;
import org.eclipse.paho.mqttv5.client.MqttConnectionOptions;
import org.eclipse.paho.mqttv5.common.MqttMessage;
import org.eclipse.paho.mqttv5.common.packet.MqttProperties;
import org.eclipse.paho.mqttv5.common.packet.UserProperty;

/** Paho, for MQTT 5. */
final class MqttSpeaker implements Speaker {
  private final ModernDevice device;
  private final String topic;

  MqttSpeaker(Broker broker, String topic) throws Exception {
    this.topic = topic;
    device = new ModernDevice(broker.port("mqtt"), topic, new MqttConnectionOptions());
    device.subscribe(topic, 1);
  }

  @Override
  public void send(Letter letter) throws Exception {
    var properties = new MqttProperties();
    properties.setPayloadFormat(!letter.binary());
    properties.setUserProperties(List.of(new UserProperty(Letter.NOTE, letter.note())));
    device.publish(topic, new MqttMessage(letter.bytes(), 1, false, properties));
  }

  @Override
  public Letter receive() throws Exception {
    MqttMessage message = device.next().message();
    String note =
        message.getProperties().getUserProperties().stream()
            .filter(property -> property.getKey().equals(Letter.NOTE))
            .map(UserProperty::getValue)
            .findAny()
            .orElse(null);
    return Letter.of(!message.getProperties().getPayloadFormat(), message.getPayload(), note);
  }

  @Override
  public void close() throws Exception {
    device.close();
  }
}
