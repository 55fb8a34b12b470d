package io.heraldmq.conformance.advisory;

import static io.heraldmq.conformance.harness.Scenarios.PATIENCE_MILLIS;
import static io.heraldmq.conformance.harness.Scenarios.QUIET_MILLIS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.activemq.command.ActiveMQMessage;

/** A subscription to an advisory topic. */
final class Watcher {
  private final MessageConsumer consumer;

  Watcher(MessageConsumer consumer) {
    this.consumer = consumer;
  }

  ActiveMQMessage next() throws JMSException {
    var advisory = (ActiveMQMessage) consumer.receive(PATIENCE_MILLIS);
    assertNotNull(advisory, "No advisory arrived");
    return advisory;
  }

  /** The data structure of the very next advisory. */
  <T> T next(Class<T> type) throws JMSException {
    return data(next(), type);
  }

  /** Skips advisories until one carries a matching data structure. */
  <T> ActiveMQMessage find(Class<T> type, Predicate<T> wanted) throws JMSException {
    for (int skipped = 0; skipped < 10_000; skipped++) {
      ActiveMQMessage advisory = next();
      if (type.isInstance(advisory.getDataStructure()) && wanted.test(data(advisory, type))) {
        return advisory;
      }
    }
    throw new AssertionError("No matching " + type.getSimpleName() + " among the advisories");
  }

  /** The data structures of one type that arrive before the topic falls quiet. */
  <T> List<T> rest(Class<T> type) throws JMSException {
    List<T> found = new ArrayList<>();
    for (int count = 0; count < 10_000; count++) {
      var advisory = (ActiveMQMessage) consumer.receive(QUIET_MILLIS);
      if (advisory == null) {
        return found;
      }
      if (type.isInstance(advisory.getDataStructure())) {
        found.add(data(advisory, type));
      }
    }
    throw new AssertionError("The advisories never stop");
  }

  /** Skips advisories until one has this value in this property. */
  ActiveMQMessage find(String property, Object value) throws JMSException {
    List<ActiveMQMessage> passed = upTo(property, value);
    return passed.get(passed.size() - 1);
  }

  /** The advisories up to and including the first that has this value in this property. */
  List<ActiveMQMessage> upTo(String property, Object value) throws JMSException {
    List<ActiveMQMessage> passed = new ArrayList<>();
    while (passed.size() < 100_000) {
      ActiveMQMessage advisory = next();
      passed.add(advisory);
      if (value.equals(advisory.getObjectProperty(property))) {
        return passed;
      }
    }
    throw new AssertionError("No advisory has " + property + " = " + value);
  }

  /** Asserts that the very next advisories are of these types, and returns the last. */
  ActiveMQMessage expect(String... eventTypes) throws JMSException {
    ActiveMQMessage advisory = null;
    for (String type : eventTypes) {
      advisory = next();
      assertEquals(type, advisory.getStringProperty("eventType"));
    }
    return advisory;
  }

  void assertQuiet() throws JMSException {
    assertNull(consumer.receive(QUIET_MILLIS));
  }

  static <T> T data(ActiveMQMessage advisory, Class<T> type) {
    return assertInstanceOf(type, advisory.getDataStructure());
  }
}
