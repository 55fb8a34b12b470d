package io.heraldmq.conformance.security;

import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_DELAY;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULED_ID;
import static org.apache.activemq.ScheduledMessage.AMQ_SCHEDULER_ACTION;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Grants hold on every road that a message can take. */
@Tag("classic-fails")
class RoutingRightsTest extends SecurityScenarios {
  private static final ActiveMQTopic SCHEDULER = topic("ActiveMQ.Scheduler.Management");
  private static final long HOUR_MILLIS = 3_600_000;

  @Override
  protected void configure() {
    broker.children(
        plugins(
            "<statisticsBrokerPlugin/>",
            users(user("root", "admins"), user("shop", "shop"), user("depot", "depot")),
            grants(
                """
                <authorizationEntry queue="orders.>" read="shop,depot" write="shop" admin="*"/>
                <authorizationEntry topic="prices.*" read="shop" admin="*"/>
                <authorizationEntry topic="VirtualTopic.>" write="shop" admin="*"/>
                <authorizationEntry queue="Consumer.depot.>" read="depot" admin="depot"/>
                <authorizationEntry topic="ActiveMQ.Scheduler.Management" write="*" admin="*"/>
                <authorizationEntry queue="ActiveMQ.Statistics.>" write="shop" admin="*"/>
                """,
                """
                <defaultEntry>
                  <authorizationEntry read="admins" write="admins" admin="admins"/>
                </defaultEntry>
                """)));
  }

  @BeforeEach
  void removeEarlierJobs() throws JMSException {
    askScheduler(login("root"), "REMOVEALL", null, null);
  }

  @Test
  void aWildcardMustStayWithinOneGrant() throws Exception {
    var shop = login("shop");
    refused(() -> shop.createConsumer(queue(">")));
    refused(() -> shop.createConsumer(queue("*." + name)));
    refused(() -> shop.createConsumer(topic("prices.>")));
    refused(() -> shop.createBrowser(queue(">")).getEnumeration().hasMoreElements());

    var within = shop.createConsumer(queue("orders." + name + ".>"));
    send(shop, queue("orders." + name + ".eu"), "allowed");
    expect(within, "allowed");
  }

  @Test
  void aCompositeIsRefusedWhole() throws Exception {
    var both = queue("orders." + name + ",secret." + name);
    var shop = login("shop");

    refused(() -> shop.createProducer(null).send(both, text(shop, "refused")));
    refused(() -> shop.createProducer(both));
    refused(() -> shop.createConsumer(both));
    expectNothing(login("root").createConsumer(both));
  }

  @Test
  void aVirtualTopicTakesRightsOnTheTopicToSendAndOnTheQueueToReceive() throws Exception {
    var events = topic("VirtualTopic." + name);
    var depot = login("depot");
    var consumer = depot.createConsumer(queue("Consumer.depot.VirtualTopic." + name));

    refused(() -> depot.createConsumer(queue("Consumer.other.VirtualTopic." + name)));
    refused(() -> depot.createConsumer(events));
    refused(() -> send(depot, events, "refused"));
    send(login("shop"), events, "allowed");
    expectOnly(consumer, "allowed");
  }

  @Test
  void aScheduledSendIsCheckedWhenItIsSent() throws Exception {
    var orders = queue("orders." + name);
    var depot = login("depot");

    refused(() -> schedule(depot, orders, "refused", 1));
    schedule(login("shop"), orders, "allowed", 1);
    expectOnly(depot.createConsumer(orders), "allowed");
  }

  @Test
  void browsingTheSchedulerShowsOnlyWhatOneMayRead() throws Exception {
    schedule(login("root"), queue("secret." + name), "secret", HOUR_MILLIS);
    schedule(login("shop"), queue("orders." + name), "order", 2 * HOUR_MILLIS);

    expectOnly(jobsSeenBy("depot"), "order");
    expectOnly(jobsSeenBy("root"), "secret", "order");
  }

  @Test
  void removingJobsTouchesOnlyWhatOneMayWrite() throws Exception {
    schedule(login("root"), queue("secret." + name), "secret", HOUR_MILLIS);
    schedule(login("shop"), queue("orders." + name), "order", 2 * HOUR_MILLIS);
    String secretId = expect(jobsSeenBy("root"), "secret").getStringProperty(AMQ_SCHEDULED_ID);

    askScheduler(login("shop"), "REMOVE", secretId, null);
    askScheduler(login("depot"), "REMOVEALL", null, null);
    expectOnly(jobsSeenBy("root"), "secret", "order");

    askScheduler(login("shop"), "REMOVEALL", null, null);
    expectOnly(jobsSeenBy("root"), "secret");
  }

  @Test
  void theBrokerRepliesOnlyWhereTheAskerMayWrite() throws Exception {
    var secret = queue("secret." + name);
    var watcher = login("root").createConsumer(secret);
    var shop = login("shop");
    schedule(shop, queue("orders." + name), "order", HOUR_MILLIS);

    refused(() -> askScheduler(shop, "BROWSE", null, secret));
    refused(() -> askForStatistics(shop, secret));
    expectNothing(watcher);

    var own = shop.createTemporaryQueue();
    askForStatistics(shop, own);
    assertThat(next(shop.createConsumer(own))).isInstanceOf(MapMessage.class);
  }

  private void schedule(Session session, Destination to, String text, long delayMillis)
      throws JMSException {
    var message = text(session, text);
    message.setLongProperty(AMQ_SCHEDULED_DELAY, delayMillis);
    session.createProducer(null).send(to, message);
  }

  private MessageConsumer jobsSeenBy(String user) throws JMSException {
    var session = login(user);
    var replies = session.createTemporaryQueue();
    askScheduler(session, "BROWSE", null, replies);
    return session.createConsumer(replies);
  }

  private static void askScheduler(
      Session session, String action, String jobId, Destination replyTo) throws JMSException {
    var request = session.createMessage();
    request.setStringProperty(AMQ_SCHEDULER_ACTION, action);
    if (jobId != null) {
      request.setStringProperty(AMQ_SCHEDULED_ID, jobId);
    }
    request.setJMSReplyTo(replyTo);
    session.createProducer(SCHEDULER).send(request);
  }

  private static void askForStatistics(Session session, Destination replyTo) throws JMSException {
    var request = session.createMessage();
    request.setJMSReplyTo(replyTo);
    session.createProducer(queue("ActiveMQ.Statistics.Broker")).send(request);
  }
}
