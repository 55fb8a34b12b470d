package io.heraldmq.conformance.security;

import static org.junit.jupiter.api.Assertions.assertThrows;

import jakarta.jms.JMSException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("classic-fails")
class AdvisoryRightsTest extends SecurityScenarios {
  @Override
  protected void configure() {
    broker.children(
        plugins(
            users(
                user("root", "admins,staff"),
                user("shop", "staff"),
                user("auditor", "auditors"),
                user("visitor", "")),
            grants(
                """
                <authorizationEntry queue=">" read="staff" write="staff" admin="staff"/>
                <authorizationEntry topic=">" read="admins" write="admins" admin="admins"/>
                <authorizationEntry topic="ActiveMQ.Advisory.NoConsumer.>" read="auditors"/>
                <authorizationEntry topic="ActiveMQ.Advisory.MessageExpired.>" read="auditors"/>
                """,
                """
                <tempDestinationAuthorizationEntry>
                  <tempDestinationAuthorizationEntry read="staff" write="staff" admin="staff"/>
                </tempDestinationAuthorizationEntry>
                """)));
  }

  @Test
  void requestAndReplyNeedNoGrantOnAdvisories() throws Exception {
    var server = login("shop");
    var client = login("shop");
    var replies = client.createTemporaryQueue();
    var request = text(client, "question");
    request.setJMSReplyTo(replies);
    client.createProducer(queue).send(request);

    send(server, expect(server.createConsumer(queue), "question").getJMSReplyTo(), "answer");
    expect(client.createConsumer(replies), "answer");
  }

  @Test
  void temporaryDestinationsCanBeKeptToSomeGroups() throws Exception {
    var replies = login("shop").createTemporaryQueue();
    var visitor = login("visitor");

    refused(visitor::createTemporaryQueue);
    refused(() -> send(visitor, replies, "refused"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ">",
        "*.*.*",
        "ActiveMQ.>",
        "ActiveMQ.Advisory.>",
        "ActiveMQ.Advisory..>",
        "ActiveMQ.Advisory.*",
        "ActiveMQ.Advisory.Connection",
        "ActiveMQ.Advisory.TempQueue,ActiveMQ.Advisory.Connection",
        "ActiveMQ.Advisory.MessageDLQd.Queue.>",
        "ActiveMQ.Advisory.NoConsumers.Queue.orders",
        "ActiveMQ.Advisory.MessageExpired.>"
      })
  void otherAdvisoriesAreUnreadableWithoutAGrant(String advisories) throws Exception {
    var shop = login("shop");

    refused(() -> shop.createConsumer(topic(advisories)));
    login("root").createConsumer(topic(advisories)).close();
  }

  @Test
  void anAliasIsJudgedByTheNameThatItStandsFor() throws Exception {
    var auditor = login("auditor");

    auditor.createConsumer(topic("ActiveMQ.Advisory.NoConsumers.>")).close();
    refused(() -> auditor.createConsumer(topic("ActiveMQ.Advisory.MessageExpired.>")));
  }

  @ParameterizedTest
  @CsvSource({"root, ActiveMQ.Advisory.Connection", "shop, ActiveMQ.Advisory.TempQueue"})
  void nobodyCanForgeAnAdvisory(String user, String advisories) throws Exception {
    var watcher = login("root").createConsumer(topic(advisories), "scenario = '" + name + "'");
    var forger = login(user);

    assertThrows(JMSException.class, () -> send(forger, topic(advisories), "forged"));
    assertThrows(
        JMSException.class,
        () ->
            forger
                .createProducer(null)
                .send(queue(name + ",topic://" + advisories), text(forger, "forged")));
    expectNothing(watcher);
  }
}
