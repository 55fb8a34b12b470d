package io.heraldmq.conformance.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQSession;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.SessionId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest extends CoreScenarios {
  @ParameterizedTest(name = "{1} selects: {0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          # Comparison, precedence and spelling
          true  | color = 'red'
          false | color = 'RED'
          false | Color = 'red'
          true  | color <> 'blue' aNd size between 1 AND 10
          true  | owner = 'O''Neil'
          true  | urgent
          false | urgent = FALSE
          true  | size = 10 OR size = 1 AND color = 'blue'
          false | (size = 10 OR size = 1) AND color = 'blue'
          true  | NOT (size = 1) AND urgent
          # A missing property is unknown, and unknown does not select
          false | missing = 1
          false | NOT (missing = 1)
          false | missing <> 1
          false | NOT (missing > 1)
          false | missing + 1 > 0
          true  | missing > 1 OR urgent
          false | missing > 1 AND urgent
          true  | NOT (missing > 1 AND size = 1)
          false | NOT (missing > 1 OR size = 1)
          true  | missing IS NULL AND color IS NOT NULL
          false | missing NOT IN ('red')
          false | missing NOT LIKE 'r%'
          false | missing NOT BETWEEN 1 AND 2
          # LIKE, IN and BETWEEN
          true  | color LIKE 'r_d'
          false | color LIKE 'r_'
          true  | color LIKE '%red%'
          false | color LIKE 'r.d'
          true  | color NOT LIKE 'b%'
          true  | code LIKE '50!%!_off' ESCAPE '!'
          false | color LIKE 'r!_d' ESCAPE '!'
          true  | lines LIKE 'one%two'
          true  | color IN ('green', 'red')
          false | color NOT IN ('green', 'red')
          true  | size BETWEEN 10 AND 10
          false | size NOT BETWEEN 5 AND 15
          # Numbers are promoted, and text is never a number
          true  | size = 10.0
          true  | tiny < size AND size < huge
          true  | weight = 2.5 AND weight * 4 = size
          true  | huge = 5000000000 AND huge > 4.9E9
          true  | size + 2 * 3 = 16 AND -size = -10
          true  | size / 4 = 2.5
          true  | size % 3 = 1
          true  | size = 0xA AND size = 012
          false | digits = 10
          false | digits > 5
          false | size = '10'
          # Headers
          true  | JMSPriority = 7
          true  | JMSDeliveryMode = 'PERSISTENT'
          false | JMSDeliveryMode = 'NON_PERSISTENT'
          true  | JMSType = 'order' AND JMSCorrelationID = 'c-1'
          true  | JMSMessageID LIKE 'ID:%'
          true  | JMSTimestamp > 1000000000000 AND JMSExpiration = 0
          true  | JMSXGroupID = 'g-1'
          true  | JMSXDeliveryCount = 1 AND JMSRedelivered = FALSE
          """)
  void aSelectorDecidesWhetherASubscriberGetsTheSample(boolean selects, String selector)
      throws Exception {
    var session = session();
    var subscriber = session.createConsumer(topic, "(" + selector + ") OR marker = TRUE");
    var producer = session.createProducer(topic);
    producer.send(sample(session), DeliveryMode.PERSISTENT, 7, 0);
    var marker = text(session, "marker");
    marker.setBooleanProperty("marker", true);
    producer.send(marker);

    assertEquals(selects ? "sample" : "marker", textOf(next(subscriber)));
  }

  @Test
  void unselectedMessagesStayOnTheQueueInOrder() throws Exception {
    var session = session();
    var producer = session.createProducer(queue);
    for (int i = 0; i < 6; i++) {
      var message = text(session, "" + i);
      message.setBooleanProperty("odd", i % 2 == 1);
      producer.send(message);
    }

    expectOnly(session.createConsumer(queue, "odd"), "1", "3", "5");
    expectOnly(session.createConsumer(queue), "0", "2", "4");
  }

  @Test
  void aConsumerPicksOneMessageByItsId() throws Exception {
    var session = session();
    var wanted = text(session, "wanted");
    send(queue, "before");
    session.createProducer(queue).send(wanted);
    send(queue, "after");

    String selector = "JMSMessageID = '" + wanted.getJMSMessageID() + "'";
    expectOnly(session.createConsumer(queue, selector), "wanted");
  }

  @Test
  void theBrokerRefusesAMalformedSelectorFromAClientThatDidNotCheckIt() throws Exception {
    var connection = (ActiveMQConnection) broker.connect();
    var session = (ActiveMQSession) session(connection);
    var sessionId = new SessionId(connection.getConnectionInfo().getConnectionId(), 1);
    var request = new ConsumerInfo(new ConsumerId(sessionId, 1000));
    request.setDestination(queue);
    request.setSelector("color = = 'red'");

    assertThrows(InvalidSelectorException.class, () -> session.syncSendPacket(request));
    send(session, queue, "still connected");
    expect(session.createConsumer(queue), "still connected");
  }

  private Message sample(Session session) throws JMSException {
    var sample = text(session, "sample");
    sample.setJMSType("order");
    sample.setJMSCorrelationID("c-1");
    sample.setStringProperty("JMSXGroupID", "g-1");
    sample.setStringProperty("color", "red");
    sample.setStringProperty("owner", "O'Neil");
    sample.setStringProperty("code", "50%_off");
    sample.setStringProperty("lines", "one\ntwo");
    sample.setStringProperty("digits", "10");
    sample.setBooleanProperty("urgent", true);
    sample.setByteProperty("tiny", (byte) 3);
    sample.setIntProperty("size", 10);
    sample.setLongProperty("huge", 5_000_000_000L);
    sample.setFloatProperty("weight", 2.5f);
    return sample;
  }
}
