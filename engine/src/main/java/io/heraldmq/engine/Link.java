package io.heraldmq.engine;

import static java.util.stream.Collectors.toSet;

import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.config.BridgeRules;
import io.heraldmq.engine.config.Grants;
import io.heraldmq.engine.event.Event;
import io.heraldmq.engine.event.EventType;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.Sharing;
import io.heraldmq.message.Subject;
import io.heraldmq.store.SendLedger;
import io.heraldmq.store.SentNumbers;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The engine's end of one connection to another broker. It has the rights of its client, and keeps
 * no messages: they stay in their backlogs until the other broker has confirmed them.
 */
public final class Link {
  public enum Role {
    /** This broker dialled, and only sends. */
    OUTBOUND,
    /** The other broker dialled, and only sends. */
    INBOUND,
    DUPLEX_DIALLING,
    DUPLEX_DIALLED;

    public boolean sends() {
      return this != INBOUND;
    }

    public boolean receives() {
      return this != OUTBOUND;
    }
  }

  /**
   * Writes messages to the other broker, and later calls {@link #confirm} or a sibling for each.
   */
  public interface Carrier {
    /**
     * @param transfer null unless the message is to cross exactly once
     * @param served to be given to {@link #receive} there
     */
    void forward(
        Delivery delivery, Message message, @Nullable Transfer transfer, List<Destination> served);
  }

  /**
   * @param exactlyOnce whether the other broker is a Herald, and so keeps the numbers of transfers
   */
  public record Terms(
      BridgeRules rules, Subject.RemoteBroker remote, Role role, boolean exactlyOnce) {}

  /** Notes a transfer's number in the same batch as its message. */
  private record Arrival(
      SendLedger ledger, ProducerId series, long number, boolean persistent, Receipt receipt)
      implements Receipt {
    @Override
    public Wish wish() {
      return receipt.wish();
    }

    @Override
    public void onAccepted() {
      SentNumbers arrived = ledger.of(series);
      arrived.add(number);
      if (persistent) {
        ledger.save(arrived);
      }
    }

    @Override
    public void confirm() {
      receipt.confirm();
    }

    @Override
    public void refuse(Refusal refusal) {
      receipt.refuse(refusal);
    }
  }

  final Client client;
  final Shipping shipping;
  private final Core core;
  private final Terms terms;
  private final Demand demand;
  private long receivedCount;
  private boolean started;

  Link(Core core, Client client, Terms terms, Carrier carrier) {
    this.core = core;
    this.client = client;
    this.terms = terms;
    shipping = new Shipping(core, this, carrier);
    demand = new Demand(core, this);
    core.links.add(this);
  }

  public Terms terms() {
    return terms;
  }

  /** What earlier connections left in doubt. {@link #settle} each before {@link #start}. */
  public List<Transfer> inDoubt() {
    return terms.exactlyOnce() ? core.links.transfers.inDoubt(shipping.route) : List.of();
  }

  public void settle(Transfer transfer, boolean arrived) {
    core.links.transfers.settle(transfer, arrived);
  }

  /** Starts to forward what needs no news of consumers. */
  public void start() {
    started = true;
    announce(EventType.BRIDGE_STARTED, null);
    demand.start();
  }

  /** Takes in what an advisory of the other broker says of a consumer or temporary destination. */
  public void onNews(Subject news) throws Refusal {
    demand.onNews(news);
  }

  /** Takes in all the other broker's durable subscriptions, as its {@link #durables} gave them. */
  public void onDurables(List<ConsumerDetails> all) {
    demand.durables.reconcile(all);
  }

  /** This broker's durable subscriptions. Those that serve a bridge have this broker as path. */
  public List<ConsumerDetails> durables() {
    var nobody = new ConsumerId(client.details().connectionId(), 0, 0);
    List<String> here = List.of(core.origin().brokerId());
    return core.subscriptions.durableTerms().entrySet().stream()
        .filter(each -> mayHearOf(each.getValue().destination()))
        .map(
            each ->
                new ConsumerDetails(
                    nobody,
                    each.getValue().destination(),
                    null,
                    each.getKey().clientId(),
                    each.getKey().name(),
                    0,
                    0,
                    0,
                    false,
                    false,
                    false,
                    false,
                    Sharing.NONE,
                    each.getValue().bridged() ? here : List.of()))
        .toList();
  }

  /** The other broker has the message. */
  public void confirm(Delivery delivery) {
    shipping.confirm(delivery);
  }

  /** The other broker has refused the message for now. It stays here, and is tried again. */
  public void retryLater(Delivery delivery, String reason) {
    shipping.retryLater(delivery, reason);
  }

  /** The other broker will never take the message, so it becomes a dead letter. */
  public void giveUp(Delivery delivery, String reason) {
    shipping.giveUp(delivery, reason);
  }

  /**
   * Takes a message in. One series of messages waits for space without holding up the others.
   *
   * @param number that of its transfer, or 0 if it has none
   * @param served destinations that it must not be routed on to, as they get a copy of their own
   */
  public void receive(
      ProducerId series, long number, Message message, List<Destination> served, Receipt receipt) {
    receivedCount++;
    Destination destination = message.destination();
    if (series.connectionId().length() > Engine.LONGEST_ID) {
      client.answer(
          receipt, new Refusal(Refusal.Kind.INVALID_MESSAGE, "The producer's ID is too long"));
    } else if (AdvisoryNames.isAdvisory(destination)
        || (destination.isTemporary() && core.destinations.find(destination) == null)) {
      // ActiveMQ ends its bridge at a refusal, and neither of these has anyone waiting for it.
      client.perform(receipt, () -> {});
    } else if (terms.role() == Role.DUPLEX_DIALLING && !rules().carries(destination)) {
      client.answer(
          receipt, new Refusal(Refusal.Kind.FORBIDDEN, "The bridge does not carry " + destination));
    } else {
      // Otherwise any sender could keep its message from a queue that audits its destination.
      Set<Destination> skipped =
          served.isEmpty()
              ? Set.of()
              : served.stream()
                  .filter(name -> client.access.allows(Grants.Right.WRITE, name))
                  .collect(toSet());
      client.sends.sendForwarded(
          client.producer(number == 0 ? lineFor(series, destination) : series),
          message,
          skipped,
          number == 0
              ? receipt
              : new Arrival(
                  core.store.ledger(), ledgerKey(series), number, message.persistent(), receipt));
    }
  }

  /** Whether the consumer is this link's own, whose messages only the carrier may settle. */
  public boolean isStandIn(ConsumerId id) {
    return demand.isStandIn(id);
  }

  /** Whether a transfer of an earlier connection has arrived. If not, it never will. */
  public boolean hasReceived(ProducerId series, long number) {
    Client earlier = core.clients.withConnectionId(series.connectionId());
    if (earlier != null
        && earlier.link != null
        && !earlier.equals(client)
        && Objects.equals(earlier.access.identity().name(), client.access.identity().name())) {
      earlier.evict("its bridge has reconnected");
    }
    client.awaitEverything();
    return series.connectionId().length() <= Engine.LONGEST_ID
        && core.store.ledger().of(ledgerKey(series)).contains(number);
  }

  /** False while it is being set up. */
  boolean isOpen() {
    return started || !terms.role().sends();
  }

  long receivedCount() {
    return receivedCount;
  }

  BridgeRules rules() {
    return terms.rules();
  }

  Subject.RemoteBroker remote() {
    return terms.remote();
  }

  void onTick(long steadyMillis) {
    shipping.onTick(steadyMillis);
  }

  /** Its client's consumers and temporary destinations are gone by now. */
  void onEnded(String reason) {
    core.links.remove(this);
    shipping.onEnded();
    demand.onEnded();
    if (started) {
      announce(EventType.BRIDGE_STOPPED, reason);
    }
  }

  private ProducerId ledgerKey(ProducerId series) {
    return client.ledgerKey(
        new ProducerId(series.connectionId(), SendLedger.BRIDGE_SESSION, series.number()));
  }

  /** Unnumbered messages all name one producer, but must wait only behind those of their kind. */
  private static ProducerId lineFor(ProducerId sender, Destination destination) {
    long number = Integer.toUnsignedLong(destination.hashCode());
    return new ProducerId(sender.connectionId(), sender.session(), number);
  }

  private boolean mayHearOf(Destination topic) {
    return !Subscriptions.topicsOf(topic).isEmpty()
        && client.access.allows(Grants.Right.READ, AdvisoryNames.consumersOf(topic));
  }

  private void announce(EventType type, @Nullable String reason) {
    boolean byDuplex = terms.role() == Role.DUPLEX_DIALLED;
    core.events.accept(new Event.OfBridge(type, client.details(), remote(), byDuplex, reason));
  }
}
