package io.heraldmq.conformance.spring;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.pool.PooledConnectionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jms.connection.JmsTransactionManager;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SessionAwareMessageListener;
import org.springframework.jms.listener.adapter.MessageListenerAdapter;
import org.springframework.transaction.support.TransactionTemplate;

class SpringTest extends SharedBrokerScenarios {
  private final List<DefaultMessageListenerContainer> containers = new ArrayList<>();
  private PooledConnectionFactory pool;
  private JmsTemplate template;

  /** A plain object for MessageListenerAdapter to call. */
  public static class Inbox {
    final BlockingQueue<String> orders = new LinkedBlockingQueue<>();

    public void handleMessage(Map<String, Object> order) {
      orders.add((String) order.get("orderId"));
    }

    public String handleMessage(String request) {
      return "answer to " + request;
    }
  }

  @Override
  protected void configure() {
    broker.inOwnJvm();
  }

  @BeforeEach
  void openPool() {
    pool = new PooledConnectionFactory(new ActiveMQConnectionFactory(broker.url()));
    pool.setMaxConnections(4);
    template = new JmsTemplate(pool);
    template.setReceiveTimeout(PATIENCE_MILLIS);
  }

  @AfterEach
  void closePool() {
    containers.forEach(DefaultMessageListenerContainer::shutdown);
    containers.clear();
    pool.stop();
  }

  @Test
  void aTemplateThatOpensAConsumerForEachMessageKeepsTheOrder() {
    for (int i = 0; i < 30; i++) {
      template.convertAndSend("letters", "letter " + i);
    }

    for (int i = 0; i < 30; i++) {
      assertEquals("letter " + i, template.receiveAndConvert("letters"));
    }
    assertEmpty("letters");
  }

  @Test
  void eachServiceBehindAVirtualTopicHandlesEveryOrderOnce() throws Exception {
    var inboxes = Map.of("sms", new Inbox(), "mail", new Inbox());
    for (var service : inboxes.entrySet()) {
      var queueName = "Consumer." + service.getKey() + ".VirtualTopic.orders";
      assertEmpty(queueName); // Also creates the queue, so that it misses no order.
      var listener = new MessageListenerAdapter(service.getValue());
      listen(pool, queueName, listener, container -> container.setConcurrency("2-4"));
    }

    Set<String> sent = new HashSet<>();
    for (int i = 0; i < 40; i++) {
      sent.add("o" + i);
      template.convertAndSend(new ActiveMQTopic("VirtualTopic.orders"), Map.of("orderId", "o" + i));
    }

    for (var inbox : inboxes.values()) {
      Set<String> handled = new HashSet<>();
      for (int i = 0; i < sent.size(); i++) {
        handled.add(take(inbox.orders));
      }
      assertEquals(sent, handled);
      assertNull(inbox.orders.poll(QUIET_MILLIS, MILLISECONDS));
    }
  }

  @Test
  void sendAndReceiveGetsAListenersReplyThroughATemporaryQueue() throws JMSException {
    // A client that watches advisories may hear of a reply queue only after the request.
    var responder = new ActiveMQConnectionFactory(broker.url() + "?jms.watchTopicAdvisories=false");
    listen(responder, "questions", new MessageListenerAdapter(new Inbox()), container -> {});

    for (String question : List.of("why", "how", "when")) {
      var reply = template.sendAndReceive("questions", s -> s.createTextMessage(question));
      assertEquals("answer to " + question, ((TextMessage) reply).getText());
    }
  }

  @Test
  void theTransactionManagerCommitsOrRollsBackAReceiveAndASendTogether() {
    var transactions = new TransactionTemplate(new JmsTransactionManager(pool));
    template.convertAndSend("inbound", "parcel");

    transactions.executeWithoutResult(
        status -> {
          template.convertAndSend("outbound", template.receiveAndConvert("inbound") + " lost");
          status.setRollbackOnly();
        });
    transactions.executeWithoutResult(
        status ->
            template.convertAndSend("outbound", template.receiveAndConvert("inbound") + " sent"));

    assertEquals("parcel sent", template.receiveAndConvert("outbound"));
    assertEmpty("outbound");
    assertEmpty("inbound");
  }

  @Test
  void aListenerThatKeepsThrowingIsRetriedAndItsMessageDeadLettered() throws Exception {
    var factory = new ActiveMQConnectionFactory(broker.url());
    factory.getRedeliveryPolicy().setMaximumRedeliveries(2);
    factory.getRedeliveryPolicy().setInitialRedeliveryDelay(10);
    factory.getRedeliveryPolicy().setRedeliveryDelay(10);
    var deliveries = new LinkedBlockingQueue<Integer>();
    SessionAwareMessageListener<TextMessage> failing =
        (message, session) -> {
          deliveries.add(message.getIntProperty("JMSXDeliveryCount"));
          throw new IllegalStateException("The listener fails on purpose");
        };
    listen(factory, "doomed", failing, container -> container.setSessionTransacted(true));

    template.convertAndSend("doomed", "poison");

    assertEquals("poison", template.receiveAndConvert("ActiveMQ.DLQ"));
    assertEquals(List.of(1, 2, 3), List.copyOf(deliveries));
  }

  @Test
  void aDurableListenerContainerRecoversByItselfAfterTheBrokerIsKilled() throws Exception {
    var inbox = new Inbox();
    var factory = new ActiveMQConnectionFactory(broker.url() + "?jms.clientID=ledger");
    try (var connection = factory.createConnection()) {
      connection
          .createSession(false, Session.AUTO_ACKNOWLEDGE)
          .createDurableSubscriber(new ActiveMQTopic("paid"), "all");
    }
    listen(
        factory,
        "paid",
        new MessageListenerAdapter(inbox),
        container -> {
          container.setDurableSubscriptionName("all");
          container.setPubSubDomain(true);
          container.setRecoveryInterval(200);
        });

    broker.kill();
    broker.start();
    template.convertAndSend(new ActiveMQTopic("paid"), Map.of("orderId", "after the kill"));

    assertEquals("after the kill", take(inbox.orders));
  }

  private void listen(
      ConnectionFactory factory,
      String destination,
      SessionAwareMessageListener<?> listener,
      Consumer<DefaultMessageListenerContainer> settings) {
    var container = new DefaultMessageListenerContainer();
    container.setConnectionFactory(factory);
    container.setDestinationName(destination);
    container.setMessageListener(listener);
    container.setReceiveTimeout(200);
    container.setErrorHandler(expected -> {});
    settings.accept(container);
    container.afterPropertiesSet();
    container.start();
    containers.add(container);
  }

  private void assertEmpty(String queueName) {
    var impatient = new JmsTemplate(pool);
    impatient.setReceiveTimeout(QUIET_MILLIS);
    assertNull(impatient.receive(queueName));
  }

  private static String take(BlockingQueue<String> orders) throws InterruptedException {
    String order = orders.poll(PATIENCE_MILLIS, MILLISECONDS);
    assertNotNull(order, "No order arrived");
    return order;
  }
}
