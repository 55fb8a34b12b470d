package io.heraldmq.protocols.web;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Message;

/**
 * A delivery on its way into an HTTP response.
 *
 * @param label what the page calls the listener that got it
 */
record Parcel(
    ConsumerId consumer, String label, long deliveryId, Message message, boolean redelivered) {
  Parcel again() {
    return new Parcel(consumer, label, deliveryId, message, true);
  }
}
