package io.heraldmq.conformance.mqtt;

import static io.heraldmq.conformance.mqtt.Wire.bytes;
import static io.heraldmq.conformance.mqtt.Wire.string;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.mqttv5.client.MqttConnectionOptions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A broker with an MQTT connector, and a fresh tree of topics for each scenario. */
abstract class MqttScenarios extends SharedBrokerScenarios {
  String root;
  String heat;

  private final List<AutoCloseable> clients = new ArrayList<>();

  @Override
  protected void configure() {
    broker.alsoServe("mqtt");
  }

  @Override
  @BeforeEach
  protected void chooseDestinations() {
    super.chooseDestinations();
    root = name;
    heat = root + "/room/heat";
  }

  @AfterEach
  void closeDevices() throws Exception {
    for (AutoCloseable client : clients) {
      client.close();
    }
    clients.clear();
  }

  Device connect() throws MqttException {
    return connect(freshName(), new MqttConnectOptions());
  }

  Device connect(String clientId, MqttConnectOptions options) throws MqttException {
    return closeLater(new Device(broker.port("mqtt"), clientId, options));
  }

  /** Connects to this scenario's one persistent session. */
  Device resumeSession() throws MqttException {
    var options = new MqttConnectOptions();
    options.setCleanSession(false);
    return connect(root, options);
  }

  Device subscriber(String filter, int qos) throws MqttException {
    Device device = connect();
    device.subscribe(filter, qos);
    return device;
  }

  ModernDevice connectFive() throws Exception {
    return connectFive(freshName(), new MqttConnectionOptions());
  }

  ModernDevice connectFive(String clientId, MqttConnectionOptions options) throws Exception {
    return closeLater(new ModernDevice(broker.port("mqtt"), clientId, options));
  }

  Wire open() throws IOException {
    return closeLater(new Wire(broker.port("mqtt")));
  }

  /** With a clean session of version 3.1.1. */
  Wire openClean() throws IOException {
    return open().connect(Wire.CLEAN_SESSION, 0, freshName());
  }

  Wire openFive(int... properties) throws IOException {
    Wire wire = open();
    assertEquals(0, wire.connectFive(Wire.CLEAN_SESSION, bytes(properties), string(freshName())));
    return wire;
  }

  static String freshName() {
    return "n" + UUID.randomUUID().toString().substring(0, 8);
  }

  private <T extends AutoCloseable> T closeLater(T client) {
    clients.add(client);
    return client;
  }
}
