package io.heraldmq.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.Destination.Kind;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns advisories into records, and drops those that a failover brings again. */
final class EventFeed implements MessageListener {
  private final Consumer<BrokerEvent> listener;
  private final boolean resumes;
  private long lastSequence;

  private EventFeed(long afterSequence, Consumer<BrokerEvent> listener) {
    this.listener = listener;
    resumes = afterSequence >= 0;
    lastSequence = afterSequence;
  }

  static HeraldConnection.EventSubscription open(
      ClientSession session, String topics, long afterSequence, Consumer<BrokerEvent> listener)
      throws JMSException {
    try {
      if (!session.connection.link.isHerald()) {
        throw new JMSException("Typed events need a Herald broker");
      }
      session.setTransformer(null);
      var feed = new EventFeed(afterSequence, listener);
      session
          .createConsumer(
              new HeraldTopic("ActiveMQ.Advisory." + topics),
              feed.resumes ? "eventSequence > " + afterSequence : null)
          .setMessageListener(feed);
      return session::close;
    } catch (JMSException e) {
      session.close();
      throw e;
    }
  }

  @Override
  public void onMessage(Message advisory) {
    BrokerEvent event = Errors.call(() -> read(advisory));
    if (event instanceof BrokerEvent.Lost) {
      listener.accept(event);
    } else if (!resumes || event.sequence() > lastSequence) {
      listener.accept(event);
      lastSequence = event.sequence();
    }
  }

  private static BrokerEvent read(Message advisory) throws JMSException {
    String type = advisory.getStringProperty("eventType");
    long sequence = advisory.getLongProperty("eventSequence");
    Instant time = Instant.ofEpochMilli(advisory.getJMSTimestamp());
    String reason = advisory.getStringProperty("reason");
    String consumerId = advisory.getStringProperty("consumerId");
    String place = advisory.getStringProperty("eventDestination");
    Destination destination =
        NamedDestination.orNull(
            place == null ? null : io.heraldmq.message.Destination.parse(place, Kind.QUEUE));
    BrokerEvent.Client client = client(advisory);
    return switch (type.split("\\.", 2)[0]) {
      case "connection" ->
          new BrokerEvent.OfConnection(type, sequence, time, requireNonNull(client), reason);
      case "consumer", "subscription" ->
          new BrokerEvent.OfConsumer(
              type,
              sequence,
              time,
              client,
              destination,
              requireNonNullElse(consumerId, advisory.getStringProperty("subscriptionName")),
              count(advisory, "consumerCount"),
              reason);
      case "producer" ->
          new BrokerEvent.OfProducer(
              type,
              sequence,
              time,
              client,
              destination,
              advisory.getStringProperty("producerId"),
              count(advisory, "producerCount"),
              reason);
      case "destination" ->
          new BrokerEvent.OfDestination(type, sequence, time, client, destination);
      case "message" ->
          new BrokerEvent.OfMessage(
              type,
              sequence,
              time,
              destination,
              requireNonNullElse(
                  advisory.getStringProperty("orignalMessageId"), advisory.getJMSMessageID()),
              consumerId,
              reason);
      case "events" ->
          new BrokerEvent.Lost(type, sequence, time, advisory.getLongProperty("lostCount"), reason);
      default -> new BrokerEvent.OfBroker(type, sequence, time);
    };
  }

  private static int count(Message advisory, String name) throws JMSException {
    return advisory.propertyExists(name) ? advisory.getIntProperty(name) : 0;
  }

  private static BrokerEvent.@Nullable Client client(Message advisory) throws JMSException {
    String connectionId = advisory.getStringProperty("connectionId");
    return connectionId == null
        ? null
        : new BrokerEvent.Client(
            connectionId,
            advisory.getStringProperty("clientId"),
            advisory.getStringProperty("userName"),
            advisory.getStringProperty("remoteAddress"));
  }
}
