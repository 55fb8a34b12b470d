package io.heraldmq.client;

import static java.util.Objects.requireNonNull;

import io.heraldmq.message.selector.Selector;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import java.util.Enumeration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Looks through a queue afresh for each enumeration. */
final class ClientBrowser implements QueueBrowser {
  private final ClientSession session;
  private final Terms terms;
  private final List<ClientConsumer> readers = new CopyOnWriteArrayList<>();
  private volatile boolean closed;

  ClientBrowser(ClientSession session, Terms terms) throws JMSException {
    this.session = session;
    this.terms = terms;
    try {
      if (terms.selector() != null) {
        Selector.parse(terms.selector());
      }
    } catch (io.heraldmq.message.selector.InvalidSelectorException e) {
      throw Errors.caused(new InvalidSelectorException(e.getMessage()), e);
    }
  }

  @Override
  public Queue getQueue() throws JMSException {
    checkOpen();
    return (Queue) terms.destination();
  }

  @Override
  public @Nullable String getMessageSelector() throws JMSException {
    checkOpen();
    return terms.selector();
  }

  @Override
  @SuppressWarnings("JdkObsolete") // As the interface has it.
  public Enumeration<Message> getEnumeration() throws JMSException {
    checkOpen();
    ClientConsumer reader = session.consume(terms);
    readers.add(reader);
    return new Enumeration<>() {
      private @Nullable Message next;

      @Override
      public boolean hasMoreElements() {
        if (next == null && readers.contains(reader)) {
          Errors.run(this::advance);
        }
        return next != null;
      }

      @Override
      public Message nextElement() {
        if (!hasMoreElements()) {
          throw new NoSuchElementException();
        }
        Message message = requireNonNull(next);
        next = null;
        return message;
      }

      private void advance() throws JMSException {
        next = reader.receive();
        if (next == null) {
          readers.remove(reader);
          reader.close();
        }
      }
    };
  }

  @Override
  public void close() throws JMSException {
    closed = true;
    for (ClientConsumer reader : readers) {
      reader.close();
    }
    readers.clear();
  }

  private void checkOpen() throws JMSException {
    session.checkOpen();
    if (closed) {
      throw new IllegalStateException("The browser is closed");
    }
  }
}
