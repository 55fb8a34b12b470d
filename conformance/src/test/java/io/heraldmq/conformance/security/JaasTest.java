package io.heraldmq.conformance.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("classic-fails")
class JaasTest extends SecurityScenarios {
  @Override
  protected void configure() {
    write(
        "login.config",
        """
        // The first module that accepts a client decides who it is.
        activemq {
          org.apache.activemq.jaas.GuestLoginModule sufficient
            credentialsInvalidate=true;
          io.heraldmq.conformance.security.TokenLoginModule sufficient
            token="open sesame"
            brake="${activemq.conf}/brake";
          org.apache.activemq.jaas.PropertiesLoginModule sufficient
            org.apache.activemq.jaas.properties.user="users.properties"
            org.apache.activemq.jaas.properties.group="groups.properties";
        };
        """);
    write("users.properties", "shop=shop-pw\ndepot=depot-pw\n");
    write("groups.properties", "staff=shop\npartners=depot\n");
    broker
        .inOwnJvm()
        .attributes("populateJMSXUserID='true'")
        .children(
            plugins(
                "<jaasAuthenticationPlugin configuration='activemq'/>",
                grants(
                    """
                    <authorizationEntry queue=">" admin="*"/>
                    <authorizationEntry queue="staff" write="staff"/>
                    <authorizationEntry queue="lobby" write="guests"/>
                    <authorizationEntry queue="personal" write="depot"
                      groupClass="org.apache.activemq.jaas.UserPrincipal"/>
                    <authorizationEntry queue="partners" write="partners"
                      groupClass="io.heraldmq.conformance.security.TokenLoginModule$Role"/>
                    """)));
  }

  @Test
  void usersAndGroupsComeFromThePropertyFiles() throws Exception {
    assertEquals("shop", provenName(login("shop")));
    assertEquals(List.of("staff"), writableBy(login("shop")));
    refused(() -> connect("shop", "depot-pw"));
  }

  @Test
  void aGuestIsTheGuestWhateverNameItClaims() throws Exception {
    var guest = session(connect("shop", null));

    assertEquals("guest", provenName(guest));
    assertEquals(List.of("lobby"), writableBy(guest));
  }

  @Test
  void aSitesOwnModuleWorksAndAGrantMatchesOnlyItsGroupClass() throws Exception {
    var partner = session(connect("acme", "open sesame"));

    assertEquals("acme", provenName(partner));
    assertEquals(List.of("partners"), writableBy(partner));
    assertEquals(List.of("personal"), writableBy(login("depot")));
  }

  @Test
  void aModuleThatQuotesThePasswordDoesNotGetItLogged() throws Exception {
    refused(() -> connect(name, "guess-" + name));

    assertThat(logLines(name)).singleElement().asString().doesNotContain("guess-");
  }

  @Test
  void aSlowModuleHoldsUpNobodyElse() throws Exception {
    Path brake = broker.home().resolve("brake");
    try (var slow = new BareConnection(broker.url())) {
      var login = slow.logIn(name, "slow", "open sesame");
      await("the module is at work", () -> Files.exists(brake));

      assertEquals("shop", provenName(login("shop")));
      Files.delete(brake);
      assertThat(BareConnection.failureOf(login)).isNull();
    }
  }

  private List<String> writableBy(Session session) throws JMSException {
    List<String> writable = new ArrayList<>();
    for (String candidate : List.of("staff", "lobby", "personal", "partners")) {
      try {
        send(session, queue(candidate), "try");
        writable.add(candidate);
      } catch (JMSSecurityException notThisOne) {
        // The list says so by leaving it out.
      }
    }
    return writable;
  }
}
