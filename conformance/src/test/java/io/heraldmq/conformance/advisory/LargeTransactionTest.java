package io.heraldmq.conformance.advisory;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jakarta.jms.Message;
import jakarta.jms.Session;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A transaction too large for memory leaves its messages to the disk. */
@Tag("classic-fails")
class LargeTransactionTest extends AdvisoryScenarios {
  @Override
  protected void configure() {
    broker.children(
        policies(
                """
                <policyEntry queue=">" advisoryForDelivery="true" includeBodyForAdvisory="true"
                  sendAdvisoryIfNoConsumers="true"/>
                """)
            + """
            <systemUsage><systemUsage>
              <memoryUsage><memoryUsage limit="1 mb"/></memoryUsage>
            </systemUsage></systemUsage>
            """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NoConsumer", "MessageDelivered"})
  void eachOfItsMessagesIsAnnouncedWithItsBody(String event) throws Exception {
    var watcher = watch(event, queue);
    var client = client(Session.SESSION_TRANSACTED);
    for (int i = 0; i < 40; i++) {
      client.send(queue, "x".repeat(50_000));
    }
    client.session.commit();

    for (int i = 0; i < 40; i++) {
      var advisory = watcher.next();
      var message = advisory.getDataStructure() instanceof Message inner ? inner : advisory;
      assertEquals(50_000, String.valueOf(textOf(message)).length(), "The body of message " + i);
    }
  }
}
