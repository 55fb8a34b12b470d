package io.heraldmq.conformance.badinput;

import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Around every scenario, a well-behaved client stores one message before the mishap and one after
 * it, on the same connection. Those two, and nothing else, must then be in its queue.
 */
abstract class BadInputScenarios extends SharedBrokerScenarios {
  private final List<Offender> offenders = new ArrayList<>();
  Session bystander;

  @BeforeEach
  void storeAMessage() throws JMSException {
    bystander = session();
    send(bystander, queue, "before");
  }

  @AfterEach
  void theBystanderKeepsWorkingAndLosesNothing() throws Exception {
    try {
      send(bystander, queue, "after");
      expectOnly(session().createConsumer(queue), "before", "after");
    } finally {
      for (Offender offender : offenders) {
        offender.close();
      }
      offenders.clear();
    }
  }

  /** A socket on which nothing has been said yet. */
  Offender open() throws IOException {
    var offender = new Offender(broker.port());
    offenders.add(offender);
    return offender;
  }

  Offender logIn() throws IOException {
    return open().logIn(Offender.plainOffer());
  }
}
