package io.heraldmq.conformance.core;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.OwnBrokerScenarios;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.openwire.OpenWireFormat;
import org.junit.jupiter.api.Test;

class ConnectorTest extends OwnBrokerScenarios {
  @Test
  void aNioConnectorServesNioAndTcpClients() throws Exception {
    broker.connector("nio").start();

    send(session(connectTo(broker.url().replace("tcp:", "nio:"))), queue, "a", "b");

    expect(session().createConsumer(queue), "a", "b");
  }

  @Test
  void tightAndLooseClientsOfOneConnectorUnderstandEachOther() throws Exception {
    broker.connector("tcp", "wireFormat.tightEncodingEnabled=true").start();
    var tight = (ActiveMQConnection) broker.connect();
    var loose = session("wireFormat.tightEncodingEnabled=false");

    send(session(tight), queue, "é日😀");
    send(loose, queue, "back");

    var format = (OpenWireFormat) tight.getTransport().getWireFormat();
    assertTrue(format.isTightEncodingEnabled());
    try (var consumer = loose.createConsumer(queue)) {
      expect(consumer, "é日😀");
    }
    expect(session(tight).createConsumer(queue), "back");
  }
}
