package io.heraldmq.conformance.spring;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;

class CamelTest extends SharedBrokerScenarios {
  @Test
  void aRouteSortsAQueueByContentIntoAQueueAndAVirtualTopic() throws Exception {
    var ordinary = session().createConsumer(new ActiveMQQueue("ordinary"));
    var urgent = session().createConsumer(new ActiveMQQueue("Consumer.pager.VirtualTopic.urgent"));
    try (var camel =
        start(
            routes ->
                routes
                    .from("jms:" + name)
                    .choice()
                    .when(exchange -> exchange.getIn().getBody(String.class).endsWith("!"))
                    .to("jms:topic:VirtualTopic.urgent")
                    .otherwise()
                    .to("jms:ordinary"))) {
      var template = camel.createProducerTemplate();
      template.sendBody("jms:" + name, "letter");
      template.sendBodyAndHeader("jms:" + name, "fire!", "floor", 3);
      template.sendBody("jms:" + name, "parcel");

      assertEquals(3, expect(urgent, "fire!").getIntProperty("floor"));
      expectOnly(ordinary, "letter", "parcel");
    }
  }

  @Test
  void aRequestGetsItsReplyThroughATemporaryOrASharedQueue() throws Exception {
    try (var camel =
        start(
            routes ->
                routes
                    .from("jms:" + name)
                    .setBody(
                        exchange ->
                            exchange.getIn().getBody(String.class).toUpperCase(Locale.ROOT)))) {
      var template = camel.createProducerTemplate();

      assertEquals("WHY", template.requestBody("jms:" + name, "why"));
      assertEquals(
          "HOW",
          template.requestBody("jms:" + name + "?replyTo=answers&receiveTimeout=100", "how"));
    }
  }

  @Test
  void aTransactedRouteThatFailsLeavesNoOutputAndEndsInTheDeadLetterQueue() throws Exception {
    var attempts = new AtomicInteger();
    try (var camel =
        start(
            routes ->
                routes
                    .from("jms:" + name + "?transacted=true")
                    .to("jms:output?transacted=true")
                    .process(
                        exchange -> {
                          attempts.incrementAndGet();
                          throw new IllegalStateException("The route fails on purpose");
                        }))) {
      camel.createProducerTemplate().sendBody("jms:" + name, "poison");

      expect(session().createConsumer(new ActiveMQQueue("ActiveMQ.DLQ")), "poison");
      assertEquals(3, attempts.get());
      expectNothing(session().createConsumer(new ActiveMQQueue("output")));
    }
  }

  private CamelContext start(LambdaRouteBuilder routes) throws Exception {
    // A client that watches advisories may hear of a reply queue only after the request.
    var factory = new ActiveMQConnectionFactory(broker.url() + "?jms.watchTopicAdvisories=false");
    factory.getRedeliveryPolicy().setMaximumRedeliveries(2);
    factory.getRedeliveryPolicy().setInitialRedeliveryDelay(10);
    factory.getRedeliveryPolicy().setRedeliveryDelay(10);
    var camel = new DefaultCamelContext();
    camel.addComponent("jms", JmsComponent.jmsComponent(factory));
    RouteBuilder.addRoutes(camel, routes);
    camel.start();
    return camel;
  }
}
