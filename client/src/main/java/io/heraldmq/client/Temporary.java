package io.heraldmq.client;

import io.heraldmq.message.Destination.Kind;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import org.jspecify.annotations.Nullable;

/** A destination that ends with the connection that made it. */
abstract class Temporary extends NamedDestination {
  private static final long serialVersionUID = 1;

  private final transient @Nullable ClientConnection connection;

  private Temporary(Kind kind, String name, @Nullable ClientConnection connection) {
    super(kind, name);
    this.connection = connection;
  }

  final void deleteNow() throws JMSException {
    if (connection == null) {
      throw new InvalidDestinationException("Only its own connection can delete " + this);
    }
    connection.deleteTemporary(wire());
  }

  static final class OfQueue extends Temporary implements TemporaryQueue {
    private static final long serialVersionUID = 1;

    OfQueue(String name, @Nullable ClientConnection connection) {
      super(Kind.TEMPORARY_QUEUE, name, connection);
    }

    @Override
    public String getQueueName() {
      return wire().name();
    }

    @Override
    public void delete() throws JMSException {
      deleteNow();
    }
  }

  static final class OfTopic extends Temporary implements TemporaryTopic {
    private static final long serialVersionUID = 1;

    OfTopic(String name, @Nullable ClientConnection connection) {
      super(Kind.TEMPORARY_TOPIC, name, connection);
    }

    @Override
    public String getTopicName() {
      return wire().name();
    }

    @Override
    public void delete() throws JMSException {
      deleteNow();
    }
  }
}
