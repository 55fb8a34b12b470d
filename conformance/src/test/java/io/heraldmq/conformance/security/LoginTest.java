package io.heraldmq.conformance.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import jakarta.jms.Connection;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("classic-fails")
class LoginTest extends SecurityScenarios {
  private static final String HASHED_PASSWORD = "pä$$ <word> ${x}";

  @Override
  protected void configure() {
    HeraldCommand hashing = HeraldCommand.run(HASHED_PASSWORD + "\r\n", "hash-password");
    assertEquals(0, hashing.exitCode(), hashing.output());
    broker
        .inOwnJvm()
        .attributes("populateJMSXUserID='true'")
        .children(
            """
            <plugins>
              <simpleAuthenticationPlugin anonymousAccessAllowed="true" anonymousUser="visitor">
                <users>%s<authenticationUser username="vault" password="${unset:%s}"/></users>
              </simpleAuthenticationPlugin>
            </plugins>
            <transportConnectors>
              <transportConnector uri="nio://127.0.0.1:0?maximumConnections=2"/>
            </transportConnectors>
            """
                .formatted(user("shop", "staff"), hashing.output()));
  }

  @Test
  void aHashStandsForItsPassword() throws Exception {
    assertEquals("vault", provenName(session(connect("vault", HASHED_PASSWORD))));
    assertEquals("vault", provenName(session(connect("vault", HASHED_PASSWORD))));
    refused(() -> connect("vault", HASHED_PASSWORD + "!"));
  }

  @Test
  void hashPasswordTakesNoArgumentAndDoesNotRepeatOne() {
    HeraldCommand attempt = HeraldCommand.run("", "hash-password", "s3cret");

    assertEquals(2, attempt.exitCode());
    assertThat(attempt.output()).contains("give no argument").doesNotContain("s3cret");
  }

  @Test
  void aClientWithoutCredentialsIsTheAnonymousUser() throws Exception {
    assertEquals("visitor", provenName(session()));
    refused(() -> connect("visitor", null));
  }

  @Test
  void aRefusalTellsTheClientNothingAndTheLogNoPassword() throws Exception {
    var wrongPassword = refused(() -> connect("shop", "guess-" + name));
    var wrongUser = refused(() -> connect(name + "\nforged", "guess-" + name));

    assertEquals(wrongPassword.getMessage(), wrongUser.getMessage());
    assertThat(logLines(name)).singleElement().asString().contains("forged", "no such user");
    assertThat(broker.log()).contains("wrong password").doesNotContain("guess-", "shop-pw");
  }

  @Test
  void commandsBehindALoginWaitForItInOrder() throws Exception {
    try (var eager = new BareConnection(broker.url())) {
      var login = eager.logIn(name, "vault", HASHED_PASSWORD);
      for (String text : numbers(0, 200)) {
        eager.send(queue, text);
      }
      // Above what a stranger may send, so it passes only if it is left unread until then.
      var last = eager.send(queue(name + ".large"), "x".repeat(2 << 20));

      assertThat(BareConnection.failureOf(login)).isNull();
      assertThat(BareConnection.failureOf(last)).isNull();
    }
    expectOnly(session().createConsumer(queue), numbers(0, 200));
  }

  @Test
  void aRefusedLoginEndsTheConnectionAndAllBehindIt() throws Exception {
    try (var eager = new BareConnection(broker.url())) {
      var login = eager.logIn(name, "shop", "wrong");
      eager.logIn(name, "shop", "shop-pw");
      eager.send(queue, "never");

      assertThat(BareConnection.failureOf(login)).isInstanceOf(SecurityException.class);
      eager.broken.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    }
    expectNothing(session().createConsumer(queue));
  }

  @Test
  void aSecondTryAfterATakenClientIdIsCheckedLikeTheFirst() throws Exception {
    broker.connect("jms.clientID=" + name);
    try (var second = new BareConnection(broker.url())) {
      var taken = second.logIn(name, "shop", "shop-pw");
      var wrong = second.logIn(name + "2", "shop", "wrong");

      assertThat(BareConnection.failureOf(taken)).isInstanceOf(InvalidClientIDException.class);
      assertThat(BareConnection.failureOf(wrong)).isInstanceOf(SecurityException.class);
    }
  }

  @Test
  void aLargeFrameBeforeTheLoginIsNotKept() throws Throwable {
    try (var stranger = new BareConnection(broker.url())) {
      loggedAfter(
          "before logging in",
          () ->
              assertThrows(
                  IOException.class,
                  () -> {
                    stranger.send(queue, "x".repeat(2 << 20));
                    throw stranger.broken.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
                  }));
    }
  }

  @Test
  void maximumConnectionsTurnsAwayOnlyWhileItIsReached() throws Exception {
    await("the broker names its ports", () -> !logLines("nio://").isEmpty());
    String url = logLines("nio://").get(0).replaceFirst(".*nio(://[\\d.:]+).*", "tcp$1");
    Connection first = connectTo(url);
    connectTo(url);

    assertThrows(JMSException.class, () -> connectTo(url));
    assertThat(logLines("maximumConnections of 2")).hasSize(1);
    first.close();
    await("there is room again", () -> accepts(url));
  }

  private boolean accepts(String url) {
    try {
      connectTo(url);
      return true;
    } catch (JMSException full) {
      return false;
    }
  }
}
