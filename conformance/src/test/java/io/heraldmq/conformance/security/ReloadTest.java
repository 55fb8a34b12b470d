package io.heraldmq.conformance.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.ActiveMQMessageConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("classic-fails")
class ReloadTest extends SecurityScenarios {
  private static final String RELOADED = "Reloaded";
  private static final String KEPT = "Kept the old";
  private static final String USERS = "shop=shop-pw\ndepot=depot-pw\n";
  private static final String GROUPS = "staff=shop,depot\n";
  private static final String AUTHENTICATION = "<jaasAuthenticationPlugin/>";
  private static final String AUTHORIZATION =
      grants("<authorizationEntry queue='>' read='staff' write='staff' admin='staff'/>");

  private String original;

  @Override
  protected void configure() {
    write(
        "login.config",
        """
        activemq-domain {
          org.apache.activemq.jaas.PropertiesLoginModule required
            org.apache.activemq.jaas.properties.user="users.properties"
            org.apache.activemq.jaas.properties.group="groups.properties";
        };
        """);
    write("users.properties", USERS);
    write("groups.properties", GROUPS);
    broker.inOwnJvm().children(plugins(AUTHENTICATION, AUTHORIZATION));
  }

  /** The comment makes it a change, even if the last scenario left all as it was. */
  @BeforeEach
  void restoreTheFiles() throws Throwable {
    if (original == null) {
      original = Files.readString(config());
      return;
    }
    loggedAfter(
        RELOADED,
        () -> {
          write("users.properties", USERS);
          write("groups.properties", GROUPS);
          write("activemq.xml", original + "<!-- " + name + " -->");
        });
  }

  @Test
  void aNewUserGetsInAndARemovedOneIsPutOut() throws Throwable {
    var shop = login("shop");
    var depotEnded = endOf(connect("depot", "depot-pw"));

    loggedAfter(RELOADED, () -> write("users.properties", "shop=new-pw\nclerk=clerk-pw\n"));

    depotEnded.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    refused(() -> login("depot"));
    refused(() -> login("shop"));
    connect("shop", "new-pw");
    login("clerk");
    send(shop, queue, "a new password ends no connection");
  }

  @Test
  void aUserTakenOutOfAGroupLosesItsRightsAtOnce() throws Throwable {
    var depotEnded = endOf(connect("depot", "depot-pw"));

    loggedAfter(RELOADED, () -> write("groups.properties", "staff=shop\n"));

    depotEnded.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    refused(() -> login("depot").createConsumer(queue));
  }

  @Test
  void newGrantsApplyToOpenConnections() throws Throwable {
    var shop = login("shop");
    var producer = shop.createProducer(queue);
    producer.send(text(shop, "before"));
    var reader = login("depot").createConsumer(queue(name + ".read"));

    loggedAfter(RELOADED, () -> edit("read='staff' write='staff'", "read='other' write='other'"));

    refused(() -> producer.send(text(shop, "after")));
    await("the reader is closed", () -> isClosed(reader));
  }

  @Test
  void newPoliciesApplyToQueuesThatExist() throws Throwable {
    var shop = login("shop");
    send(shop, queue, "first");

    loggedAfter(
        RELOADED,
        () ->
            edit(
                "<plugins>", policies("<policyEntry queue='>' queuePrefetch='0'/>") + "<plugins>"));

    var consumer = (ActiveMQMessageConsumer) shop.createConsumer(queue);
    expect(consumer, "first");
    send(shop, queue, "second");
    expect(login("depot").createConsumer(queue), "second");
  }

  @Test
  void halfWrittenFilesChangeNothing() throws Throwable {
    assertThat(loggedAfter(KEPT, () -> write("users.properties", "shop=sh")))
        .singleElement()
        .asString()
        .contains("users.properties does not end with a line break");
    refused(() -> connect("shop", "sh"));

    String half = original.substring(0, original.indexOf("<plugins>"));
    assertThat(loggedAfter(KEPT, () -> write("activemq.xml", half)))
        .singleElement()
        .asString()
        .contains("cannot be read as XML");
    refused(broker::connect);
    send(login("depot"), queue, "as before");
  }

  @Test
  void noReloadTurnsSecurityOff() throws Throwable {
    loggedAfter("turning authorization off", () -> edit(AUTHORIZATION, ""));
    refused(() -> send(login("shop"), topic, "refused"));

    edit(plugins(AUTHENTICATION, AUTHORIZATION), "");
    HeraldCommand reload = reload();
    assertEquals(1, reload.exitCode());
    assertThat(reload.output()).startsWith(KEPT).contains("authentication");
    refused(broker::connect);
  }

  @Test
  void theCommandVouchesForAFileAndReportsWhatNeedsARestart() throws Exception {
    write("users.properties", USERS + "clerk=clerk-pw");
    assertEquals(0, reload().exitCode());
    login("clerk");

    edit(broker.url(), broker.url() + "?maximumConnections=1");
    HeraldCommand reload = reload();
    assertEquals(3, reload.exitCode());
    assertThat(reload.output()).endsWith("need a restart: <transportConnectors>");
    assertThat(broker.log()).contains(reload.output());
    login("shop");
  }

  @Test
  void theCommandSaysSoIfItFindsNoBroker() {
    String elsewhere = broker.home().resolve("elsewhere").toString();
    var reload =
        HeraldCommand.run("", "reload", "--config", config().toString(), "--data", elsewhere);

    assertEquals(4, reload.exitCode());
    assertThat(reload.output()).contains("no broker answered in " + elsewhere);
  }

  private Path config() {
    return broker.home().resolve("activemq.xml");
  }

  private void edit(String from, String to) {
    assertThat(original).contains(from);
    write("activemq.xml", original.replace(from, to));
  }

  private HeraldCommand reload() {
    return HeraldCommand.run("", "reload", "--config", config().toString());
  }

  private static CompletableFuture<JMSException> endOf(Connection connection) throws JMSException {
    var end = new CompletableFuture<JMSException>();
    connection.setExceptionListener(end::complete);
    return end;
  }

  private static boolean isClosed(MessageConsumer consumer) {
    try {
      consumer.receiveNoWait();
      return false;
    } catch (JMSException closed) {
      return true;
    }
  }
}
