package io.heraldmq.conformance.mqtt;

import static io.heraldmq.conformance.harness.Scenarios.PATIENCE_MILLIS;
import static io.heraldmq.conformance.harness.Scenarios.QUIET_MILLIS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.paho.client.mqttv3.IMqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.MqttCallback;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;

/** A connected Paho client that keeps what it receives. */
final class Device implements MqttCallback, AutoCloseable {
  record Arrival(String topic, MqttMessage message) {
    String text() {
      return new String(message.getPayload(), UTF_8);
    }
  }

  final MqttClient client;
  final boolean sessionPresent;
  private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
  private final CountDownLatch lost = new CountDownLatch(1);

  Device(int port, String clientId, MqttConnectOptions options) throws MqttException {
    client = new MqttClient("tcp://127.0.0.1:" + port, clientId, new MemoryPersistence());
    client.setTimeToWait(PATIENCE_MILLIS);
    client.setCallback(this);
    options.setMaxInflight(1000);
    sessionPresent = client.connectWithResult(options).getSessionPresent();
  }

  /** Returns the QoS that the broker granted. */
  int subscribe(String filter, int qos) throws MqttException {
    return client.subscribeWithResponse(filter, qos).getGrantedQos()[0];
  }

  void publish(String topic, String text, int qos) throws MqttException {
    client.publish(topic, text.getBytes(UTF_8), qos, false);
  }

  void retain(String topic, String text) throws MqttException {
    client.publish(topic, text.getBytes(UTF_8), 1, true);
  }

  Arrival next() throws InterruptedException {
    Arrival arrival = arrivals.poll(PATIENCE_MILLIS, MILLISECONDS);
    assertNotNull(arrival, "No message came");
    return arrival;
  }

  /** Asserts that these payloads arrive in this order, and then nothing. */
  void expectOnly(String... payloads) throws InterruptedException {
    for (String payload : payloads) {
      assertEquals(payload, next().text());
    }
    expectNothing();
  }

  void expectNothing() throws InterruptedException {
    assertNull(arrivals.poll(QUIET_MILLIS, MILLISECONDS));
  }

  boolean losesItsConnection() throws InterruptedException {
    return lost.await(PATIENCE_MILLIS, MILLISECONDS);
  }

  /** Closes the socket without a DISCONNECT packet. */
  void vanish() throws MqttException {
    client.disconnectForcibly(0, 0, false);
  }

  @Override
  public void close() throws MqttException {
    if (client.isConnected()) {
      client.disconnect(1000);
    }
  }

  @Override
  public void messageArrived(String topic, MqttMessage message) {
    arrivals.add(new Arrival(topic, message));
  }

  @Override
  public void connectionLost(Throwable cause) {
    lost.countDown();
  }

  @Override
  public void deliveryComplete(IMqttDeliveryToken token) {}
}
