package io.heraldmq.conformance.security;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.apache.activemq.ActiveMQConnection;
import org.junit.jupiter.api.Test;

class SecurityTest extends SecurityScenarios {
  @Override
  protected void configure() {
    broker
        .attributes("populateJMSXUserID='true'")
        .children(
            plugins(
                users(
                    user("root", "admins,all"),
                    user("shop", "writers,all"),
                    user("depot", "readers,all")),
                grants(
                    """
                    <authorizationEntry queue=">" read="admins" write="admins" admin="admins"/>
                    <authorizationEntry queue="orders.>" read="readers" write="writers" admin="all"/>
                    <authorizationEntry queue="fixed.>" read="readers" write="writers"/>
                    <authorizationEntry topic="ActiveMQ.Advisory.TempQueue" read="all" admin="all"/>
                    <authorizationEntry topic="ActiveMQ.Advisory.TempTopic" read="all" admin="all"/>
                    <authorizationEntry topic="ActiveMQ.Advisory.>" read="admins" write="admins"
                      admin="all"/>
                    """)));
  }

  @Test
  void wrongOrMissingCredentialsAreRefused() {
    refused(() -> connect("shop", "guess"));
    refused(() -> connect("shop", ""));
    refused(() -> connect("shop", null));
    refused(() -> login("nobody"));
    refused(broker::connect);
  }

  @Test
  void writersMayOnlyWriteAndReadersMayOnlyRead() throws Exception {
    var orders = queue("orders." + name);
    var shop = login("shop");
    var depot = login("depot");

    refused(() -> shop.createConsumer(orders));
    refused(() -> send(depot, orders, "refused"));
    send(shop, orders, "allowed");
    expectOnly(depot.createConsumer(orders), "allowed");
  }

  @Test
  void theRightsOfEveryMatchingEntryAddUp() throws Exception {
    var root = login("root");
    send(root, queue("orders." + name), "by the broader entry");

    expectOnly(root.createConsumer(queue("orders." + name)), "by the broader entry");
    refused(() -> send(login("shop"), queue, "refused"));
  }

  @Test
  void creatingAndDestroyingAQueueTakeTheAdminRight() throws Exception {
    var fixed = queue("fixed." + name);
    var connection = (ActiveMQConnection) connect("shop", "shop-pw");
    var shop = session(connection);
    refused(() -> send(shop, fixed, "too early"));

    send(login("root"), fixed, "created");
    send(shop, fixed, "now it exists");

    refused(() -> connection.destroyDestination(fixed));
    expectOnly(login("depot").createConsumer(fixed), "created", "now it exists");
  }

  @Test
  void advisoriesCanBeKeptForAdministrators() throws Exception {
    var connections = topic("ActiveMQ.Advisory.Connection");
    var shop = login("shop");

    refused(() -> shop.createConsumer(connections));
    assertEquals("Advisory", next(login("root").createConsumer(connections)).getJMSType());
  }

  @Test
  void theBrokerVouchesForTheSenderWhateverTheMessageClaims() throws Exception {
    var orders = queue("orders." + name);
    var shop = login("shop");
    var order = text(shop, "order");
    order.setStringProperty("JMSXUserID", "root");
    shop.createProducer(orders).send(order);

    var received = next(login("depot").createConsumer(orders));
    assertEquals("shop", received.getStringProperty("JMSXUserID"));
  }
}
