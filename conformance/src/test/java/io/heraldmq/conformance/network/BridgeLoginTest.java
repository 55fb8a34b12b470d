package io.heraldmq.conformance.network;

import io.heraldmq.conformance.harness.Broker;
import jakarta.jms.Session;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Test;

class BridgeLoginTest extends NetworkScenarios {
  private static final String USERS =
      """
      <plugins><simpleAuthenticationPlugin><users>
        <authenticationUser username="link" password="s3 cret=" groups="all"/>
      </users></simpleAuthenticationPlugin></plugins>
      """;

  @Test
  void aDuplexBridgeLogsInAtBothEndsOfWhicheverOfAPairAnswers() throws Exception {
    Broker spoke = near("spoke");
    Broker standingBy = far("hub");
    Broker serving = far("hub");
    serving.children(USERS).start();
    String connector =
        """
        <networkConnectors>
          <networkConnector uri="masterslave:(%s,%s)" duplex="true" userName="link" password="s3 cret="/>
        </networkConnectors>
        """;
    spoke.children(connector.formatted(standingBy.url(), serving.url()) + USERS).start();
    var back = new ActiveMQQueue(name + ".back");
    send(logIn(spoke), queue, "there");
    send(logIn(serving), back, "back");

    expect(logIn(serving).createConsumer(queue), "there");
    expect(logIn(spoke).createConsumer(back), "back");
  }

  private static Session logIn(Broker where) throws Exception {
    return session(where.connect(new ActiveMQConnectionFactory("link", "s3 cret=", where.url())));
  }
}
