package io.heraldmq.conformance.amqp;

import jakarta.jms.DeliveryMode;
import jakarta.jms.Session;
import org.junit.jupiter.api.Test;

class KillTest extends AmqpScenarios {
  @Override
  protected void configure() {
    broker.alsoServe("amqp").inOwnJvm();
  }

  @Test
  void onlyDurableMessagesSurviveAKill() throws Exception {
    Session session = amqp();
    var producer = session.createProducer(queue(session));
    producer.send(session.createTextMessage("volatile"), DeliveryMode.NON_PERSISTENT, 4, 0);
    send(session, queue(session), "a", "b");
    broker.kill();
    broker.start();

    expectOnly(consumer(amqp()), "a", "b");
  }
}
