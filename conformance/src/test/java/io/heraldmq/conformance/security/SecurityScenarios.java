package io.heraldmq.conformance.security;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.function.Executable;

/** Scenarios in which each user's password is its name with {@code -pw} after it. */
abstract class SecurityScenarios extends SharedBrokerScenarios {
  static String user(String name, String groups) {
    return "<authenticationUser username='%1$s' password='%1$s-pw' groups='%2$s'/>"
        .formatted(name, groups);
  }

  static String users(String... users) {
    return "<simpleAuthenticationPlugin><users>%s</users></simpleAuthenticationPlugin>"
        .formatted(String.join("", users));
  }

  static String grants(String entries) {
    return grants(entries, "");
  }

  static String grants(String entries, String restOfMap) {
    return """
        <authorizationPlugin><map><authorizationMap>
          <authorizationEntries>%s</authorizationEntries>%s
        </authorizationMap></map></authorizationPlugin>
        """
        .formatted(entries, restOfMap);
  }

  static String plugins(String... plugins) {
    return "<plugins>" + String.join("", plugins) + "</plugins>";
  }

  static ActiveMQQueue queue(String name) {
    return new ActiveMQQueue(name);
  }

  static ActiveMQTopic topic(String name) {
    return new ActiveMQTopic(name);
  }

  static JMSSecurityException refused(Executable request) {
    return assertThrows(JMSSecurityException.class, request);
  }

  Connection connect(String user, String password) throws JMSException {
    return broker.connect(new ActiveMQConnectionFactory(user, password, broker.url()));
  }

  Session login(String user) throws JMSException {
    return session(connect(user, user + "-pw"));
  }

  /** The name that the broker puts on this session's messages. */
  String provenName(Session session) throws JMSException {
    Destination own = session.createTemporaryQueue();
    send(session, own, "who am I");
    return next(session.createConsumer(own)).getStringProperty("JMSXUserID");
  }

  /** Puts a file beside the broker's config, all at once. */
  Path write(String fileName, String text) {
    try {
      Path draft = Files.writeString(broker.home().resolve("draft"), text);
      return Files.move(draft, broker.home().resolve(fileName), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> logLines(String words) throws IOException {
    return broker.log().lines().filter(line -> line.contains(words)).toList();
  }

  /** Does something, and returns the lines with these words that the broker then logs. */
  List<String> loggedAfter(String words, Executable action) throws Throwable {
    int before = logLines(words).size();
    action.execute();
    await("the log says " + words, () -> logLines(words).size() > before);
    return logLines(words).stream().skip(before).toList();
  }
}
