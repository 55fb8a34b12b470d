package io.heraldmq.client;

import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerId;
import jakarta.jms.CompletionListener;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.Queue;
import jakarta.jms.QueueSender;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** An application's producer. */
final class ClientProducer implements QueueSender, TopicPublisher, Transformable {
  private final ClientSession session;
  private final ProducerId id;
  private final @Nullable NamedDestination own;
  private final Sender sender;
  private final SendOptions options = new SendOptions();
  private final AtomicLong lastSequence = new AtomicLong();
  private volatile @Nullable MessageTransformer transformer;
  private volatile boolean closed;

  ClientProducer(ClientSession session, ProducerId id, @Nullable NamedDestination own) {
    this.session = session;
    this.id = id;
    this.own = own;
    sender = new Sender(session);
    transformer = session.getTransformer();
  }

  /** What every other send comes to. */
  void send(
      @Nullable Destination destination,
      @Nullable Message original,
      SendOptions with,
      @Nullable CompletionListener listener,
      @Nullable MessageTransformer through)
      throws JMSException {
    checkOpen();
    NamedDestination target = NamedDestination.of(destination);
    if (original == null) {
      throw new MessageFormatException("There is no message to send");
    }
    ClientConnection connection = session.connection;
    var wire = connection.checkExists(target.wire());
    ClientMessage message =
        Foreign.adopt(
            through == null ? original : through.beforeSend(session, original), connection.trust);
    var messageId = new MessageId(id, lastSequence.incrementAndGet());
    with.stamp(message);
    message.setId(messageId);
    message.setJMSDestination(destination);
    if (message != original) {
      Foreign.copyHeaders(message, original);
    }
    boolean compresses = connection.settings.sending().compresses();
    sender.send(
        Outgoing.of(message, messageId, wire, with.delayMillis, compresses), original, listener);
  }

  @Override
  public void send(Message message) throws JMSException {
    send(own(), message, options, null, transformer);
  }

  @Override
  public void send(Message message, CompletionListener listener) throws JMSException {
    send(own(), message, options, required(listener), transformer);
  }

  @Override
  public void send(Message message, int mode, int priority, long timeToLive) throws JMSException {
    send(own(), message, options.with(mode, priority, timeToLive), null, transformer);
  }

  @Override
  public void send(
      Message message, int mode, int priority, long timeToLive, CompletionListener listener)
      throws JMSException {
    send(own(), message, options.with(mode, priority, timeToLive), required(listener), transformer);
  }

  @Override
  public void send(Destination destination, Message message) throws JMSException {
    send(given(destination), message, options, null, transformer);
  }

  @Override
  public void send(Destination destination, Message message, CompletionListener listener)
      throws JMSException {
    send(given(destination), message, options, required(listener), transformer);
  }

  @Override
  public void send(
      Destination destination, Message message, int mode, int priority, long timeToLive)
      throws JMSException {
    send(given(destination), message, options.with(mode, priority, timeToLive), null, transformer);
  }

  @Override
  public void send(
      Destination destination,
      Message message,
      int mode,
      int priority,
      long timeToLive,
      CompletionListener listener)
      throws JMSException {
    send(
        given(destination),
        message,
        options.with(mode, priority, timeToLive),
        required(listener),
        transformer);
  }

  @Override
  public void send(Queue destination, Message message) throws JMSException {
    send(given(destination), message, options, null, transformer);
  }

  @Override
  public void send(Queue destination, Message message, int mode, int priority, long timeToLive)
      throws JMSException {
    send(given(destination), message, options.with(mode, priority, timeToLive), null, transformer);
  }

  @Override
  public void publish(Message message) throws JMSException {
    send(own(), message, options, null, transformer);
  }

  @Override
  public void publish(Message message, int mode, int priority, long timeToLive)
      throws JMSException {
    send(own(), message, options.with(mode, priority, timeToLive), null, transformer);
  }

  @Override
  public void publish(Topic destination, Message message) throws JMSException {
    send(given(destination), message, options, null, transformer);
  }

  @Override
  public void publish(Topic destination, Message message, int mode, int priority, long timeToLive)
      throws JMSException {
    send(given(destination), message, options.with(mode, priority, timeToLive), null, transformer);
  }

  @Override
  public void setDisableMessageID(boolean value) throws JMSException {
    checkOpen();
    options.withoutId = value;
  }

  @Override
  public boolean getDisableMessageID() throws JMSException {
    checkOpen();
    return options.withoutId;
  }

  @Override
  public void setDisableMessageTimestamp(boolean value) throws JMSException {
    checkOpen();
    options.withoutTimestamp = value;
  }

  @Override
  public boolean getDisableMessageTimestamp() throws JMSException {
    checkOpen();
    return options.withoutTimestamp;
  }

  @Override
  public void setDeliveryMode(int value) throws JMSException {
    checkOpen();
    options.setDeliveryMode(value);
  }

  @Override
  public int getDeliveryMode() throws JMSException {
    checkOpen();
    return options.deliveryMode;
  }

  @Override
  public void setPriority(int value) throws JMSException {
    checkOpen();
    options.setPriority(value);
  }

  @Override
  public int getPriority() throws JMSException {
    checkOpen();
    return options.priority;
  }

  @Override
  public void setTimeToLive(long value) throws JMSException {
    checkOpen();
    options.timeToLiveMillis = value;
  }

  @Override
  public long getTimeToLive() throws JMSException {
    checkOpen();
    return options.timeToLiveMillis;
  }

  @Override
  public void setDeliveryDelay(long value) throws JMSException {
    checkOpen();
    options.setDelayMillis(value);
  }

  @Override
  public long getDeliveryDelay() throws JMSException {
    checkOpen();
    return options.delayMillis;
  }

  @Override
  public @Nullable Destination getDestination() throws JMSException {
    checkOpen();
    return own;
  }

  @Override
  public @Nullable Queue getQueue() throws JMSException {
    return (Queue) getDestination();
  }

  @Override
  public @Nullable Topic getTopic() throws JMSException {
    return (Topic) getDestination();
  }

  @Override
  public void setTransformer(@Nullable MessageTransformer transformer) {
    this.transformer = transformer;
  }

  @Override
  public @Nullable MessageTransformer getTransformer() {
    return transformer;
  }

  @Override
  public void close() throws JMSException {
    if (!closed) {
      session.completions.await(session.connection.settings.closeMillis());
      closed = true;
      session.remove(id);
    }
  }

  private Destination own() throws JMSException {
    checkOpen();
    if (own == null) {
      throw new UnsupportedOperationException("This producer needs a destination for each send");
    }
    return own;
  }

  private @Nullable Destination given(@Nullable Destination destination) throws JMSException {
    checkOpen();
    if (own != null) {
      throw new UnsupportedOperationException("This producer sends only to " + own);
    }
    return destination;
  }

  private static CompletionListener required(@Nullable CompletionListener listener) {
    if (listener == null) {
      throw new IllegalArgumentException("The completion listener is null");
    }
    return listener;
  }

  private void checkOpen() throws JMSException {
    session.checkOpen();
    if (closed) {
      throw new IllegalStateException("The producer is closed");
    }
  }
}
