package io.heraldmq.conformance.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.heraldmq.conformance.harness.Relay;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.DestinationDoesNotExistException;
import org.apache.activemq.command.ActiveMQDestination;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TemporaryDestinationTest extends CoreScenarios {
  @Test
  void aReplyComesBackOnATemporaryQueueEveryTime() throws Exception {
    var server = session();
    var requests = server.createConsumer(queue);
    var replier = server.createProducer(null);
    var client = session();
    var asker = client.createProducer(queue);

    // The server's client refuses the reply unless the queue's advisory overtook the request.
    for (int i = 0; i < 30; i++) {
      var replyTo = client.createTemporaryQueue();
      var request = text(client, "question " + i);
      request.setJMSReplyTo(replyTo);
      asker.send(request);

      var received = next(requests);
      var reply = text(server, "answer " + i);
      reply.setJMSCorrelationID(received.getJMSMessageID());
      replier.send(received.getJMSReplyTo(), reply);

      try (var replies = client.createConsumer(replyTo)) {
        var answer = expect(replies, "answer " + i);
        assertEquals(request.getJMSMessageID(), answer.getJMSCorrelationID());
      }
      replyTo.delete();
    }
  }

  @Test
  void aLaterConnectionLearnsOfATemporaryTopicAndPublishesToIt() throws Exception {
    var connection = broker.connect();
    var temporary = session(connection).createTemporaryTopic();
    var first = session(connection).createConsumer(temporary);
    var second = session(connection).createConsumer(temporary);

    var later = broker.connect();
    await("the later connection knows the topic", () -> knows(later, temporary));
    send(session(later), temporary, "hello");
    expectOnly(first, "hello");
    expectOnly(second, "hello");
  }

  @Test
  void otherConnectionsLearnThatATemporaryQueueWasDeleted() throws Exception {
    var other = broker.connect();
    var temporary = session().createTemporaryQueue();
    await("the queue is known", () -> knows(other, temporary));
    var session = session(other);
    var producer = session.createProducer(temporary);

    temporary.delete();
    await("the queue is forgotten", () -> !knows(other, temporary));
    assertThrows(InvalidDestinationException.class, () -> producer.send(text(session, "late")));
  }

  @Test
  void aTemporaryQueueEndsWhenItsOwnersConnectionBreaks() throws Exception {
    var other = broker.connect();
    try (var relay = new Relay(broker.port())) {
      var temporary = session(connectTo(relay.url())).createTemporaryQueue();
      await("the queue is known", () -> knows(other, temporary));

      relay.cut();
      await("the queue is forgotten", () -> !knows(other, temporary));
    }
  }

  @Test
  @Tag("stock-client")
  void theBrokerRefusesASendToADeletedTemporaryQueueFromAClientWithoutAdvisories()
      throws Exception {
    var unaware = session("jms.watchTopicAdvisories=false");
    var temporary = session().createTemporaryQueue();
    var producer = unaware.createProducer(temporary);
    producer.send(text(unaware, "in time"));

    temporary.delete();
    assertThrows(JMSException.class, () -> producer.send(text(unaware, "late")));
    assertThrows(DestinationDoesNotExistException.class, () -> unaware.createProducer(temporary));
  }

  private static boolean knows(Connection connection, Destination temporary) {
    return !((ActiveMQConnection) connection).isDeleted((ActiveMQDestination) temporary);
  }
}
