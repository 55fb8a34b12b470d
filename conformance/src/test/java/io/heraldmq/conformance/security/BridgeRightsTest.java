package io.heraldmq.conformance.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.harness.Broker;
import jakarta.jms.Session;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Brokers dial a hub that has users, grants and TLS. */
@Tag("classic-fails")
class BridgeRightsTest extends SecurityScenarios {
  private final Certificates certificates = new Certificates(broker.home());

  @Override
  protected void configure() {
    certificates.generate("broker");
    certificates.trust("broker");
    String rights =
        """
        <authorizationEntry queue='>' read='staff' write='staff' admin='*'/>
        <authorizationEntry queue='open.>' read='bridges' write='bridges'/>
        <authorizationEntry topic='ActiveMQ.Advisory.>' read='*'/>
        """;
    broker
        .alsoServe("ssl")
        .children(
            plugins(users(user("clerk", "staff"), user("link", "bridges")), grants(rights))
                + "<sslContext><sslContext keyStore='%s' keyStorePassword='%s'/></sslContext>"
                    .formatted(certificates.file("broker"), Certificates.PASSWORD));
  }

  @Test
  void aDuplexBridgeOverTlsCarriesWhatItsUserMayAndLeavesTheRestWhereItIs() throws Exception {
    try (Broker spoke = spoke("127.0.0.1", "link-pw")) {
      spoke.start();
      Session here = session(spoke.connect(new ActiveMQConnectionFactory(spoke.url())));
      Session there = login("clerk");
      var closedThere = there.createConsumer(queue("closed.out"));
      var closedHere = here.createConsumer(queue("closed.in"));
      send(here, queue("closed.out"), "refused");
      send(there, queue("closed.in"), "withheld");
      send(here, queue("open.out"), "out");
      send(there, queue("open.in"), "in");

      expect(there.createConsumer(queue("open.out")), "out");
      expect(here.createConsumer(queue("open.in")), "in");
      expectNothing(closedThere);
      expectNothing(closedHere);
      expect(here.createConsumer(queue("closed.out")), "refused");
      expect(there.createConsumer(queue("closed.in")), "withheld");
    }
  }

  @Test
  void aWrongPasswordIsLoggedWithoutBeingShown() throws Exception {
    try (Broker spoke = spoke("127.0.0.1", "not-the-password").inOwnJvm()) {
      spoke.start();
      await("the refusal", () -> spoke.log().contains("password or certificate is not valid"));
      assertThat(spoke.log()).contains("cannot connect").doesNotContain("not-the-password");
    }
  }

  @Test
  void aCertificateForAnotherHostIsRefused() throws Exception {
    try (Broker spoke = spoke("localhost", "link-pw").inOwnJvm()) {
      spoke.start();
      await("the refusal", () -> spoke.log().contains("matching localhost"));
    }
  }

  private Broker spoke(String host, String password) {
    return new Broker()
        .name("spoke")
        .children(
            """
            <sslContext><sslContext trustStore="%s" trustStorePassword="%s"/></sslContext>
            <networkConnectors>
              <networkConnector uri="static:(ssl://%s:%d)" duplex="true" userName="link" password="%s"/>
            </networkConnectors>
            """
                .formatted(
                    certificates.file("trust"),
                    Certificates.PASSWORD,
                    host,
                    broker.port("ssl"),
                    password));
  }
}
