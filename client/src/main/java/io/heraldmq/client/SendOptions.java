package io.heraldmq.client;

import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** The settings of a producer, or of one send. */
final class SendOptions {
  int deliveryMode = Message.DEFAULT_DELIVERY_MODE;
  int priority = Message.DEFAULT_PRIORITY;
  long timeToLiveMillis;
  long delayMillis;

  /** Only a hint: the broker needs IDs to tell a repeated send. */
  boolean withoutId;

  boolean withoutTimestamp;

  SendOptions with(int deliveryMode, int priority, long timeToLiveMillis) throws JMSException {
    var options = new SendOptions();
    options.setDeliveryMode(deliveryMode);
    options.setPriority(priority);
    options.timeToLiveMillis = timeToLiveMillis;
    options.delayMillis = delayMillis;
    options.withoutTimestamp = withoutTimestamp;
    return options;
  }

  void setDeliveryMode(int mode) throws JMSException {
    if (mode != DeliveryMode.PERSISTENT && mode != DeliveryMode.NON_PERSISTENT) {
      throw new JMSException("There is no delivery mode " + mode);
    }
    deliveryMode = mode;
  }

  void setPriority(int priority) throws JMSException {
    if (priority < 0 || priority > 9) {
      throw new JMSException("A priority is from 0 to 9, not " + priority);
    }
    this.priority = priority;
  }

  void setDelayMillis(long millis) throws JMSException {
    if (millis < 0) {
      throw new JMSException("A delivery delay must not be negative");
    }
    delayMillis = millis;
  }

  void stamp(Message message) throws JMSException {
    long nowMillis = System.currentTimeMillis();
    message.setJMSDeliveryMode(deliveryMode);
    message.setJMSPriority(priority);
    message.setJMSTimestamp(withoutTimestamp ? 0 : nowMillis);
    message.setJMSDeliveryTime(later(nowMillis, delayMillis));
    message.setJMSExpiration(timeToLiveMillis > 0 ? later(nowMillis, timeToLiveMillis) : 0);
  }

  private static long later(long nowMillis, long millis) {
    return nowMillis + Math.min(millis, Long.MAX_VALUE - nowMillis);
  }
}
