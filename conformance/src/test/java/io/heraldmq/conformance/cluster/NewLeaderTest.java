package io.heraldmq.conformance.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.harness.Branches;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.apache.activemq.ActiveMQXAConnectionFactory;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.eclipse.paho.client.mqttv3.IMqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.MqttCallback;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Every client here comes through a follower. */
@Timeout(240)
class NewLeaderTest extends ClusterScenarios implements MqttCallback {
  private static final ActiveMQTopic NEWS = new ActiveMQTopic("news");
  private static final Xid BRANCH = Branches.xid("in doubt");

  private final BlockingQueue<String> readings = new LinkedBlockingQueue<>();

  @Test
  void hasAllThatTheOldOneKept() throws Exception {
    members.scheme = "auto";
    start("a", "b", "c");
    awaitSettled();
    String oldLeader = leader();
    String door = follower();
    send(door, "orders", 1, 3, 10);
    leaveWorkInJms(door);
    leaveAnMqttSession(door);
    assertThat(masterUrl(door)).endsWith(portOf(oldLeader));

    stop(oldLeader);

    door = follower();
    assertThat(masterUrl(door)).endsWith(portOf(leader()));
    assertThat(receive(door, "orders", 2)).containsExactly(2, 3);
    finishWorkInJms(door);
    assertThat(receive(door, "once", 1)).containsExactly(6);
    assertThat(receive(door, "prepared", 1)).containsExactly(7);
    resumeTheMqttSession(door);
  }

  private void leaveWorkInJms(String node) throws Exception {
    try (XAConnection connection = connectAsDepot(node)) {
      Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
      assertThat(numberFrom(session.createConsumer(new ActiveMQQueue("orders")))).isEqualTo(1);
      session.createDurableSubscriber(NEWS, "all").close();
      session.createProducer(NEWS).send(numbered(session, 4));
      Message later = numbered(session, 5);
      later.setLongProperty("AMQ_SCHEDULED_DELAY", 3_600_000);
      session.createProducer(new ActiveMQQueue("later")).send(later);
      sendOnce(session);

      XASession branch = connection.createXASession();
      branch.getXAResource().start(BRANCH, XAResource.TMNOFLAGS);
      branch.createProducer(new ActiveMQQueue("prepared")).send(numbered(branch, 7));
      branch.getXAResource().end(BRANCH, XAResource.TMSUCCESS);
      branch.getXAResource().prepare(BRANCH);
    }
  }

  private void finishWorkInJms(String node) throws Exception {
    try (XAConnection connection = connectAsDepot(node)) {
      Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
      assertThat(numberFrom(session.createDurableSubscriber(NEWS, "all"))).isEqualTo(4);
      Message browse = session.createMessage();
      browse.setStringProperty("AMQ_SCHEDULER_ACTION", "BROWSE");
      browse.setJMSReplyTo(session.createTemporaryQueue());
      MessageConsumer jobs = session.createConsumer(browse.getJMSReplyTo());
      session.createProducer(new ActiveMQTopic("ActiveMQ.Scheduler.Management")).send(browse);
      assertThat(numberFrom(jobs)).isEqualTo(5);
      sendOnce(session);

      XAResource resource = connection.createXASession().getXAResource();
      assertThat(Branches.inDoubt(resource)).containsExactly(BRANCH);
      resource.commit(BRANCH, false);
    }
  }

  private void leaveAnMqttSession(String node) throws MqttException {
    try (MqttClient meter = connectByMqtt(node, "meter")) {
      try (MqttClient panel = connectByMqtt(node, "panel")) {
        panel.subscribe("heat", 1);
        panel.disconnect(0);
      }
      meter.publish("heat", "before".getBytes(UTF_8), 1, false);
      meter.disconnect(0);
    }
  }

  private void resumeTheMqttSession(String node) throws Exception {
    try (MqttClient panel = connectByMqtt(node, "panel")) {
      try {
        panel.publish("heat", "after".getBytes(UTF_8), 1, false);
        assertThat(readings.poll(PATIENCE_MILLIS, MILLISECONDS)).isEqualTo("before");
        assertThat(readings.poll(PATIENCE_MILLIS, MILLISECONDS)).isEqualTo("after");
      } finally {
        panel.disconnect(0);
      }
    }
  }

  private String masterUrl(String node) throws JMSException {
    try (Connection connection = connectTo(node)) {
      return connection
          .createSession(false, Session.AUTO_ACKNOWLEDGE)
          .createConsumer(new ActiveMQTopic("ActiveMQ.Advisory.MasterBroker"))
          .receive(PATIENCE_MILLIS)
          .getStringProperty("originBrokerURL");
    }
  }

  private String portOf(String node) {
    return members.url(node).substring(members.url(node).lastIndexOf(':'));
  }

  private XAConnection connectAsDepot(String node) throws JMSException {
    var factory = new ActiveMQXAConnectionFactory("failover:(" + members.url(node) + ")");
    factory.setClientID("depot");
    factory.setXaAckMode(Session.AUTO_ACKNOWLEDGE);
    XAConnection connection = factory.createXAConnection();
    connection.start();
    return connection;
  }

  private MqttClient connectByMqtt(String node, String id) throws MqttException {
    var client = new MqttClient(members.url(node), id, new MemoryPersistence());
    var options = new MqttConnectOptions();
    options.setCleanSession(false);
    client.setTimeToWait(PATIENCE_MILLIS);
    client.setCallback(this);
    client.connect(options);
    return client;
  }

  private static void sendOnce(Session session) throws JMSException {
    Message message = numbered(session, 6);
    message.setStringProperty("_AMQ_DUPL_ID", "order-6");
    session.createProducer(new ActiveMQQueue("once")).send(message);
  }

  @Override
  public void messageArrived(String topic, MqttMessage message) {
    readings.add(new String(message.getPayload(), UTF_8));
  }

  @Override
  public void connectionLost(Throwable cause) {}

  @Override
  public void deliveryComplete(IMqttDeliveryToken token) {}
}
