package io.heraldmq.conformance.features;

import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Client;
import java.util.List;
import org.junit.jupiter.api.Test;

class RedeliveryPluginTest extends FeatureScenarios {
  @Override
  protected void configure() {
    broker
        .attributes("schedulerSupport=\"true\"")
        .children(
            """
            <plugins>
              <redeliveryPlugin fallbackToDeadLetter="true" sendToDlqIfMaxRetriesExceeded="true">
                <redeliveryPolicyMap>
                  <redeliveryPolicyMap>
                    <redeliveryPolicyEntries>
                      <redeliveryPolicy queue="retried.>" maximumRedeliveries="2"
                        initialRedeliveryDelay="1500" redeliveryDelay="1500"/>
                      <redeliveryPolicy queue="eased.>" maximumRedeliveries="3"
                        useExponentialBackOff="true" backOffMultiplier="1.5"
                        maximumRedeliveryDelay="2000"/>
                      <redeliveryPolicy queue="Consumer.>" maximumRedeliveries="1"/>
                    </redeliveryPolicyEntries>
                  </redeliveryPolicyMap>
                </redeliveryPolicyMap>
              </redeliveryPlugin>
            </plugins>
            """);
  }

  @Test
  void theBrokerRetriesARejectedMessageAfterADelayAndThenDeadLettersIt() throws Exception {
    var sent = client().send(queue("retried." + name), "stubborn");
    var worker = impatientClient();
    var consumer = worker.consume(queue("retried." + name));

    for (int delivery = 1; delivery <= 3; delivery++) {
      assertEquals(delivery, next(consumer).getIntProperty("JMSXDeliveryCount"));
      worker.session.rollback();
    }

    assertTrue(System.currentTimeMillis() - sent.getJMSTimestamp() >= 1_000);
    expectOnly(client().consume(queue("ActiveMQ.DLQ")), "stubborn");
    expectNothing(consumer);
  }

  @Test
  void aMessageAwaitingItsRetryDoesNotHoldUpTheQueue() throws Exception {
    client().send(queue("retried." + name), "awkward");
    client().send(queue("retried." + name), "easy");
    var worker = impatientClient();
    var consumer = worker.consume(queue("retried." + name));
    expect(consumer, "awkward");
    worker.session.rollback();

    expect(consumer, "easy", "awkward");
    worker.session.commit();
  }

  @Test
  void aQueueWithoutARedeliveryPolicyFallsBackToTheDeadLetterQueue() throws Exception {
    client().send(queue, "no second chance");
    var worker = impatientClient();
    next(worker.consume(queue));
    worker.session.rollback();

    expectOnly(client().consume(queue("ActiveMQ.DLQ")), "no second chance");
  }

  @Test
  void withBackOffEachWaitIsLongerUpToTheBound() throws Exception {
    client().send(queue("eased." + name), "stubborn");
    var worker = impatientClient();
    var consumer = worker.consume(queue("eased." + name));
    next(consumer);

    for (long delayMillis : List.of(1_000L, 1_500L, 2_000L)) {
      long rejectedMillis = System.currentTimeMillis();
      worker.session.rollback();
      assertEquals(delayMillis, next(consumer).getLongProperty("redeliveryDelay"));
      assertTrue(System.currentTimeMillis() - rejectedMillis >= delayMillis);
    }
    worker.session.commit();
  }

  @Test
  void aRetryReachesOnlyItsOwnQueueAndPassesAFailoverClientsDuplicateCheck() throws Exception {
    var url = "failover:(%s)?jms.redeliveryPolicy.maximumRedeliveries=0".formatted(broker.url());
    var worker = new Client(connectTo(url), SESSION_TRANSACTED);
    var failing = worker.consume(queue("Consumer.billing.VirtualTopic." + name));
    var healthy = client().consume(queue("Consumer.shipping.VirtualTopic." + name));
    client().send(topic("VirtualTopic." + name), "order", ONCE, "order-1");
    expect(failing, "order");
    worker.session.rollback();

    expect(failing, "order");
    worker.session.commit();
    expectOnly(healthy, "order");
  }
}
