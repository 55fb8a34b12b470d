package io.heraldmq.conformance.features;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ConfiguredRoutingTest extends FeatureScenarios {
  @Override
  protected void configure() {
    broker.children(
        """
        <destinationInterceptors>
          <virtualDestinationInterceptor>
            <virtualDestinations>
              <compositeQueue name="orders">
                <forwardTo>
                  <queue physicalName="orders.work"/>
                  <topic physicalName="orders.news"/>
                </forwardTo>
              </compositeQueue>
              <compositeQueue name="payments" forwardOnly="false">
                <forwardTo><queue physicalName="payments.audit"/></forwardTo>
              </compositeQueue>
              <compositeTopic name="parcels">
                <forwardTo>
                  <filteredDestination selector="weight &gt;= 20" queue="parcels.freight"/>
                  <filteredDestination selector="abroad = true" topic="parcels.customs"/>
                </forwardTo>
              </compositeTopic>
              <compositeQueue name="ping">
                <forwardTo><queue physicalName="pong"/></forwardTo>
              </compositeQueue>
              <compositeQueue name="pong">
                <forwardTo>
                  <queue physicalName="ping"/>
                  <queue physicalName="score"/>
                </forwardTo>
              </compositeQueue>
              <compositeQueue name="tapped.>" forwardOnly="false">
                <forwardTo><queue physicalName="tapped.all"/></forwardTo>
              </compositeQueue>
              <virtualTopic name="glued.>" prefix="q_"/>
              <virtualTopic name="suffixed.>" prefix="" postfix=".for.*"/>
              <virtualTopic name="events.>" prefix="Team.*."/>
              <virtualTopic name="alerts.>" prefix="Picky.*." selectorAware="true"/>
            </virtualDestinations>
          </virtualDestinationInterceptor>
        </destinationInterceptors>
        """);
  }

  @Test
  void aCompositeQueueForwardsAndKeepsNothing() throws Exception {
    var client = client();
    var subscriber = client.consume(topic("orders.news"));
    client.send(queue("orders"), "order");

    expectOnly(client.consume(queue("orders.work")), "order");
    expectOnly(subscriber, "order");
    expectNothing(client.consume(queue("orders")));
  }

  @Test
  void aCompositeQueueThatIsNotForwardOnlyKeepsACopy() throws Exception {
    var client = client();
    client.send(queue("payments"), "payment");

    expectOnly(client.consume(queue("payments")), "payment");
    expectOnly(client.consume(queue("payments.audit")), "payment");
  }

  @Test
  void filteredDestinationsGetWhatTheirSelectorsMatch() throws Exception {
    var client = client();
    var customs = client.consume(topic("parcels.customs"));
    client.send(topic("parcels"), "letter", "weight", 1, "abroad", false);
    client.send(topic("parcels"), "piano", "weight", 300, "abroad", false);
    client.send(topic("parcels"), "postcard", "weight", 1, "abroad", true);
    client.send(topic("parcels"), "engine", "weight", 90, "abroad", true);

    expectOnly(client.consume(queue("parcels.freight")), "piano", "engine");
    expectOnly(customs, "postcard", "engine");
  }

  @Test
  void aVirtualTopicCanHaveItsOwnNameAndPrefix() throws Exception {
    var client = client();
    var custom = client.consume(queue("Team.billing.events." + name));
    var conventional = client.consume(queue("Consumer.billing.events." + name));
    client.send(topic("events." + name), "event");

    expectOnly(custom, "event");
    expectNothing(conventional);
  }

  @Test
  void aConsumerQueueKeepsWhatItsConsumersSelectorsPassOver() throws Exception {
    var client = client();
    var consumerQueue = queue("Team.oncall.events." + name);
    var picky = client.consume(consumerQueue, "level = 'high'");
    client.send(topic("events." + name), "drizzle", "level", "low");
    client.send(topic("events." + name), "flood", "level", "high");

    expectOnly(picky, "flood");
    expectOnly(client.consume(consumerQueue), "drizzle");
  }

  @Test
  void aSelectorAwareVirtualTopicQueuesOnlyWhatAConsumerWants() throws Exception {
    var client = client();
    var consumerQueue = queue("Picky.oncall.alerts." + name);
    var picky = client.consume(consumerQueue, "level = 'high'");
    client.send(topic("alerts." + name), "drizzle", "level", "low");
    client.send(topic("alerts." + name), "flood", "level", "high");

    expectOnly(picky, "flood");
    expectNothing(client.consume(consumerQueue));
  }

  @Test
  void aPrefixNeedNotEndInADotAndAPostfixMayNameTheConsumer() throws Exception {
    var client = client();
    var glued = client.consume(queue("q_glued." + name));
    var suffixed = client.consume(queue("suffixed." + name + ".for.billing"));
    client.send(topic("glued." + name), "by prefix");
    client.send(topic("suffixed." + name), "by postfix");

    expect(glued, "by prefix");
    expect(suffixed, "by postfix");
  }

  @Test
  @Tag("classic-fails")
  void aCycleOfCompositesEndsWhereItBegan() throws Exception {
    var client = client();
    client.send(queue("ping"), "ball");

    expectOnly(client.consume(queue("score")), "ball");
    expectOnly(client.consume(queue("ping,pong")), "ball");
  }

  @Test
  @Tag("classic-fails")
  void aWildcardCompositeMayForwardToAQueueThatItMatches() throws Exception {
    var client = client();
    client.send(queue("tapped." + name), "order");

    expectOnly(client.consume(queue("tapped.all")), "order");
    expect(client.consume(queue("tapped." + name)), "order");
  }
}
