package io.heraldmq.conformance.advisory;

import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;

/** The two kinds of destination, spelt as they are in advisory topic names. */
enum Kind {
  Queue,
  Topic;

  ActiveMQDestination named(String name) {
    return this == Queue ? new ActiveMQQueue(name) : new ActiveMQTopic(name);
  }
}
