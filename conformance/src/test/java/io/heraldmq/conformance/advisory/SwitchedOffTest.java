package io.heraldmq.conformance.advisory;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jakarta.jms.TextMessage;
import org.junit.jupiter.api.Test;

class SwitchedOffTest extends AdvisoryScenarios {
  @Override
  protected void configure() {
    broker
        .attributes("advisorySupport=\"false\"")
        .children(
            policies(
                """
                <policyEntry queue=">" advisoryForDelivery="true" advisoryForConsumed="true"/>
                """));
  }

  @Test
  void noAdvisoryIsSentWhateverThePoliciesSay() throws Exception {
    var everything = watch(">");
    var client = client();
    client.send(queue, "unremarked");
    next(client.consume(queue));
    client.connection.close();

    everything.assertQuiet();
    watch("Queue").assertQuiet();
  }

  @Test
  void requestAndReplyWorkForClientsThatDoNotWatchAdvisories() throws Exception {
    var requester = client("jms.watchTopicAdvisories=false");
    var responder = client("jms.watchTopicAdvisories=false");
    var replies = requester.session.createTemporaryQueue();
    var request = requester.session.createTextMessage("ping");
    request.setJMSReplyTo(replies);
    requester.producer.send(queue, request);

    responder.send(next(responder.consume(queue)).getJMSReplyTo(), "pong");

    assertEquals("pong", ((TextMessage) next(requester.consume(replies))).getText());
  }
}
