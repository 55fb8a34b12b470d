package io.heraldmq.examples.orders;

import io.heraldmq.client.HeraldTopic;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.stereotype.Service;

/** Publishes each order once, and knows nothing of who reads it. */
@Service
class Orders {
  private static final HeraldTopic TOPIC = new HeraldTopic("VirtualTopic.Orders");

  private final JmsTemplate jms;

  Orders(JmsTemplate jms) {
    this.jms = jms;
  }

  void place(String item) {
    jms.convertAndSend(TOPIC, item);
  }
}
