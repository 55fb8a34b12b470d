package io.heraldmq.conformance.mqtt;

import static io.heraldmq.conformance.harness.Scenarios.PATIENCE_MILLIS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.paho.mqttv5.client.IMqttToken;
import org.eclipse.paho.mqttv5.client.MqttAsyncClient;
import org.eclipse.paho.mqttv5.client.MqttCallback;
import org.eclipse.paho.mqttv5.client.MqttConnectionOptions;
import org.eclipse.paho.mqttv5.client.MqttDisconnectResponse;
import org.eclipse.paho.mqttv5.client.persist.MemoryPersistence;
import org.eclipse.paho.mqttv5.common.MqttException;
import org.eclipse.paho.mqttv5.common.MqttMessage;
import org.eclipse.paho.mqttv5.common.MqttSubscription;
import org.eclipse.paho.mqttv5.common.packet.MqttProperties;

/** A connected Paho client for MQTT 5 that keeps what it receives. */
public final class ModernDevice implements MqttCallback, AutoCloseable {
  public record Arrival(String topic, MqttMessage message) {
    String text() {
      return new String(message.getPayload(), UTF_8);
    }
  }

  final MqttAsyncClient client;
  final IMqttToken connection;

  private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
  private final CompletableFuture<Integer> disconnectReason = new CompletableFuture<>();

  public ModernDevice(int port, String clientId, MqttConnectionOptions options)
      throws MqttException {
    client = new MqttAsyncClient("tcp://127.0.0.1:" + port, clientId, new MemoryPersistence());
    client.setCallback(this);
    connection = done(client.connect(options));
  }

  /** Returns the code in the SUBACK. */
  public int subscribe(String filter, int qos) throws MqttException {
    return subscribe(new MqttSubscription(filter, qos), new MqttProperties());
  }

  int subscribe(MqttSubscription wish, MqttProperties properties) throws MqttException {
    return done(client.subscribe(new MqttSubscription[] {wish}, null, null, properties))
        .getReasonCodes()[0];
  }

  int unsubscribe(String filter) throws MqttException {
    return done(client.unsubscribe(filter)).getReasonCodes()[0];
  }

  void publish(String topic, String text) throws MqttException {
    publish(topic, text, false, new MqttProperties());
  }

  void publish(String topic, String text, boolean retain, MqttProperties properties)
      throws MqttException {
    publish(topic, new MqttMessage(text.getBytes(UTF_8), 1, retain, properties));
  }

  public void publish(String topic, MqttMessage message) throws MqttException {
    done(client.publish(topic, message));
  }

  public Arrival next() throws InterruptedException {
    Arrival arrival = arrivals.poll(PATIENCE_MILLIS, MILLISECONDS);
    assertNotNull(arrival, "No message came");
    return arrival;
  }

  List<String> textsSoFar() {
    return arrivals.stream().map(Arrival::text).toList();
  }

  int disconnectReason() throws Exception {
    return disconnectReason.get(PATIENCE_MILLIS, MILLISECONDS);
  }

  @Override
  public void close() throws MqttException {
    if (client.isConnected() && !disconnectReason.isDone()) {
      done(client.disconnect(1000));
    }
  }

  @Override
  public void messageArrived(String topic, MqttMessage message) {
    arrivals.add(new Arrival(topic, message));
  }

  @Override
  public void disconnected(MqttDisconnectResponse response) {
    disconnectReason.complete(response.getReturnCode());
  }

  @Override
  public void mqttErrorOccurred(MqttException exception) {}

  @Override
  public void deliveryComplete(IMqttToken token) {}

  @Override
  public void connectComplete(boolean reconnect, String serverUri) {}

  @Override
  public void authPacketArrived(int reasonCode, MqttProperties properties) {}

  private static IMqttToken done(IMqttToken token) throws MqttException {
    token.waitForCompletion(PATIENCE_MILLIS);
    return token;
  }
}
