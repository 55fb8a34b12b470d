package io.heraldmq.examples.orders;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.stereotype.Service;

/**
 * Each department has a queue of the virtual topic, and so gets every order. Its workers share that
 * queue, which keeps the orders while they are away.
 */
@Service
class Departments {
  private static final Logger LOG = LoggerFactory.getLogger(Departments.class);

  @JmsListener(id = "billing", destination = "Consumer.billing.VirtualTopic.Orders")
  void bill(String item) {
    LOG.info("Billed {}", item);
  }

  @JmsListener(
      id = "shipping",
      destination = "Consumer.shipping.VirtualTopic.Orders",
      concurrency = "3-3")
  void ship(String item) {
    LOG.info("Shipped {}", item);
  }
}
