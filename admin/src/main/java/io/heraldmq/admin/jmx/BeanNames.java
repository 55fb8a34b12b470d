package io.heraldmq.admin.jmx;

import io.heraldmq.message.Destination;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

/** ActiveMQ's object names. Tools match on the order of their keys. */
final class BeanNames {
  private final String broker;

  BeanNames(String domain, String brokerName) {
    broker = domain + ":type=Broker,brokerName=" + escaped(brokerName);
  }

  /** The broker's name, followed by keys and their values in turn. */
  ObjectName of(String... keysAndValues) {
    return extended(broker, keysAndValues);
  }

  ObjectName at(Destination destination, String... keysAndValues) {
    String type =
        switch (destination.kind()) {
          case QUEUE -> "Queue";
          case TOPIC -> "Topic";
          case TEMPORARY_QUEUE -> "TempQueue";
          case TEMPORARY_TOPIC -> "TempTopic";
        };
    return extended(
        broker + ",destinationType=" + type + ",destinationName=" + escaped(destination.name()),
        keysAndValues);
  }

  ObjectName consumer(Destination destination, String clientId, String id) {
    return at(destination, "endpoint", "Consumer", "clientId", clientId, "consumerId", id);
  }

  private static ObjectName extended(String start, String... keysAndValues) {
    var name = new StringBuilder(start);
    for (int i = 0; i < keysAndValues.length; i += 2) {
      name.append(',').append(keysAndValues[i]).append('=').append(escaped(keysAndValues[i + 1]));
    }
    try {
      return new ObjectName(name.toString());
    } catch (MalformedObjectNameException e) {
      throw new IllegalStateException("Not an object name: " + name, e);
    }
  }

  private static String escaped(String value) {
    var out = new StringBuilder();
    for (int i = 0; i < value.length(); i++) {
      char next = value.charAt(i);
      switch (next) {
        case ':', ',', '\'', '"', '\n' -> out.append('_');
        case '?' -> out.append("&qe;");
        case '=' -> out.append("&amp;");
        case '*' -> out.append("&ast;");
        default -> out.append(next);
      }
    }
    return out.toString();
  }
}
