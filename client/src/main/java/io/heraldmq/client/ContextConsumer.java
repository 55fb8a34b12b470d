package io.heraldmq.client;

import static io.heraldmq.client.Errors.run;

import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.jspecify.annotations.Nullable;

/** The simplified API's consumer. */
final class ContextConsumer implements JMSConsumer, Transformable {
  private final ClientConsumer consumer;

  ContextConsumer(ClientConsumer consumer) {
    this.consumer = consumer;
  }

  @Override
  public @Nullable String getMessageSelector() {
    return Errors.callOrNull(consumer::getMessageSelector);
  }

  @Override
  public @Nullable MessageListener getMessageListener() {
    return Errors.callOrNull(consumer::getMessageListener);
  }

  @Override
  public void setMessageListener(@Nullable MessageListener listener) {
    run(() -> consumer.setMessageListener(listener));
  }

  @Override
  public @Nullable Message receive() {
    return receive(Inbox.FOREVER);
  }

  @Override
  public @Nullable Message receiveNoWait() {
    return receive(Inbox.NO_WAIT);
  }

  @Override
  public @Nullable Message receive(long timeoutMillis) {
    return Errors.callOrNull(() -> consumer.receive(timeoutMillis));
  }

  @Override
  public <T> @Nullable T receiveBody(Class<T> type) {
    return receiveBody(type, Inbox.FOREVER);
  }

  @Override
  public <T> @Nullable T receiveBodyNoWait(Class<T> type) {
    return receiveBody(type, Inbox.NO_WAIT);
  }

  @Override
  public <T> @Nullable T receiveBody(Class<T> type, long timeoutMillis) {
    try {
      Message message = consumer.receive(timeoutMillis, type);
      return message == null ? null : message.getBody(type);
    } catch (JMSException e) {
      throw Errors.unchecked(e);
    }
  }

  @Override
  public void setTransformer(@Nullable MessageTransformer transformer) {
    consumer.setTransformer(transformer);
  }

  @Override
  public @Nullable MessageTransformer getTransformer() {
    return consumer.getTransformer();
  }

  @Override
  public void close() {
    run(consumer::close);
  }
}
