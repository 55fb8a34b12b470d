package io.heraldmq.protocols.openwire;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.Client;
import io.heraldmq.engine.Delivery;
import io.heraldmq.engine.Engine;
import io.heraldmq.engine.Link;
import io.heraldmq.engine.Refusal;
import io.heraldmq.engine.Transfer;
import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.config.BridgeRules;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.Subject;
import io.heraldmq.openwire.BrokerInfo;
import io.heraldmq.openwire.BrokerSubscriptionInfo;
import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.ConnectionError;
import io.heraldmq.openwire.ConnectionInfo;
import io.heraldmq.openwire.ConsumerInfo;
import io.heraldmq.openwire.ControlCommand;
import io.heraldmq.openwire.ExceptionResponse;
import io.heraldmq.openwire.IntegerResponse;
import io.heraldmq.openwire.MessageAck;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.ProducerInfo;
import io.heraldmq.openwire.Reply;
import io.heraldmq.openwire.SessionId;
import io.heraldmq.openwire.SessionInfo;
import io.heraldmq.openwire.WireMessage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Speaks ActiveMQ's bridge protocol on one socket, at either end. Messages go out without waiting
 * for the replies to those before. Two Heralds add a question: has this transfer arrived?
 */
final class Bridge {
  private static final long SESSION = 1;
  private static final Pattern QUESTION = Pattern.compile("arrived (\\d{1,18}) (\\d{1,18}) (.+)");
  private static final int LONGEST_NAME = 1_024;

  private final Wire wire;
  private final Client client;
  private final Link link;
  private final BridgeNews news;
  private final String connectionId;
  private final ProducerId producer;
  private final Map<Integer, Consumer<Reply>> awaited = new HashMap<>();
  private int lastCommandId;
  private int unsettledCount;
  private boolean started;
  private @Nullable List<ConsumerDetails> earlyDurables;

  Bridge(Wire wire, Client client, Link.Terms terms) {
    this.wire = wire;
    this.client = client;
    connectionId = client.details().connectionId();
    producer = new ProducerId(connectionId, SESSION, 0);
    link = client.openLink(terms, this::forward);
    news = new BridgeNews(wire, link, connectionId, SESSION);
  }

  /**
   * What a broker that has dialled this one asks for.
   *
   * @throws IllegalArgumentException if its settings cannot be read
   */
  static Link.Terms termsOfCaller(BrokerInfo caller) {
    Link.Role role = caller.duplexConnection() ? Link.Role.DUPLEX_DIALLED : Link.Role.INBOUND;
    BridgeRules rules = BridgeProperties.of(caller).rules();
    Subject.RemoteBroker remote = remoteOf(caller);
    if (Stream.of(rules.name(), remote.brokerId(), remote.brokerName())
        .anyMatch(name -> name.length() > LONGEST_NAME)) {
      throw new IllegalArgumentException("A name is too long");
    }
    return new Link.Terms(rules, remote, role, BridgeProperties.isHerald(caller));
  }

  /**
   * @param role null for the greeting that every connection gets
   */
  static BrokerInfo introduction(
      Engine engine, String url, Link.@Nullable Role role, String properties) {
    return new BrokerInfo(
        0,
        false,
        engine.brokerId(),
        url,
        List.of(),
        engine.brokerName(),
        false,
        false,
        false,
        role == Link.Role.DUPLEX_DIALLING,
        role != null,
        0,
        null,
        properties);
  }

  static Subject.RemoteBroker remoteOf(BrokerInfo broker) {
    return new Subject.RemoteBroker(
        broker.brokerId(), requireNonNullElse(broker.brokerName(), "unnamed"), broker.brokerUrl());
  }

  /** Logs in to the broker that this one has dialled, and opens the bridge if it is let in. */
  void logIn(String clientId, BridgeConfig.Login login, Runnable onOpen) {
    Link.Terms terms = link.terms();
    Runnable open =
        () -> {
          wire.write(new SessionInfo(0, false, new SessionId(connectionId, SESSION)));
          wire.write(new ProducerInfo(0, false, producer, null, List.of(), false, 0));
          onOpen.run();
          open();
        };
    // ActiveMQ answers no login on a duplex bridge. It closes the socket if it refuses one.
    boolean answered = terms.exactlyOnce() || terms.role() == Link.Role.OUTBOUND;
    int id = answered ? await(reply -> unlessRefused(reply, open)) : 0;
    wire.write(
        new ConnectionInfo(
            id,
            answered,
            connectionId,
            clientId,
            login.password(),
            login.userName(),
            List.of(),
            false,
            false,
            true,
            false,
            false,
            null));
    if (!answered) {
      open.run();
    }
    wire.flush();
  }

  void open() {
    Link.Terms terms = link.terms();
    if (terms.exactlyOnce() && terms.role().receives()) {
      List<ConsumerInfo> durables = link.durables().stream().map(ConsumerInfo::of).toList();
      if (durables.size() <= Short.MAX_VALUE) {
        wire.write(new BrokerSubscriptionInfo(0, false, null, null, durables));
      }
    }
    if (terms.role().sends()) {
      List<Transfer> inDoubt = link.inDoubt();
      unsettledCount = inDoubt.size();
      inDoubt.forEach(this::ask);
      startIfSettled();
    }
    wire.flush();
  }

  /** False if the command means nothing special on a bridge. */
  boolean handle(Command command) {
    Link.Role role = link.terms().role();
    if (client.hasEnded()) {
      return false;
    } else if (command instanceof Reply reply) {
      Consumer<Reply> waiter = awaited.remove(reply.correlationId());
      if (waiter != null) {
        client.perform(new Answer(wire, reply), () -> waiter.accept(reply));
      }
    } else if (command instanceof WireMessage send && started && news.isNews(send)) {
      hear(command, send);
    } else if (command instanceof MessageDispatch dispatch && started) {
      hear(command, dispatch.message());
    } else if (command instanceof WireMessage send && role.receives()) {
      receive(send);
    } else if (command instanceof ConsumerInfo info && role.receives()) {
      client.perform(new Answer(wire, info), () -> tell(info));
    } else if (command instanceof MessageAck ack) {
      client.perform(new Answer(wire, ack), () -> acknowledge(ack));
    } else if (command instanceof ControlCommand question && role.receives()) {
      answer(question);
    } else if (command instanceof BrokerSubscriptionInfo list && link.terms().exactlyOnce()) {
      earlyDurables = list.subscriptions().stream().map(BridgeNews::consumerOf).toList();
      client.perform(new Answer(wire, list), this::reconcileDurables);
    } else if (command instanceof ConnectionError error) {
      wire.drop("it answered " + error.failure());
    } else {
      return false;
    }
    return true;
  }

  private void forward(
      Delivery delivery, Message message, @Nullable Transfer transfer, List<Destination> served) {
    if (FrameSize.atMost(message, served) > wire.mostFrameBytes()) {
      // The other broker would close the socket at each attempt.
      String reason = "it takes frames of at most %d bytes".formatted(wire.mostFrameBytes());
      link.giveUp(delivery, reason);
      return;
    }
    ProducerId sender =
        transfer == null ? producer : new ProducerId(connectionId, SESSION, transfer.series());
    int id = await(reply -> onOutcome(delivery, reply));
    wire.write(
        new WireMessage(
            id,
            true,
            message,
            sender,
            null,
            transfer == null ? 0 : transfer.number(),
            0,
            null,
            null,
            false,
            0,
            false,
            false,
            served.isEmpty() ? List.of() : served.stream().map(Destination::toString).toList()),
        message.footprintBytes());
  }

  /**
   * Between Heralds, two fields that a send leaves idle hold the transfer's number and whom it
   * served.
   */
  private void receive(WireMessage send) {
    boolean herald = link.terms().exactlyOnce();
    List<Destination> served =
        (herald && !send.cluster().isEmpty())
            ? send.cluster().stream()
                .map(name -> Destination.parse(name, Destination.Kind.QUEUE))
                .toList()
            : List.of();
    link.receive(
        send.producerId(),
        herald ? send.brokerSequenceId() : 0,
        send.message(),
        served,
        new Answer(wire, send));
  }

  private void onOutcome(Delivery delivery, Reply reply) {
    if (!(reply instanceof ExceptionResponse refusal)) {
      link.confirm(delivery);
    } else if (refusal.failure().className().endsWith(".MessageFormatException")) {
      link.giveUp(delivery, refusal.failure().toString());
    } else {
      link.retryLater(delivery, refusal.failure().toString());
    }
  }

  private void ask(Transfer transfer) {
    int id =
        await(
            reply -> {
              if (reply instanceof IntegerResponse answer) {
                link.settle(transfer, answer.result() == 1);
                unsettledCount--;
                startIfSettled();
              } else {
                wire.drop("it did not say whether a message had arrived");
              }
            });
    String question =
        "arrived " + transfer.series() + " " + transfer.number() + " " + transfer.connectionId();
    wire.write(new ControlCommand(id, true, question));
  }

  private void answer(ControlCommand command) {
    Matcher question = QUESTION.matcher(requireNonNullElse(command.command(), ""));
    var answer = new Answer(wire, command);
    client.perform(
        answer,
        () -> {
          if (question.matches()) {
            var series =
                new ProducerId(question.group(3), SESSION, Long.parseLong(question.group(1)));
            boolean arrived = link.hasReceived(series, Long.parseLong(question.group(2)));
            answer.succeedWith(new IntegerResponse(command.commandId(), arrived ? 1 : 0));
          }
        });
  }

  /** Nothing new may overtake what is in doubt. */
  private void startIfSettled() {
    if (unsettledCount == 0) {
      started = true;
      link.start();
      reconcileDurables();
      news.subscribe();
    }
  }

  private void reconcileDurables() {
    if (started && earlyDurables != null) {
      link.onDurables(earlyDurables);
      earlyDurables = null;
    }
  }

  private void hear(Command command, @Nullable WireMessage advisory) {
    client.perform(new Answer(wire, command), () -> news.onAdvisory(advisory));
  }

  /** The other broker may follow this one's advisories, but gets messages only by the rules. */
  private void tell(ConsumerInfo info) throws Refusal {
    if (!info.destination().parts().stream().allMatch(AdvisoryNames::isAdvisory)) {
      throw new Refusal(Refusal.Kind.FORBIDDEN, "A bridge may subscribe to advisories only");
    }
    checkNoStandIn(info.consumerId());
    client.addConsumer(Requests.consumer(info, client.details().clientId()));
  }

  private void acknowledge(MessageAck ack) throws Refusal {
    checkNoStandIn(ack.consumerId());
    client.acknowledge(Requests.ack(ack));
  }

  private void checkNoStandIn(ConsumerId id) throws Refusal {
    if (link.isStandIn(id)) {
      throw new Refusal(Refusal.Kind.FORBIDDEN, "Consumer " + id + " is this broker's own");
    }
  }

  private void unlessRefused(Reply reply, Runnable then) {
    if (reply instanceof ExceptionResponse refusal) {
      wire.end("it answered " + refusal.failure());
    } else {
      then.run();
    }
  }

  private int await(Consumer<Reply> waiter) {
    awaited.put(++lastCommandId, waiter);
    return lastCommandId;
  }
}
