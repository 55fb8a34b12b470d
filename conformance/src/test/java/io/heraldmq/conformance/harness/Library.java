package io.heraldmq.conformance.harness;

import io.heraldmq.client.HeraldConnectionFactory;
import io.heraldmq.client.HeraldQueue;
import io.heraldmq.client.HeraldTopic;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.Locale;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQXAConnectionFactory;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;

/** The JMS client that scenarios use: the stock one, or with {@code -Dclient=herald} Herald's. */
public enum Library {
  STOCK,
  HERALD;

  public static Library chosen() {
    return valueOf(System.getProperty("client", "stock").toUpperCase(Locale.ROOT));
  }

  public ConnectionFactory factory(String url) {
    return this == STOCK ? new ActiveMQConnectionFactory(url) : new HeraldConnectionFactory(url);
  }

  /** For a name with options, which each client reads only from its own destinations. */
  public Queue queue(String name) {
    return this == STOCK ? new ActiveMQQueue(name) : new HeraldQueue(name);
  }

  public Topic topic(String name) {
    return this == STOCK ? new ActiveMQTopic(name) : new HeraldTopic(name);
  }

  public ConnectionFactory xaFactory(String url) {
    return this == STOCK ? new ActiveMQXAConnectionFactory(url) : new HeraldConnectionFactory(url);
  }
}
