package io.heraldmq.conformance.advisory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidClientIDException;
import java.net.URI;
import java.util.List;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.command.RemoveInfo;
import org.junit.jupiter.api.Test;

class ConnectionTest extends AdvisoryScenarios {
  @Override
  protected void configure() {
    broker.name("north");
  }

  @Test
  void aConnectionIsAnnouncedWhenItOpensAndWhenItCloses() throws Exception {
    var watcher = watch("Connection");
    var client = client("jms.clientID=" + name);
    var id = client.stock().getConnectionInfo().getConnectionId();

    var opened = watcher.find(ConnectionInfo.class, info -> info.getConnectionId().equals(id));
    var info = Watcher.data(opened, ConnectionInfo.class);
    assertEquals(name, info.getClientId());
    assertTrue(info.getClientIp().contains("127.0.0.1"), info.getClientIp());

    client.connection.close();
    watcher.find(RemoveInfo.class, removal -> removal.getObjectId().equals(id));
  }

  @Test
  void anAdvisoryIsNonPersistentOfTypeAdvisoryAndNamesItsBroker() throws Exception {
    var brokerId = client().stock().getBrokerInfo().getBrokerId().getValue();
    var advisory = watch("Connection").next();

    assertEquals("Advisory", advisory.getJMSType());
    assertEquals(DeliveryMode.NON_PERSISTENT, advisory.getJMSDeliveryMode());
    assertEquals("topic://ActiveMQ.Advisory.Connection", advisory.getJMSDestination().toString());
    assertEquals("north", advisory.getObjectProperty("originBrokerName"));
    assertEquals(brokerId, advisory.getObjectProperty("originBrokerId"));
    var url = URI.create(advisory.getStringProperty("originBrokerURL"));
    assertEquals("tcp", url.getScheme());
    assertEquals(broker.port(), url.getPort());
  }

  @Test
  void theUserNameIsShownButNeverThePassword() throws Exception {
    var live = watch("Connection");
    client("jms.userName=ada&jms.password=open-sesame&jms.clientID=" + name);

    for (var watcher : List.of(live, watch("Connection"))) {
      var advisory = watcher.find(ConnectionInfo.class, info -> name.equals(info.getClientId()));
      var info = Watcher.data(advisory, ConnectionInfo.class);
      assertEquals("ada", info.getUserName());
      assertTrue(info.getPassword() == null || info.getPassword().isEmpty());
      assertFalse(advisory.getProperties().toString().contains("open-sesame"));
    }
  }

  @Test
  void aLateSubscriberLearnsOfOpenConnectionsButNotOfClosedOnes() throws Exception {
    client("jms.clientID=" + name + "-open");
    client("jms.clientID=" + name + "-closed").connection.close();

    watch("Connection").find(ConnectionInfo.class, c -> c.getClientId().equals(name + "-open"));
    for (var info : watch("Connection").rest(ConnectionInfo.class)) {
      assertNotEquals(name + "-closed", info.getClientId());
    }
  }

  @Test
  void aReplayGoesToTheNewSubscriberAlone() throws Exception {
    client("jms.clientID=" + name);
    var early = watch("Connection");
    early.find(ConnectionInfo.class, info -> name.equals(info.getClientId()));

    watch("Connection").find(ConnectionInfo.class, info -> name.equals(info.getClientId()));

    for (var info : early.rest(ConnectionInfo.class)) {
      assertNotEquals(name, info.getClientId());
    }
  }

  @Test
  void aRefusedConnectionIsNotAnnouncedAsOpen() throws Exception {
    var watcher = watch("Connection");
    client("jms.clientID=" + name);
    watcher.find(ConnectionInfo.class, info -> name.equals(info.getClientId()));

    assertThrows(InvalidClientIDException.class, () -> client("jms.clientID=" + name));

    assertEquals(List.of(), watcher.rest(ConnectionInfo.class));
  }

  @Test
  void aCrashedClientIsAnnouncedAsGoneWithItsConsumersAndProducers() throws Exception {
    var connections = watch("Connection");
    var consumers = watch("Consumer", queue);
    var producers = watch("Producer", queue);
    var client = client();
    client.consume(queue);
    client.session.createProducer(queue);
    var connectionId = client.stock().getConnectionInfo().getConnectionId();
    var consumerId = consumers.next(ConsumerInfo.class).getConsumerId();
    var producerId = producers.next(ProducerInfo.class).getProducerId();

    client.crash();

    assertEquals(consumerId, consumers.next(RemoveInfo.class).getObjectId());
    assertEquals(producerId, producers.next(RemoveInfo.class).getObjectId());
    connections.find(RemoveInfo.class, removal -> removal.getObjectId().equals(connectionId));
  }

  @Test
  void everySubscriberToMasterBrokerLearnsWhichBrokerIsServing() throws Exception {
    for (int subscriber = 0; subscriber < 2; subscriber++) {
      var advisory = watch("MasterBroker").next();
      assertEquals("north", advisory.getStringProperty("originBrokerName"));
      assertNull(advisory.getDataStructure());
    }
  }
}
