package io.heraldmq.conformance.security;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.client.HeraldConnectionFactory;
import jakarta.jms.InvalidClientIDException;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Herald's client over TLS, with a login. */
@Tag("classic-fails")
class HeraldClientSecurityTest extends SecurityScenarios {
  private final Certificates certificates = new Certificates(broker.home());

  @Override
  protected void configure() {
    certificates.generate("broker");
    broker
        .connector("ssl")
        .children(
            plugins(users(user("ada", "staff")))
                + "<sslContext><sslContext keyStore='broker.p12' keyStorePassword='%s'/></sslContext>"
                    .formatted(Certificates.PASSWORD));
  }

  @Test
  void messagesOfAnySizeTravelOverTls() throws Exception {
    var session = session(broker.connect(trusting("127.0.0.1", "")));
    String large = "x".repeat(3 << 20);
    send(session, queue, "small", large, "last");

    expect(session.createConsumer(queue), "small", large, "last");
  }

  @Test
  void aCertificateMustBeTrustedAndNameTheHost() throws Exception {
    var wary = trusting("127.0.0.1", "");
    wary.setSslContext(null);

    assertThatThrownBy(wary::createConnection).hasCauseInstanceOf(SSLException.class);
    assertThatThrownBy(trusting("localhost", "")::createConnection)
        .hasMessageContaining("localhost")
        .hasCauseInstanceOf(SSLException.class);
    broker.connect(trusting("localhost", "verifyHostName=false"));
  }

  @Test
  void aWrongPasswordIsASecurityException() throws Exception {
    var factory = trusting("127.0.0.1", "");
    factory.setCredentials("ada", "wrong");

    refused(factory::createConnection);
  }

  @Test
  void aConnectionWhosePasswordWasCheckedStillTakesAClientId() throws Exception {
    try (var first = trusting("127.0.0.1", "").createConnection();
        var second = trusting("127.0.0.1", "").createConnection()) {
      first.setClientID(name);
      assertThatThrownBy(() -> second.setClientID(name))
          .isInstanceOf(InvalidClientIDException.class);
      second.setClientID(name + "2");
      first.start();
      var subscriber = session(first).createDurableConsumer(topic, "news");
      send(session(second), topic, "a");

      expect(subscriber, "a");
    }
  }

  private HeraldConnectionFactory trusting(String host, String options) throws Exception {
    var factory =
        new HeraldConnectionFactory(
            "ssl://%s:%d?jms.userName=ada&jms.password=ada-pw&%s"
                .formatted(host, broker.port(), options));
    factory.setSslContext(certificates.anonymousContext());
    return factory;
  }
}
