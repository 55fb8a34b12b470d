package io.heraldmq.cli.migrate;

import static java.util.Objects.requireNonNull;

import io.heraldmq.client.CommandSocket;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerId;
import io.heraldmq.openwire.BrokerInfo;
import io.heraldmq.openwire.BrokerSubscriptionInfo;
import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.ConnectionError;
import io.heraldmq.openwire.ConnectionInfo;
import io.heraldmq.openwire.ConsumerInfo;
import io.heraldmq.openwire.ExceptionResponse;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.ProducerInfo;
import io.heraldmq.openwire.RemoveInfo;
import io.heraldmq.openwire.Reply;
import io.heraldmq.openwire.SessionId;
import io.heraldmq.openwire.SessionInfo;
import io.heraldmq.openwire.ShutdownInfo;
import io.heraldmq.openwire.WireMessage;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One logged-in connection with one session. Dispatches are handled while the caller waits. */
final class Wire implements AutoCloseable {
  /** A broker admits one connection with this ID, and so one migration at a time. */
  static final String CLIENT_ID = "herald-migrate";

  private static final long REPLY_MILLIS = 120_000;
  // The broker may not have noticed yet that an earlier run was killed.
  private static final int LOGIN_TRIES = 12;
  private static final long LOGIN_PAUSE_NANOS = 250_000_000;
  private static final long SESSION = 1;

  interface Receiver {
    void accept(MessageDispatch dispatch);
  }

  final String id = "ID:herald-migrate-" + UUID.randomUUID();
  final CommandSocket socket;

  private final Endpoint broker;
  private final ProducerId producer = new ProducerId(id, SESSION, 1);
  private final Map<Integer, Reply> replies = new HashMap<>();
  private final Map<ConsumerId, Receiver> receivers = new HashMap<>();
  private @Nullable BrokerInfo greeting;
  private @Nullable BrokerSubscriptionInfo subscriptions;
  private int lastCommandId;
  private long lastNumber;

  private Wire(Endpoint broker) throws IOException {
    this.broker = broker;
    socket = new CommandSocket(broker.url(), broker.tls());
  }

  /**
   * @param introduction if given, the connection presents itself as another broker's
   */
  static Wire open(Endpoint broker, String clientId, @Nullable BrokerInfo introduction)
      throws IOException, Refused {
    for (int tries = 1; ; tries++) {
      var wire = new Wire(broker);
      try {
        wire.logIn(clientId, introduction);
        return wire;
      } catch (IOException | Refused e) {
        wire.socket.close();
        if (!(e instanceof Refused refused && refused.clientIdInUse) || tries == LOGIN_TRIES) {
          throw e;
        }
      }
      LockSupport.parkNanos(LOGIN_PAUSE_NANOS);
    }
  }

  BrokerInfo greeting() throws IOException {
    awaitUntil(() -> greeting != null);
    return requireNonNull(greeting);
  }

  /** The broker's list of durable subscriptions, if it has sent one. */
  @Nullable BrokerSubscriptionInfo subscriptions() {
    return subscriptions;
  }

  /** Unique within the connection. */
  long newNumber() {
    return ++lastNumber;
  }

  Message.Builder newMessage(Destination destination) {
    return Message.builder(new MessageId(producer, newNumber()), destination);
  }

  /** Sends the command that is made for the next ID, and returns that ID. */
  int post(IntFunction<Command> command) {
    socket.send(command.apply(++lastCommandId));
    return lastCommandId;
  }

  /** The message keeps its own ID, whoever first sent it. */
  int post(Message message) {
    return post(
        commandId ->
            new WireMessage(
                commandId, true, message, producer, null, 0, 0, null, null, false, 0, false, false,
                List.of()));
  }

  Reply await(int commandId) throws IOException, Refused {
    awaitUntil(() -> replies.containsKey(commandId));
    Reply reply = requireNonNull(replies.remove(commandId));
    if (reply instanceof ExceptionResponse refusal) {
      throw new Refused(broker, refusal.failure());
    }
    return reply;
  }

  Reply call(IntFunction<Command> command) throws IOException, Refused {
    return await(post(command));
  }

  ConsumerId newConsumerId() {
    return new ConsumerId(id, SESSION, newNumber());
  }

  /** The broker dispatches on the thread that answers, so what is ready comes before a reply. */
  void consume(ConsumerId consumer, Holder from, boolean browser, int prefetch, Receiver receiver)
      throws IOException, Refused {
    receivers.put(consumer, receiver);
    Holder.Durable durable = from.durable();
    call(
        commandId ->
            new ConsumerInfo(
                commandId,
                true,
                consumer,
                browser,
                from.destination(),
                prefetch,
                0,
                false,
                durable == null ? null : durable.selector(),
                durable == null ? null : durable.clientId(),
                durable == null ? null : durable.name(),
                durable != null && durable.noLocal(),
                false,
                false,
                (byte) 0,
                List.of(),
                null,
                false,
                false,
                false,
                List.of()));
  }

  /** What it has not acknowledged goes back, and does not count as delivered. */
  void stop(ConsumerId consumer) throws IOException, Refused {
    receivers.remove(consumer);
    call(commandId -> removal(commandId, new RemoveInfo.Consumer(consumer)));
  }

  /** Handles one command, and returns false if none came in time. */
  boolean pump(long timeoutMillis) throws IOException {
    Command command = socket.poll(timeoutMillis);
    if (command instanceof Reply reply) {
      replies.put(reply.correlationId(), reply);
    } else if (command instanceof MessageDispatch dispatch) {
      receivers.getOrDefault(dispatch.consumerId(), stale -> {}).accept(dispatch);
    } else if (command instanceof BrokerInfo info) {
      greeting = info;
    } else if (command instanceof BrokerSubscriptionInfo info) {
      subscriptions = info;
    } else if (command instanceof ConnectionError error) {
      throw new IOException(broker + " reported " + error.failure());
    }
    return command != null;
  }

  void awaitUntil(BooleanSupplier done) throws IOException {
    while (!done.getAsBoolean()) {
      if (!pump(REPLY_MILLIS)) {
        throw new IOException("%s did not answer in %d s".formatted(broker, REPLY_MILLIS / 1_000));
      }
    }
  }

  /** Waits for the broker to free the client ID, which the next connection may need. */
  @Override
  public void close() {
    try (socket) {
      receivers.clear();
      call(commandId -> removal(commandId, new RemoveInfo.Connection(id)));
      socket.send(new ShutdownInfo());
    } catch (IOException | Refused e) {
      // Closing the socket has the same effect.
    }
  }

  private void logIn(String clientId, @Nullable BrokerInfo introduction)
      throws IOException, Refused {
    if (introduction != null) {
      socket.send(introduction);
    }
    call(
        commandId ->
            ConnectionInfo.login(commandId, id, clientId, broker.user(), broker.password()));
    call(commandId -> new SessionInfo(commandId, true, new SessionId(id, SESSION)));
  }

  /** ActiveMQ takes no message from a producer that it has not heard of. */
  void openProducer() throws IOException, Refused {
    call(commandId -> new ProducerInfo(commandId, true, producer, null, List.of(), false, 0));
  }

  private static RemoveInfo removal(int commandId, RemoveInfo.Target target) {
    return new RemoveInfo(commandId, true, target, RemoveInfo.NONE_DELIVERED);
  }
}
