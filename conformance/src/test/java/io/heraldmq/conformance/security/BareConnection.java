package io.heraldmq.conformance.security;

import jakarta.jms.JMSException;
import java.io.IOException;
import java.net.URI;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ExceptionResponse;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.command.SessionInfo;
import org.apache.activemq.transport.DefaultTransportListener;
import org.apache.activemq.transport.FutureResponse;
import org.apache.activemq.transport.Transport;
import org.apache.activemq.transport.TransportFactory;

/** The stock client's transport without the JMS layer, which would wait for each answer. */
final class BareConnection implements AutoCloseable {
  final CompletableFuture<IOException> broken = new CompletableFuture<>();
  private final ConnectionId id = new ConnectionId("ID:" + UUID.randomUUID());
  private final Transport transport;
  private int lastSequence;

  BareConnection(String url) throws Exception {
    transport = TransportFactory.connect(URI.create(url));
    transport.setTransportListener(
        new DefaultTransportListener() {
          @Override
          public void onException(IOException cause) {
            broken.complete(cause);
          }
        });
    transport.start();
  }

  FutureResponse logIn(String clientId, String user, String password) throws IOException {
    var login = new ConnectionInfo(id);
    login.setClientId(clientId);
    login.setUserName(user);
    login.setPassword(password);
    return transport.asyncRequest(login, null);
  }

  FutureResponse send(ActiveMQDestination destination, String text) throws Exception {
    var producer = new ProducerInfo(new SessionInfo(new ConnectionInfo(id), 1), 1);
    if (lastSequence == 0) {
      transport.oneway(producer);
    }
    var message = new ActiveMQTextMessage();
    message.setProducerId(producer.getProducerId());
    message.setMessageId(new MessageId(producer, ++lastSequence));
    message.setDestination(destination);
    message.setText(text);
    return transport.asyncRequest(message, null);
  }

  /** Null if the request succeeded. */
  static Throwable failureOf(FutureResponse answer) throws IOException {
    return answer.getResult(SecurityScenarios.PATIENCE_MILLIS) instanceof ExceptionResponse failed
        ? failed.getException()
        : null;
  }

  @Override
  public void close() throws JMSException {
    try {
      transport.stop();
    } catch (Exception e) {
      throw (JMSException) new JMSException("Cannot stop the transport").initCause(e);
    }
  }
}
