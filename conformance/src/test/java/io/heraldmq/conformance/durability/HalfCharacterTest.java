package io.heraldmq.conformance.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.harness.OwnBrokerScenarios;
import jakarta.jms.Message;
import jakarta.jms.Session;
import org.junit.jupiter.api.Test;

/** A Java string may hold half a surrogate pair, as when a program cuts a text to length. */
class HalfCharacterTest extends OwnBrokerScenarios {
  private static final String CUT = "größe \uD83D";

  @Test
  void headersKeepItThroughARestart() throws Exception {
    broker.start();
    Session session = session();
    Message sent = session.createMessage();
    sent.setJMSCorrelationID(CUT);
    sent.setJMSType(CUT);
    sent.setStringProperty("JMSXGroupID", CUT);
    session.createProducer(queue).send(sent);

    broker.stop();
    broker.start();

    Message received = next(session().createConsumer(queue));
    assertThat(received.getJMSCorrelationID()).isEqualTo(CUT);
    assertThat(received.getJMSType()).isEqualTo(CUT);
    assertThat(received.getStringProperty("JMSXGroupID")).isEqualTo(CUT);
  }
}
